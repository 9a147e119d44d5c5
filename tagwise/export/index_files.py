"""An index of names as a file: an Excel workbook, a Word index, TEI's lists, or GeoJSON."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from io import BytesIO
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd
import polars as pl
from lxml import etree
from lxml.builder import ElementMaker  # type: ignore[import-not-found]

from tagwise import __version__
from tagwise.corpus.coordinates import point_title
from tagwise.corpus.formats.kit.excel import workbook, write_row
from tagwise.corpus.labels import CORE_LABELS, MEANINGS, in_order
from tagwise.corpus.links import address
from tagwise.names.alphabet import alphabetical
from tagwise.names.authority import UNPRINTABLE, as_spelling
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.names.places import geojson
from tagwise.query.catalogue import catalogue
from tagwise.wording import counted

MOST_ROWS = 200_000
"""In a sheet. Longer tables are for CSV."""
MOST_PRINTED = 20_000
"""Entries in a Word index."""
_LOCATORS = 40
_TEI = "http://www.tei-c.org/ns/1.0"
_LISTS = {
    "PER": ("listPerson", "person", "persName"),
    "LOC": ("listPlace", "place", "placeName"),
    "ORG": ("listOrg", "org", "orgName"),
}


class IndexFormat(NamedTuple):
    """A file in which an index can be saved."""

    title: str
    suffix: str
    write: Callable[[NameIndex], bytes]


def excel_index(index: NameIndex) -> bytes:
    """Returns a workbook with the index, its entries by document with metadata, and its source."""
    about = [_source(index)]
    with workbook(out := BytesIO()) as book:
        _sheet(book, "Index", index.table().head(MOST_ROWS))
        if len(index.entries) > MOST_ROWS:
            about.append(f"These are the {MOST_ROWS:,} most mentioned names. The CSV file has all.")
        if index.entries["documents"].sum() <= MOST_ROWS:
            _sheet(book, "By document", index.by_document())
        else:
            about.append("The names by document are too many for a sheet. Download them as CSV.")
        _sheet(book, "About", pd.DataFrame({"About this index": about}), widest=160)
    return out.getvalue()


def word_index(index: NameIndex) -> bytes:
    """Returns an alphabetical index for each label, with documents and cross-references."""
    from docx import Document
    from docx.shared import Pt

    file, (entries, least) = Document(), _printed(index)
    file.core_properties.author = file.core_properties.comments = ""
    style = file.styles.add_style("index 1", file.styles["Normal"].type, builtin=True)
    look = style.paragraph_format
    look.left_indent, look.first_line_indent, look.space_after = Pt(18), Pt(-18), Pt(2)
    file.add_heading("Index of names", 0)
    cut = f" Only names with at least {counted(least, 'mention')} are listed." if least > 1 else ""
    file.add_paragraph(f"{_source(index)}{cut} A number in brackets counts a document's mentions.")
    # Appending a paragraph looks through all the others, and so does naming its style.
    end, locators = file.add_paragraph(), _locators(index, entries)
    for label in in_order(entries["label"].unique()):
        end.insert_paragraph_before(as_spelling(MEANINGS.get(label, label)), "Heading 1")
        for heading, entry in _headings(entries.filter(label=label), index.language):
            line = end.insert_paragraph_before()
            line._p.style = style.style_id
            if heading != entry.name:
                line.add_run(f"{heading}, ")
                line.add_run("see").italic = True
                line.add_run(f" {entry.name}")
                continue
            line.add_run(heading).bold = True
            others = "; ".join(other for other in entry.spellings if other != heading)
            notes = f" (also {others})" if others else ""
            if entry.identifier:
                notes += f" [{'; '.join(entry.identifiers)}]"
            line.add_run(re.sub(UNPRINTABLE, " ", f"{notes}: {locators[entry.entry]}"))
    file.save(out := BytesIO())
    return out.getvalue()


def tei_lists(
    index: NameIndex, title: str = "", rights: Sequence[str] = (), source: str = ""
) -> bytes:
    """Returns TEI with `listPerson`, `listPlace` and `listOrg`, and a `list` for other labels."""
    tag, ids = ElementMaker(namespace=_TEI, nsmap={None: _TEI}), set[str]()
    lists = []
    for label in in_order(index.entries["label"].unique()):
        whole, item, name = _LISTS.get(label, ("list", "item", "name"))
        lists.append(tag(whole, **({} if label in CORE_LABELS else {"n": as_spelling(label)})))
        rows = index.search(by_alphabet=True).filter(label=label).rows()
        for entry in map(IndexEntry._make, rows):
            variants = (spelling for spelling in entry.spellings if spelling != entry.name)
            others = (tag(name, variant, type="variant") for variant in variants)
            parts = [tag(name, entry.name, type="main"), *others]
            if label == "LOC" and entry.coordinates:
                parts.append(
                    tag("location", tag("geo", point_title(entry.coordinates).replace(",", "")))
                )
            for identifier in map(as_spelling, entry.identifiers):
                kind = {"type": "URI"} if address(identifier) else {}
                parts.append(tag("idno", address(identifier) or identifier, **kind))
            counts = (
                f"{counted(entry.mentions, 'mention')} in {counted(entry.documents, 'document')}"
            )
            attributes = {"{http://www.w3.org/XML/1998/namespace}id": _free_id(entry, ids)}
            lists[-1].append(tag(item, *parts, tag("note", counts, type="mentions"), attributes))
    statement = [*rights, f"Exported from Tagwise {__version__}."]
    description = tag(
        "fileDesc",
        tag(
            "titleStmt", tag("title", as_spelling(f"{title or index.study.title}: index of names"))
        ),
        tag("publicationStmt", *(tag("p", as_spelling(line)) for line in statement)),
        tag("sourceDesc", tag("p", as_spelling(source) or _source(index))),
    )
    root = tag("TEI", tag("teiHeader", description), tag("text", tag("body", *lists or [tag("p")])))
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


INDEX_FORMATS = {
    "xlsx": IndexFormat("Index for Excel", ".xlsx", excel_index),
    "docx": IndexFormat("Index for Word", ".docx", word_index),
    "tei": IndexFormat("TEI lists of people, places and organisations", ".xml", tei_lists),
    "geojson": IndexFormat("Places with coordinates, as GeoJSON", ".geojson", geojson),
}


def _source(index: NameIndex) -> str:
    lenses = f" Lenses: {', '.join(index.choices.lenses)}." if index.choices.lenses else ""
    return as_spelling(f"The names of the layer {index.layer}, {index.scope}.{lenses}")


def _sheet(book: Any, title: str, table: pd.DataFrame, widest: int = 45) -> None:
    sheet = book.add_worksheet(title)
    for column, (heading, cells) in enumerate(table.head(200).items()):
        longest = max(len(str(cell)) for cell in (heading, *cells))
        sheet.set_column(column, column, min(longest + 4, widest))
    write_row(sheet, 0, list(table.columns), book.add_format({"bold": True, "bottom": 1}))
    for row, values in enumerate(table.itertuples(index=False, name=None), 1):
        write_row(sheet, row, values)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)


def _printed(index: NameIndex) -> tuple[pl.DataFrame, int]:
    """The entries that fit in a Word file, and the fewest mentions that they need."""
    mentions = index.entries["mentions"]
    least = min(mentions[MOST_PRINTED] + 1, mentions[0]) if len(mentions) > MOST_PRINTED else 1
    return index.entries.filter(pl.col("mentions") >= least), least


def _headings(entries: pl.DataFrame, language: str) -> Iterator[tuple[str, IndexEntry]]:
    """Each heading and each other spelling, in alphabetical order, with its entry."""
    forms = pl.concat_list("name", "spellings").list.unique()
    rows = entries.with_columns(heading=forms).explode("heading")
    for *entry, heading in rows.sort(
        alphabetical(pl.col("heading"), language), "heading", "name"
    ).rows():
        yield heading, IndexEntry._make(entry)


def _locators(index: NameIndex, entries: pl.DataFrame) -> dict[int, str]:
    """By entry, the titles of its first documents."""
    keys = index.documents["key"]
    titles = dict(zip(keys, catalogue(index.study)["title"].reindex(keys.index), strict=True))
    places = index.places().filter(pl.col("entry") < len(entries))
    first = places.group_by("entry", maintain_order=True).head(_LOCATORS)
    locators = {}
    for entry, rows in groupby(first.iter_rows(), lambda row: int(row[0])):
        cited = [f"{titles[key]} ({n})" if n > 1 else titles[key] for _, key, n in rows]
        if (more := entries["documents"][entry] - len(cited)) > 0:
            cited.append(f"and {counted(more, 'more document')}")
        locators[entry] = "; ".join(cited)
    return locators


def _free_id(entry: IndexEntry, taken: set[str]) -> str:
    """An `xml:id` such as per-charles-darwin, numbered if another entry has it."""
    plain = unicodedata.normalize("NFKD", f"{entry.label} {entry.name}").encode("ascii", "ignore")
    stem = "-".join(re.findall(r"[a-z0-9]+", plain.decode().lower()))[:60]
    id_ = stem if stem[:1].isalpha() else f"n{stem}"
    if id_ in taken:
        id_ = f"{id_}_{len(taken)}"
    taken.add(id_)
    return id_
