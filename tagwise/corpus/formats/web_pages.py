"""Web pages kept as HTML, and the text that a person or a tool took from them.

A file that names a page without bringing it gives a document with no text, which stands in for it.
"""

from collections import defaultdict
from typing import Any

from tagwise.corpus.extraction import with_posts, with_text
from tagwise.corpus.formats.base import LayerData, Reader, Reading
from tagwise.corpus.formats.kit.collector import string
from tagwise.corpus.formats.kit.json_records import first_object, sample_objects, understood
from tagwise.corpus.formats.rows import is_table, read_table
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.texts import PAGES
from tagwise.corpus.model import Annotation, Document, Layer
from tagwise.corpus.spreadsheet import unshield
from tagwise.errors import TagwiseError

_BENCHMARK_GOLD = "ground-truth.json"


def detect_page(source: Source) -> bool:
    """Says whether it is a web page. A benchmark's are known by the gold beside their folder."""
    benchmark = str(source.path.parent.parent / _BENCHMARK_GOLD) in source.others
    return source.suffix in PAGES and (_asked(source) or benchmark)


def read_page(source: Source) -> Reading:
    return Reading([Document(_page_id(source), source.text, kind="html")])


def read_text(source: Source) -> Reading:
    """Reads a page's extracted text.

    Beside its page it is the gold. Elsewhere it belongs to a layer named after its folder.
    """
    beside = any(str(source.path.with_suffix(suffix)) in source.others for suffix in PAGES)
    folder = source.path.parent.name
    name = "gold" if beside else folder or "extracted text"
    return _extractions(name, {_page_id(source): with_text(source.text)})


def detect_forum(source: Source) -> bool:
    return any({"html", "gold_standard_annotation"} <= set(r) for r in sample_objects(source)[:1])


def read_forum(source: Source) -> Reading:
    """Reads a page of WebForum52. Of each post only the text is scored."""
    record, id_ = first_object(source), source.path.stem
    with understood("It", "WebForum52"):
        metadata = {"url": string(record["url"])} if record.get("url") else {}
        page = Document(id_, string(record["html"]), metadata, "html")
        posts = with_posts(map(_post, record["gold_standard_annotation"]))
    return Reading([page], [LayerData(Layer("gold", "human", task="content"), {id_: posts})])


def detect_json(source: Source) -> bool:
    if not (objects := sample_objects(source)):
        return False
    first = next(iter(_by_page(objects[0]).values()), None)
    keyed = isinstance(first, dict) and "articleBody" in first
    return keyed or (_asked(source) and len(objects) == 1)


def read_json(source: Source) -> Reading:
    """Reads extracted texts from JSON.

    The article benchmark's `{id: {"articleBody": text}}`, plain `{id: text}`, `{id: [post]}`, or
    Harvest's `{"posts": [...]}` for the page that the file is named after.
    """
    record = first_object(source)
    pages = {_page_id(source): record} if "posts" in record else _by_page(record)
    extractions, urls = {}, {}
    for id_, value in pages.items():
        with understood(f"Page {id_}", "extracted text"):
            extractions[string(id_)] = _extraction(value)
            if isinstance(value, dict) and value.get("url"):
                urls[id_] = {"url": string(value["url"])}
    name = "gold" if source.path.name == _BENCHMARK_GOLD else source.path.stem
    version = {"revision": str(record["version"])} if _is_wrapped(record) else {}
    reading = _extractions(name, extractions, version)
    reading.documents = [Document(id_, "", urls.get(id_, {}), "html") for id_ in extractions]
    return reading


def read_sheet(source: Source) -> Reading:
    """Reads extracted texts from a table: a row a page or, with a column `post`, a row a post."""
    table = read_table(source, ("page", "text", "layer", "post"))
    page = table.column("page", "id", "document", "file", "filename")
    text = table.column("text", "content", "articleBody")
    layer, post = table.column("layer", "system"), table.column("post")
    if page is None or text is None:
        raise TagwiseError("A table of extracted text needs the columns page and text.")
    rows: dict[str, dict[str, list[list[str]]]] = defaultdict(lambda: defaultdict(list))
    for number, cells in zip(table.numbers, table.rows, strict=True):
        row = [unshield(cell) for cell in cells]
        if not (id_ := row[page].strip()):
            raise TagwiseError(f"Row {number} names no page. Fill it in on every row.")
        id_ = next((id_[: -len(s)] for s in PAGES if id_.lower().endswith(s)), id_)
        rows["" if layer is None else row[layer].strip()][id_].append(row)
    ids = dict.fromkeys(id_ for pages in rows.values() for id_ in pages)
    reading = Reading([Document(id_, "", kind="html") for id_ in ids], notes=table.notes)
    for name, pages in rows.items():
        extractions = {
            id_: with_posts(row[text] for row in of_page)
            if of_page[1:] or (post is not None and of_page[0][post])
            else with_text(of_page[0][text])
            for id_, of_page in pages.items()
        }
        described = Layer(name or source.path.stem, task="content")
        reading.layers.append(LayerData(described, extractions, named=bool(name)))
    return reading


def _asked(source: Source) -> bool:
    return source.options.get("task") == "content"


def _page_id(source: Source) -> str:
    """Archives call many pages index.html, so those take their folder's name too."""
    path = source.path
    stem = path.stem[: path.stem.rfind(".")] if path.stem.lower().endswith(PAGES) else path.stem
    return f"{path.parent.name}/{stem}" if stem == "index" and path.parent.name else stem


def _is_wrapped(record: dict[str, Any]) -> bool:
    return "version" in record and isinstance(record.get("output"), dict)


def _by_page(record: dict[str, Any]) -> dict[str, Any]:
    return record["output"] if _is_wrapped(record) else record


def _extraction(value: Any) -> Annotation:
    if isinstance(value, dict):
        value = value.get("posts") or value.get("articleBody") or value.get("text")
    if isinstance(value, list):
        return with_posts(map(_post, value))
    return with_text(string(value or ""))


def _post(post: Any) -> str:
    text = post["post_text"] if isinstance(post, dict) else post
    return string(text["surface_form"] if isinstance(text, dict) else text)


def _extractions(
    name: str, by_page: dict[str, Annotation], provenance: dict[str, str] | None = None
) -> Reading:
    layer = Layer(name, "human" if name == "gold" else "imported", provenance or {}, "content")
    pages = [Document(id_, "", kind="html") for id_ in by_page]
    return Reading(pages, [LayerData(layer, by_page, named=True)])


PAGE = Reader("web-page", "Web page", detect_page, read_page, priority=95)
TEXT = Reader(
    "extracted-text", "Extracted text", lambda s: _asked(s) and s.suffix == ".txt", read_text, 95
)
SHEET = Reader(
    "extracted-sheet",
    "Table of extracted text",
    lambda s: _asked(s) and is_table(s),
    read_sheet,
    95,
)
FORUM = Reader("webforum52", "WebForum52", detect_forum, read_forum, priority=88)
JSON = Reader("extracted-json", "Extracted text in JSON", detect_json, read_json, priority=84)
