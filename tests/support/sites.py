"""Reads a web companion's zip as a browser would."""

import io
import posixpath
import zipfile
from functools import cache
from urllib.parse import unquote, urlsplit

from lxml import html

from tagwise.export.site.publication import Publication
from tagwise.export.site.writing import write_site
from tagwise.names.index import NameIndex
from tagwise.query.choices import Choices


class Site:
    def __init__(self, data):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
            assert len({name.lower() for name in self.files}) == len(archive.namelist())
        self.data, self.page = data, cache(lambda name: html.fromstring(self.files[name].decode()))

    @classmethod
    def of(cls, study, layer="a"):
        write_site(
            NameIndex(study, Choices(), layer), Publication.saved(study), out := io.BytesIO()
        )
        return cls(out.getvalue())

    def pages(self, folder=""):
        return [name for name in self.files if name.startswith(folder) and name.endswith(".html")]

    def words(self, name):
        return " ".join(self.page(name).find(".//main").text_content().split())

    def headed(self, title, folder=""):
        """The page with this title."""
        return next(
            x for x in self.pages(folder) if self.page(x).find(".//h1").text_content() == title
        )

    def holding(self, words):
        return [name for name, data in self.files.items() if words.encode() in data]

    def faults(self):
        """Links that lead nowhere, and anything that would be fetched from outside."""
        ids = cache(lambda name: set(self.page(name).xpath("//@id")))
        for name in self.pages():
            for element, _, link, _ in self.page(name).iterlinks():
                parts = urlsplit(link)
                if parts.scheme or parts.netloc:
                    if link != "data:," and not (
                        element.tag == "a" and "external" in element.get("rel", "")
                    ):
                        yield name, link
                    continue
                path = posixpath.normpath(
                    posixpath.join(posixpath.dirname(name), unquote(parts.path))
                )
                path = path if parts.path else name
                if path not in self.files or (parts.fragment and parts.fragment not in ids(path)):
                    yield name, link
