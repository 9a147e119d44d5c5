"""Other ways of writing a token a line, each rewritten as IOB2 before the file is read."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tagwise.corpus.formats.token_files.tags import parse

Cells = list[str]
"""One line's. There are none on a blank line."""
Rewrite = Callable[[Cells], Cells]

_SUFFIXED = re.compile(r"([^\W\d][\w./ -]*)[-_]([BIESLU])")
_BARE = re.compile(r"[^\W\d][\w\u0300-\u036f./ -]{0,39}")
_BRACKETS = re.compile(r"((?:\([^\s()*]+\*?)*)\*?(\)*)")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*:(?=.)")
_ONTONOTES_WORD, _ONTONOTES_NAME = 3, 10
_MOST_LABELS = 100
_WIDEST = 6


class Dialect(NamedTuple):
    start: Callable[[], Rewrite]
    """Gives a rewriter for one pass over the file, which may remember the line before."""
    note: str = ""


def dialects_of(rows: Sequence[Cells]) -> list[Dialect]:
    """Returns the dialects of a file's first rows, in the order in which to undo them."""
    dialects: list[Dialect] = []
    for recognise in (_brackets, _spaced_labels, _suffixes, _bare_labels, _language_prefix):
        if dialect := recognise([cells for cells in rows if len(cells) > 1]):
            dialects.append(dialect)
            rows = list(map(dialect.start(), rows))
    return dialects


def standard_tags(sentences: Sequence[Sequence[str]]) -> Iterator[list[str]]:
    """Returns each sentence's tags with their prefixes, where they come apart from their tokens."""
    tags = {tag for sentence in sentences for tag in sentence}
    rewrite: Rewrite = list
    if any(map(_is_suffixed, tags)):
        rewrite = partial(_prefixed, [1])
    elif not any(map(_is_named, tags)) and not all(map(parse, tags)):
        rewrite = _Runs([1])
    for sentence in sentences:
        yield [rewrite(["", tag])[1] for tag in sentence]
        rewrite([])


def _is_named(cell: str) -> bool:
    """Whether it is a standard tag with a label."""
    return bool((parse(cell) or ("", ""))[1])


def _is_suffixed(cell: str) -> bool:
    return not parse(cell) and bool(_SUFFIXED.fullmatch(cell))


def _columns(rows: Sequence[Cells]) -> Iterator[tuple[int, Counter[str]]]:
    """The values of each column, in the rows of the usual width."""
    for width, _ in Counter(map(len, rows)).most_common(1):
        for column in range(width):
            yield column, Counter(cells[column] for cells in rows if len(cells) == width)


def _share(values: Counter[str], test: Callable[[str], object]) -> float:
    return sum(count for value, count in values.items() if test(value)) / values.total()


def _suffixes(rows: Sequence[Cells]) -> Dialect | None:
    """PER-B, as in Korean and Icelandic corpora."""
    columns = [
        column
        for column, values in _columns(rows)
        if sum(values[value] for value in values if _is_suffixed(value))
        > sum(values[value] for value in values if _is_named(value)) + (len(rows) > 50)
        and _share(values, lambda value: parse(value) or _is_suffixed(value)) >= 0.8
        and any(value.endswith(("B", "I")) for value in values)
    ]
    return Dialect(lambda: partial(_prefixed, columns)) if columns else None


def _prefixed(columns: Iterable[int], cells: Cells) -> Cells:
    cells = list(cells)
    for column in columns:
        if column < len(cells) and _is_suffixed(cells[column]):
            cells[column] = f"{cells[column][-1]}-{cells[column][:-2]}"
    return cells


