"""Puts pages and other files into a site's zip. Jinja escapes every value."""

import re
import zipfile
from collections.abc import Sequence
from functools import cache
from typing import IO, Any, Generic, NamedTuple, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined

from tagwise import __version__
from tagwise.corpus import links
from tagwise.corpus.coordinates import point_title
from tagwise.corpus.dates import date_title
from tagwise.corpus.languages import language_name
from tagwise.corpus.names import printable
from tagwise.export.site.addresses import page_address
from tagwise.export.site.publication import label_title
from tagwise.wording import counted

T = TypeVar("T")
_EMPTY_LINES = re.compile(r">\n\n+<")
"""Those that a template's own lines leave. A text's angle brackets are escaped."""
_RIGHT_TO_LEFT = ("ar", "he", "fa", "ur", "yi", "ps", "dv", "syr", "ota", "arc", "ckb")


class Page(NamedTuple, Generic[T]):
    """A part of a long list, with the addresses of all of its parts."""

    address: str
    rows: Sequence[T]
    addresses: list[str]


def paged(first: str, rows: Sequence[T], size: int) -> list[Page[T]]:
    starts = range(0, max(1, len(rows)), size)
    addresses = [page_address(first, number) for number in range(len(starts))]
    return [
        Page(addresses[n], rows[start : start + size], addresses) for n, start in enumerate(starts)
    ]


class SiteFiles:
    """`shared` is what every template gets. No file has a time, so equal sites are equal bytes."""

    def __init__(self, archive: zipfile.ZipFile, **shared: Any) -> None:
        self._archive, self._shared = archive, shared

    def open(self, address: str) -> IO[bytes]:
        entry = zipfile.ZipInfo(address)
        entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
        return self._archive.open(entry, "w")

    def save(self, address: str, text: str) -> None:
        with self.open(address) as file:
            file.write(text.encode(errors="replace"))

    def page(self, address: str, template: str, **values: Any) -> None:
        """Its links all start with `root`, so that they hold on disk and in a host's folder."""
        place = {"here": address, "root": "../" * address.count("/")}
        html = _templates().get_template(f"{template}.html").render(self._shared | place | values)
        self.save(address, _EMPTY_LINES.sub(">\n<", printable(html)))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("tagwise.export.site"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["version"] = __version__
    environment.filters |= {
        "counted": counted,
        "date": date_title,
        "direction": lambda language: "rtl" if language in _RIGHT_TO_LEFT else "auto",
        "graph": links.graph_of,
        "label_title": label_title,
        "language_name": language_name,
        "number": "{:,}".format,
        "point": point_title,
        "short": links.short,
        "web_page": links.address,
    }
    return environment
