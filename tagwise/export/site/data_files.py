"""A site's data for other tools. They hold no more than its pages do."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import BinaryIO, NamedTuple

import pandas as pd
import polars as pl

from tagwise.corpus.formats import writers
from tagwise.corpus.formats.base import Annotated, Export
from tagwise.corpus.model import Annotation
from tagwise.corpus.model_names import shareable
from tagwise.corpus.spreadsheet import table_file
from tagwise.export.index_files import tei_lists
from tagwise.export.mentions import ExportedLayers
from tagwise.export.site.contents import Contents
from tagwise.export.site.publication import public_name
from tagwise.names.index import field_headings
from tagwise.names.places import geojson


class DataFile(NamedTuple):
    address: str
    holds: str
    write: Callable[[Contents, BinaryIO], object]


def data_files(contents: Contents) -> list[DataFile]:
    files = [
        DataFile(
            "data/index.csv", "The index, with identifiers and coordinates", partial(_csv, _index)
        ),
        DataFile(
            "data/documents.csv", "The documents, with their metadata", partial(_csv, _documents)
        ),
        DataFile(
            "data/mentions.csv",
            "Each mention, with its position in the text",
            partial(_csv, _mentions),
        ),
        DataFile(
            "data/places.geojson",
            "The places with coordinates",
            lambda c, out: out.write(geojson(c.index)),
        ),
        DataFile("data/README.txt", "The credit and the licence, to keep with these files", _terms),
        DataFile("data/names.xml", "The index, as TEI lists", _lists),
    ]
    texts = DataFile("data/texts.xml", "The texts with their names, as TEI", _texts)
    return files if contents.publication.snippets_only else [*files, texts]


def _csv(table: Callable[[Contents], pd.DataFrame], contents: Contents, out: BinaryIO) -> None:
    out.write(table_file(table(contents), "csv"))


def _index(contents: Contents) -> pd.DataFrame:
    return contents.index.table().assign(page=contents.addresses.of_entry)


def _documents(contents: Contents) -> pd.DataFrame:
    own, fields = ["id", "title", "date", "language", "page"], contents.publication.fields
    rows = [
        (d.public_id, d.title, d.date, d.language, d.address, *map(d.fields.get, fields))
        for d in contents.documents
    ]
    return pd.DataFrame(rows, columns=[*own, *field_headings(fields, own)])


def _mentions(contents: Contents) -> pd.DataFrame:
    ids = pl.Series([page.public_id for page in contents.documents]).gather(
        contents.mentions["rank"]
    )
    columns = ids.alias("document"), "start", "end", "label", "spelling"
    return contents.mentions.select(*columns, name="heading").to_pandas()


def _lists(contents: Contents, out: BinaryIO) -> None:
    index, publication = contents.index, contents.publication
    source = f"The names {index.scope}."
    out.write(tei_lists(index, publication.title, publication.rights, source))


def _terms(contents: Contents, out: BinaryIO) -> None:
    publication = contents.publication
    lines = [publication.title, *publication.rights, publication.address]
    out.write("".join(f"{line}\n" for line in lines if line).encode(errors="replace"))


def _texts(contents: Contents, out: BinaryIO) -> None:
    index, publication = contents.index, contents.publication
    layer = index.study.layer(index.layer)
    name = public_name(index.study, index.layer)
    exported = ExportedLayers(index.study, [layer], index.choices, index.choices.labels)

    def documents() -> Iterator[Annotated]:
        annotated = exported.documents([page.id for page in contents.documents])
        for page, (document, layers) in zip(contents.documents, annotated, strict=True):
            shown = {"title": page.title, "date": page.date or None, **page.fields}
            yield (
                replace(document, id=page.public_id, metadata=shown),
                {name: layers.get(layer.name, Annotation())},
            )

    named = replace(shareable(layer), name=name)
    export = Export([named], documents, exported.lenses, exported.label_entries())
    list(
        writers()["tei"].write(
            replace(export, title=publication.title, rights=publication.rights), out
        )
    )
