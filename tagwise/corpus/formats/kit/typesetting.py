"""Undoes what print did to a text: running heads, page numbers, ligatures and broken words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tagwise.wording import counted, listed, shortened

_MARGIN = 0.16
"""The share of a page's height, at the top and at the bottom, in which running heads stand."""
_EDGE_LINES = 3
_LEVEL = 0.012
"""Lines whose heights differ by less than this share of a page stand at the same place."""
_NEIGHBOURS = (-2, -1, 1, 2)
"""Left and right pages often have heads of their own."""
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NUMBER = re.compile(r"\b(?:\d{1,4}|(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3}))\b", re.IGNORECASE)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_PAGE_ONLY = re.compile(
    r"\W*(?:(?:page|pagina|seite|blz|p|s)\W*)?#(?:\W*(?:of|van|von|/)\W*\d+)?\W*"
)
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]++)([-\u00ad\u2010¬⸗])[ \t]*\n(?=([^\W\d_]+))")
_COMPOUND = re.compile(r"(?<![^\W\d_])([^\W\d_]++)-(?=([^\W\d_]+))")
_AFTER_A_DANGLING_HYPHEN = ("and", "or", "und", "oder", "och", "og")
_SENTENCE_END = re.compile(r"[.!?:][\"'”’»)\]]*$")
_WORDS_IN_A_FULL_LINE = 4


class PrintedLine(NamedTuple):
    text: str
    """Empty between paragraphs."""
    height: float | None = None
    """From 0 at one edge of the page to 1 at the other, where known."""


Page = Sequence[PrintedLine]


def running_text(pages: Sequence[Page], *, keep_margins: bool = False) -> tuple[str, list[str]]:
    """Returns the pages as one text, and a sentence on each kind of change."""
    margins = {} if keep_margins else _margins(pages)
    bodies = [
        "\n".join(line.text for n, line in enumerate(page) if (at, n) not in margins).strip()
        for at, page in enumerate(pages)
    ]
    text, ligatures = _LIGATURE.subn(
        lambda match: unicodedata.normalize("NFKC", match[0]), "".join(_flowing(bodies)).strip()
    )
    text, joined = _unbroken(text)
    notes = list(_margin_notes(list(margins.values())))
    if ligatures:
        notes.append(f"Wrote {counted(ligatures, 'ligature')}, such as ﬁ, as separate letters.")
    if joined:
        notes.append(f"Joined {counted(len(joined), 'word')} broken over lines, first {joined[0]}.")
    return text, notes


def _margins(pages: Sequence[Page]) -> dict[tuple[int, int], str]:
    """The lines, by page and place, that recur in a margin. A page number has no text.

    One that ends in a comma or a colon greets somebody, as in a file with a letter a page.
    """
    seen: dict[tuple[int, str, int | None], list[tuple[int, float | None]]] = defaultdict(list)
    for at, page in enumerate(pages):
        filled = [n for n, line in enumerate(page) if line.text.strip()]
        for n in dict.fromkeys(filled[:_EDGE_LINES] + filled[-_EDGE_LINES:]):
            text, height = page[n]
            outermost = n in (filled[0], filled[-1])
            at_edge = outermost if height is None else min(height, 1 - height) < _MARGIN
            if at_edge and len(filled) > 1 and not text.rstrip().endswith((",", ":")):
                for pattern, offset in _patterns(text, at):
                    seen[at, pattern, offset].append((n, height))
    heads: dict[tuple[int, int], str] = {}
    for (at, pattern, offset), lines in seen.items():
        others = [h for by in _NEIGHBOURS for _, h in seen.get((at + by, pattern, offset), ())]
        for n, height in lines:
            if any(height is None or h is None or abs(h - height) < _LEVEL for h in others):
                heads[at, n] = "" if _PAGE_ONLY.fullmatch(pattern) else pages[at][n].text.strip()
    return heads


def _patterns(text: str, page: int) -> Iterator[tuple[str, int | None]]:
    """The line as it is, and with a number at either end taken for that of the page."""
    line = " ".join(text.casefold().split())
    yield line, None
    for match in _NUMBER.finditer(line) if len(line) < 200 else ():
        before, after = line[: match.start()], line[match.end() :]
        pattern = f"{before}#{after}"
        at_an_end = not (re.search(r"\w", before) and re.search(r"\w", after))
        if match[0] and (at_an_end or _PAGE_ONLY.fullmatch(pattern)):
            yield pattern, _value(match[0]) - page


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    digits = [_ROMAN.get(letter, 1) for letter in number]
    return sum(-d if d < after else d for d, after in zip(digits, [*digits[1:], 0], strict=True))


def _margin_notes(lines: list[str]) -> Iterator[str]:
    heads = list(filter(None, lines))
    examples = [f"“{shortened(head, 60)}”" for head in list(dict.fromkeys(heads))[:2]]
    parts = [
        f"{counted(len(heads), 'running head')} ({', '.join(examples)})" if heads else "",
        counted(len(lines) - len(heads), "page number") if len(lines) > len(heads) else "",
    ]
    if lines:
        yield (
            f"Left out {listed(filter(None, parts))}. You can choose to keep them (--keep-margins)."
        )


def _flowing(bodies: list[str]) -> Iterator[str]:
    """Each page and what follows it. A sentence runs on to the next page."""
    for body, following in pairwise([*bodies, ""]):
        last = body.rpartition("\n")[2]
        if not body:
            continue
        if not following or _SENTENCE_END.search(last):
            yield f"{body}\n\n"
        elif last[-1].isalnum() and len(last.split()) >= _WORDS_IN_A_FULL_LINE:
            yield f"{body} "
        else:
            yield f"{body}\n"


def _unbroken(text: str) -> tuple[str, list[str]]:
    """Returns the text with words that lines break joined, and those words.

    The hyphen stays before a capital, and in a word that has it elsewhere in the text.
    """
    compounds = set(_COMPOUND.findall(text.casefold()))
    joined = []

    def join(match: re.Match[str]) -> str:
        first, hyphen, second = match.groups()
        if hyphen == "-" and second in _AFTER_A_DANGLING_HYPHEN:
            return match[0]
        capital = second[0].isupper() and not (first.isupper() and second.isupper())
        compound = (first.casefold(), second.casefold()) in compounds
        start = f"{first}-" if capital or compound else first
        joined.append(start + second)
        return start

    return _BROKEN.sub(join, text), joined
