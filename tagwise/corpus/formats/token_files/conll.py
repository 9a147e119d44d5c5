"""CoNLL: a token a line, with its tag in one of the columns."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.token_files.builder import Builder, Token, lines
from tagwise.corpus.formats.token_files.dialects import Dialect, dialects_of
from tagwise.corpus.formats.token_files.tags import parse
from tagwise.corpus.model import Layer
from tagwise.errors import TagwiseError

_SUFFIXES = """.conll .iob .iob2 .bio .bioes .bios .bilou .conll03 .gold_conll
    .v4_gold_conll""".split()
_ID = r"(?:newdoc(?:[ _]id)?|(?:text|doc|document)[ _-]?id|doc|document|file(?:name)?)"
_MARKER = re.compile(
    rf"""-DOCSTART-(?:\s+\((?P<a>[^)]+)\)|\s+id\s*=\s*(?P<e>\S+))?.*
    | \#+\s*{_ID}\s*(?:[=:]\s*(?P<b>.*))?
    | \#\s*begin\ document\s*\(?(?P<c>[^)]*).*
    | <doc(?:\s[^>]*?\bid=["'](?P<d>[^"']*)[^>]*|\s+id=["'](?P<f>[^"']*)[^>]*)?>""",
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCE_TEXT = re.compile(r"#\s*text\s*=(.*)")
_FIELD = re.compile(r"#\s*meta(?:::|\s+)(\S+)\s*=\s*(.*)")
_CHUNKS = {"NP", "VP", "PP"}
_HEADINGS = {"token", "tokens", "word", "words", "form", "text"}
_BARE_TAGS = 5
"""Tags without a label (B, I) are believed only among so many O tags."""
_SAMPLE = 200_000

Split = Callable[[str], list[str]]


@dataclass(frozen=True, slots=True)
class _Layout:
    split: Split
    dialects: list[Dialect]
    width: int
    token: int
    tags: list[int]
    header: list[str] | None
    start: int
    """The line of the first token."""


def _by_space(line: str) -> list[str]:
    """Tabs where there are any, as a token may hold a space."""
    cells = [cell.strip(" ") for cell in line.strip(" \t").split("\t")]
    if len(cells) > 1 and not any(map(parse, cells[-1].split(" ")[1:])):
        return cells
    return re.findall(r"[^ \t]+", line)


def split_by(separator: str) -> Split:
    def split(line: str) -> list[str]:
        cells = next(csv.reader([line.replace("\r", "")], delimiter=separator), [])
        return [cell.strip() for cell in cells] if any(map(str.strip, cells)) else []

    return split


def _is_comment(line: str, cells: list[str]) -> bool:
    """A row for the token '#' or '#tag' has a tag, and a comment has none."""
    if line.startswith("#"):
        tagged = any(cell not in "-_0" and parse(cell) for cell in cells[1:])
        keyed = (
            cells[0] == "#" and line[1:2] != "\t" and bool({"=", ":"} & set("".join(cells[1:3])))
        )
        return keyed or not tagged
    return line.strip().lower() in ("</doc>", "<s>", "</s>")


def _layout(source: Source) -> _Layout | None:
    sample = list(islice(lines(source.text[:_SAMPLE]), 3000))
    marks = ",;|\t" if source.suffix in (".csv", ".tsv") else ""
    splits = [_by_space, *map(split_by, marks)]
    return next(filter(None, (_fit(sample, split, source) for split in splits)), None)


def _fit(sample: list[tuple[int, str]], split: Split, source: Source) -> _Layout | None:
    sample = [(number, line) for number, line in sample if _is_row(line, split(line))]
    rows = {number: split(line) for number, line in sample}
    at = next((n for n in islice(rows, 5) if _is_header(rows[n])), 0)
    header, dialects = rows.get(at), dialects_of([cells for n, cells in rows.items() if n > at])
    rows = {n: cells for n, _, cells in _rewritten(sample, split, dialects) if n > at}
    widths = Counter(len(cells) for cells in rows.values() if any(map(parse, cells)))
    width = max(widths, key=widths.__getitem__, default=0)
    body = [cells for cells in rows.values() if len(cells) == width]
    called_so = source.suffix in _SUFFIXES
    if not body or len(body) < (0.5 if called_so else 0.7) * len(rows):
        return None
    header = header if header and len(header) == width else None
    named, empty = _tag_columns(body, headed=bool(header))
    tags = sorted(named + empty) if header or width == 3 else named or empty[-1:]
    if not tags or not (named or called_so or (len(body) > 1 and width <= 5)):
        return None
    if header:
        token = next(n for n, cell in enumerate(header) if cell.lower() in _HEADINGS)
    else:
        numbered = all(re.fullmatch(r"[\d.-]+", cells[0]) for cells in body)
        token = int(numbered and tags[0] > 1)
    return _Layout(split, dialects, width, token, tags, header, at + 1)


def _is_row(line: str, cells: list[str]) -> bool:
    marked = line.lstrip()[:1] in "#-<" and (
        _is_comment(line, cells) or _MARKER.fullmatch(line.strip())
    )
    return bool(cells) and not marked


def _rewritten(
    numbered: Iterable[tuple[int, str]], split: Split, dialects: list[Dialect]
) -> Iterator[tuple[int, str, list[str]]]:
    """Each line with its number, and its cells as the standard has them."""
    rewrites = [dialect.start() for dialect in dialects]
    for number, line in numbered:
        cells = split(line)
        if rewrites and (not cells or _is_row(line, cells)):
            for rewrite in rewrites:
                cells = rewrite(cells)
        yield number, line, cells


def _is_header(cells: list[str]) -> bool:
    names = {cell.lower() for cell in cells}
    return len(cells) > 1 and bool(names & _HEADINGS) and not any(parse(c) for c in cells if c)


def _tag_columns(body: list[list[str]], *, headed: bool) -> tuple[list[int], list[int]]:
    """The columns of tags with names in them, and those with only O. Phrase tags are neither."""
    named, empty = [], []
    for column in range(not headed, len(body[0])):
        values = [cells[column] for cells in body]
        parsed = [tag for value in values if (tag := parse(value))]
        labels = {label for role, label in parsed if role != "O"}
        outside = sum(value in ("O", "o") for value in values)
        shelfmarks = not outside and (headed or any(label[:1].isdigit() for label in labels))
        if len(parsed) >= 0.8 * len(values) and not (labels & _CHUNKS or shelfmarks):
            if labels - {""} or (labels and outside >= _BARE_TAGS):
                named.append(column)
            elif not labels and outside > len(values) / 2:
                empty.append(column)
    return named, empty


def detect(source: Source) -> bool:
    if source.suffix in _SUFFIXES:
        return True
    return source.suffix not in (".json", ".jsonl", ".xml", ".ann") and bool(_layout(source))


def read(source: Source) -> Reading:
    layout = _layout(source)
    if layout is None:
        raise TagwiseError(
            "No column of tags was found. Each line needs a word and then a tag such as "
            "B-PER, I-PER or O, with a space or a tab between them."
        )
    builder = Builder(source, [""] * len(layout.tags))
    if len(layout.tags) > 1:
        for column, data in zip(layout.tags, builder.reading.layers, strict=True):
            name = layout.header[column] if layout.header else f"{builder.stem} column {column + 1}"
            data.layer, data.named = Layer(name), True
    headings = [cell.lower() for cell in layout.header or ()]
    groups = [
        next((n for n, cell in enumerate(headings) if cell.startswith(start)), None)
        for start in ("doc", "sent")
    ]
    current = ["", ""]
    builder.reading.notes += (dialect.note for dialect in layout.dialects if dialect.note)
    for number, line, cells in _rewritten(lines(source.text), layout.split, layout.dialects):
        if not cells:
            builder.end_block()
        elif not take_comment(builder, line, cells) and number >= layout.start:
            for level, group in enumerate(groups if len(cells) == layout.width else ()):
                if group is not None and cells[group] not in ("", current[level]):
                    current[level] = cells[group]
                    if level == 0:
                        builder.new_document(cells[group])
                    else:
                        builder.end_block()
            if (token := _token(number, cells, layout)).text:
                builder.add(token)
    return builder.finish()


def take_comment(builder: Builder, line: str, cells: list[str]) -> bool:
    """Acts on a document marker or a comment, and says whether the line was one."""
    if line[:1] not in "#-<":
        return False
    if marker := _MARKER.fullmatch(line.strip()):
        builder.new_document(next(filter(None, marker.groups()), "").strip() or None)
    elif written := _SENTENCE_TEXT.fullmatch(line):
        builder.sentence_text(written[1])
    elif field := _FIELD.fullmatch(line):
        builder.metadata[field[1]] = field[2].strip()
    else:
        return _is_comment(line, cells)
    return True


def _token(number: int, cells: list[str], layout: _Layout) -> Token:
    """In a row with too many or too few cells, the tags are counted from its end."""
    spare = len(cells) - layout.width
    if not spare:
        return Token(number, cells[layout.token], tuple(cells[n] for n in layout.tags))
    tags = tuple(cells[n + spare] if n + spare > 0 else "?" for n in layout.tags)
    words = cells[layout.token : layout.token + max(spare, 0) + 1] or cells[-1:]
    return Token(number, " ".join(words), tags)


CONLL = Reader("conll", "CoNLL", detect, read, priority=30)