def _bare_labels(rows: Sequence[Cells]) -> Dialect | None:
    """PERSON and O, as Stanford's tagger has them. A table of documents may also have an O."""
    if not rows or len(rows[-1]) > _WIDEST:
        return None
    columns = dict(_columns(rows))
    if any(_share(values, _is_named) > 0.02 and "O" in values for values in columns.values()):
        return None
    bare = [
        column
        for column, values in columns.items()
        if values["O"] >= max(values.total() / 4, 1)
        and len(values) <= _MOST_LABELS
        and _share(values, _BARE.fullmatch) >= 0.95
        and not any(map(_is_named, values))
        and not all(map(parse, values))
        and not _is_heading(rows[0][column : column + 1], values)
    ]
    note = "Its tags have no B- or I-, so neighbouring words with one label are one name."
    return Dialect(partial(_Runs, bare), note) if bare and len(rows) > 2 else None


def _is_heading(cells: Cells, values: Counter[str]) -> bool:
    """Whether the first row's cell is a word in small letters that no other row has."""
    return any(values[cell] == 1 and not cell.isupper() for cell in cells)


class _Runs:
    """Gives the first of a run of labels B-, and the others I-."""

    def __init__(self, columns: list[int]) -> None:
        self._columns = columns
        self._before: Cells = []

    def __call__(self, cells: Cells) -> Cells:
        before, self._before, cells = self._before, cells, list(cells)
        for n in self._columns:
            if n < len(cells) and cells[n] not in ("O", "o") and _BARE.fullmatch(cells[n]):
                cells[n] = f"{'I' if before[n : n + 1] == [cells[n]] else 'B'}-{cells[n]}"
        return cells


def _spaced_labels(rows: Sequence[Cells]) -> Dialect | None:
    """B-Place name, in a file with spaces between its columns, as Label Studio writes it."""
    widths = Counter(len(cells) for cells in rows if cells[-1] == "O")
    if not widths:
        return None
    rewrite = partial(_one_label, widths.most_common(1)[0][0] - 1)
    labels = {new[-1][2:] for cells in rows if len(new := rewrite(cells)) < len(cells)}
    return Dialect(lambda: rewrite) if 0 < len(labels) <= _MOST_LABELS / 4 else None


def _one_label(column: int, cells: Cells) -> Cells:
    rest = cells[column + 1 :]
    if rest and _is_named(cells[column]) and not any(_is_named(c) or c == "O" for c in rest):
        return [*cells[:column], " ".join(cells[column:])]
    return cells


def _brackets(rows: Sequence[Cells]) -> Dialect | None:
    """(PER* and *), in the eleventh column of CoNLL-2012 or in the last of a narrower file."""
    top = rows[:200]
    ontonotes = all(len(c) > _ONTONOTES_NAME and (c[1] + c[2]).isdigit() for c in top)
    word, name = (_ONTONOTES_WORD, _ONTONOTES_NAME) if ontonotes else (0, -1)
    marks = Counter(cells[name] for cells in top)
    if not any("*" in mark for mark in marks) or _share(marks, _BRACKETS.fullmatch) < 0.95:
        return None
    return Dialect(partial(_Brackets, word, name))


class _Brackets:
    """Keeps the word and a tag. Of names inside each other, the outermost counts."""

    def __init__(self, word: int, name: int) -> None:
        self._word, self._name = word, name
        self._open: list[str] = []

    def __call__(self, cells: Cells) -> Cells:
        if len(cells) <= max(self._name, 1):
            self._open = []
            return cells
        marks = _BRACKETS.fullmatch(cells[self._name])
        if marks is None:
            return [cells[self._word], "?"]
        role = "I" if self._open else "B"
        self._open += re.findall(r"[^(*]+", marks[1])
        tag = f"{role}-{self._open[0]}" if self._open else "O"
        del self._open[max(0, len(self._open) - len(marks[2])) :]
        return [cells[self._word], tag]


def _language_prefix(rows: Sequence[Cells]) -> Dialect | None:
    """en:Griet, as in WikiANN."""
    prefixed = sum(bool(_LANGUAGE.match(cells[0])) for cells in rows)
    if prefixed < max(2, len(rows) - 1):
        return None
    return Dialect(lambda: _without_language, "Took the language, such as en:, off each word.")


def _without_language(cells: Cells) -> Cells:
    prefix = _LANGUAGE.match(cells[0]) if cells else None
    return [cells[0][prefix.end() :], *cells[1:]] if prefix else cells
