"""WebAnno TSV 3, as INCEpTION exports it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit import inception
from tagwise.corpus.formats.kit.collector import Collector, from_utf16, mention
from tagwise.corpus.formats.source import Source, head
from tagwise.corpus.model import Mention, Span
from tagwise.errors import TagwiseError

_ROW = re.compile(r"\d+-\d+(\.\d+)?\t(\d{1,9})-(\d{1,9})\t([^\t]*)\t?(.*)")
_VALUE = re.compile(r"((?:\\.|[^\\|\[])*+)(?:\[(\d+)\])?(?:\||$)")
_ESCAPE = re.compile(r"\\(.)")
_WHITE = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_WIDEST_GAP = 100


@dataclass(slots=True)
class _Row:
    line: int
    start: int
    end: int
    word: str
    cells: list[str]
    is_part: bool
    """Whether it is a piece of the token before it."""


@dataclass(slots=True)
class _Sentence:
    lines: list[str] = field(default_factory=list)
    rows: list[_Row] = field(default_factory=list)


def detect(source: Source) -> bool:
    return head(source, 300).lstrip('"').lower().startswith("#format=webanno tsv")


def read(source: Source) -> Reading:
    collector = Collector(source, source.path.parent.name, by_people=True)
    layers, sentences = _parse(source.text, collector)
    text, tokens = _lay_out(sentences)
    id_, annotator = inception.origin(source)
    collector.document(id_, text)
    rows = [row for sentence in sentences for row in sentence.rows]
    spans = {layer: _spans(rows, layer, columns) for layer, columns in layers.items()}
    chosen = inception.entity_layers(layers, [layer for layer in layers if spans[layer]])
    for layer in layers:
        if layer not in chosen:
            sentence = f"Left out {{}} of the layer {inception.short_name(layer)}."
            collector.count(sentence, "annotation", len(spans[layer]))
    names = [name for layer in chosen for name in spans[layer]]
    if names or (not inception.is_blank_copy(source) and (chosen or annotator)):
        entry = collector.entry(id_, annotator)
        entry.mentions += sorted(names, key=lambda name: (name.start, -name.end))
        entry.tokens = tokens
    return collector.reading()


def _parse(content: str, collector: Collector) -> tuple[dict[str, dict[str, int]], list[_Sentence]]:
    """The span layers with the column of each feature, and the sentences."""
    layers: dict[str, dict[str, int]] = {}
    sentences, width = [_Sentence()], 0
    for number, line in enumerate(re.split(r"\r\n?|\n", content), 1):
        if line.startswith(("#T_SP=", "#T_CH=", "#T_RL=")):
            layer, *features = line[6:].strip().split("|")
            if line.startswith("#T_SP="):
                columns = dict(enumerate(features or [""], width))
                plain = (i for i in columns if not re.search(r"^ROLE_|\.", columns[i]))
                layers[layer] = {columns[i]: i for i in plain}
            else:
                collector.count(
                    f"Left out {{}} of relations or chains: {inception.short_name(layer)}.", "layer"
                )
            width += len(features) or 1
        elif line.startswith("#Text="):
            if sentences[-1].rows:
                sentences.append(_Sentence())
            sentences[-1].lines.append(_unescaped(line[6:].rstrip("\t")))
        elif row := _ROW.fullmatch(line):
            cells = row[5].split("\t")
            if len(cells) < width:
                raise TagwiseError(
                    f"Line {number} has fewer columns than the header announces. Export it again."
                )
            word = _unescaped(row[4])
            sentences[-1].rows.append(
                _Row(number, int(row[2]), int(row[3]), word, cells, bool(row[1]))
            )
        elif line.strip() and not line.startswith("#"):
            raise TagwiseError(
                f"Line {number} is not a row of WebAnno TSV 3, which begins as '1-1, tab, 0-4, "
                "tab, the word'. Export the file again as WebAnno TSV 3."
            )
    if not sentences[0].rows:
        raise TagwiseError("It has no rows of words. Export the file again as WebAnno TSV 3.")
    return layers, [sentence for sentence in sentences if sentence.rows]


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda match: _WHITE.get(match[1], match[1]), value)


def _lay_out(sentences: list[_Sentence]) -> tuple[str, tuple[tuple[Span, ...], ...]]:
    """The text and its tokens. Each row gets its place in that text, in code points.

    The file does not say what stands between sentences, so line ends fill those gaps.
    """
    pieces, tokens, length, stated = [], [], 0, 0
    for sentence in sentences:
        words = [row for row in sentence.rows if not row.is_part] or sentence.rows
        gap = "\n" * min(max(words[0].start - stated, 0), _WIDEST_GAP)
        stated, length = words[-1].end, length + len(gap)
        text = "\n".join(sentence.lines)
        starts = _starts(text, words)
        if starts is None:
            text = " ".join(row.word for row in words)
            starts = _starts(text, words) or []
        places = {row.line: start for row, start in zip(words, starts, strict=True)}
        word, origin = words[0], words[0].start
        for row in sentence.rows:
            if row.line in places:
                word, origin = row, row.start
                row.start = length + places[row.line]
                row.end = row.start + len(row.word)
            else:
                convert = from_utf16(word.word)
                row.start, row.end = (
                    word.start + convert(n - origin) for n in (row.start, row.end)
                )
        tokens.append(tuple((row.start, row.end) for row in words if row.word))
        pieces += [gap, text]
        length += len(text)
    return "".join(pieces), tuple(tokens)


def _starts(text: str, words: list[_Row]) -> list[int] | None:
    starts, position = [], 0
    for row in words:
        position = text.find(row.word, position)
        if position < 0:
            return None
        starts.append(position)
        position += len(row.word)
    return starts


def _spans(rows: list[_Row], layer: str, columns: dict[str, int]) -> list[Mention]:
    """Rows whose values carry the same [number] are one span."""
    label, link = inception.label_and_link(filter(None, columns))
    lead = columns.get(label or link or "")
    spans: dict[object, Mention] = {}
    for row in rows if lead is not None else ():
        links = dict(_values(row.cells[columns[link]])) if link else {}
        for key, value in _values(row.cells[lead or 0]):
            identity = key if isinstance(key, str) else (row.line, key)
            if known := spans.get(identity):
                spans[identity] = known._replace(
                    start=min(known.start, row.start), end=max(known.end, row.end)
                )
            else:
                shown = value if label else inception.short_name(layer)
                spans[identity] = mention(row.start, row.end, shown, link=links.get(key))
    return list(spans.values())


def _values(cell: str) -> Iterator[tuple[str | int, str]]:
    """Each value in a cell, with its [number] as text or else its place. '*' is no value."""
    if cell.strip() in ("_", ""):
        return
    for place, part in enumerate(_VALUE.finditer(cell.strip())):
        if part[0]:
            yield part[2] or place, "" if part[1] == "*" else _unescaped(part[1])


READER = Reader("webanno", "WebAnno TSV", detect, read, priority=90)
