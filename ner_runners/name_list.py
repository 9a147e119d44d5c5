"""The user's own list of names, as a tagger."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from importlib.metadata import version
from typing import Any

import regex

from ner_runners.base import OWN, Access, Failure, Passage, Settings, Tagger
from tagwise.corpus.line_breaks import join_broken_words
from tagwise.corpus.model import Annotation, Mention, Span
from tagwise.corpus.name_list import KnownName, NameList
from tagwise.corpus.old_letters import modern_letters
from tagwise.errors import TagwiseError

RULES = 2
"""Part of every revision. Raise it with any change to what matches."""
SHORTEST_SLIP = 6
"""Letters. In a shorter word, one other letter too often makes another word."""

_APOSTROPHES = "'‘’‛`´′\u02bc\u02bb"
_HYPHENS = r"\-\u2010\u2011\u2013\u2e17"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}--[{_APOSTROPHES}]]"
_TOKEN = regex.compile(
    rf"""(?V1x)
    {_LETTER}++(?:\p{{Cf}}++{_LETTER}++)*+
    | (?<!(?<!{_LETTER}){_LETTER}{{1,2}})\.         # not the full stop of J. or St.
    | [^\s\p{{Cf}}.{_APOSTROPHES}{_HYPHENS}]
    | \n[^\S\n]*+\n
    """
)
"""Words, and what no name runs across unless it has it too. Hyphens and apostrophes are gaps."""
_JOINER = regex.compile(rf"(?<=\p{{L}})(?:[{_APOSTROPHES}](?=\p{{L}})|[{_HYPHENS}](?=\p{{Ll}}))")
_UNSEEN = regex.compile(r"[\p{Cf}\p{Cs}]")
_MARK = regex.compile(r"\p{M}")
_LOOK_ALIKES = str.maketrans({"1": "i", "l": "i", "0": "o", "5": "s", "f": "s", "c": "e"})


class ListMatcher:
    """Finds the longest listed names as whole words, with an Aho-Corasick automaton."""

    def __init__(self, names: Sequence[KnownName], *, slips: bool = False) -> None:
        from ahocorasick_rs import AhoCorasick

        rows: dict[str, list[tuple[KnownName, str]]] = defaultdict(list)
        for known in names:
            for spelling in (known.name, *known.variants):
                for pattern in _patterns(spelling):
                    rows[pattern].append((known, spelling))
        self._rows = list(rows.values())
        self._automaton = AhoCorasick(list(rows))
        self._key = _key
        if slips:
            mender = _Mender({word for pattern in rows for word in pattern.split()})
            self._key = lru_cache(200_000)(lambda word: mender.mended(_key(word)))

    def find(self, text: str) -> tuple[Mention, ...]:
        """Returns the names in a text. Of those that overlap, the longest wins, then the first."""
        edited = join_broken_words(text)
        tokens = list(_TOKEN.finditer(edited.text))
        keys = [self._key(token[0]) for token in tokens]
        number_at, position = {0: 0}, 0
        for number, key in enumerate(keys, 1):
            position += len(key) + 1
            number_at[position] = number
        matches = self._automaton.find_matches_as_indexes(f" {' '.join(keys)} ", overlapping=True)
        taken, mentions = bytearray(len(tokens)), []
        for row, start, end in sorted(matches, key=lambda match: (match[1] - match[2], match[1])):
            first, stop = number_at[start], number_at[end - 1]
            if any(taken[first:stop]):
                continue
            span = tokens[first].start(), tokens[stop - 1].end()
            written = edited.text[slice(*span)]
            if fitting := [entry for entry in self._rows[row] if _fits(entry[1], written)]:
                taken[first:stop] = b"\1" * (stop - first)
                (known, spelling), links = fitting[0], {other.identifier for other, _ in fitting}
                link = links.pop() if len(links := links - {None}) == 1 else None
                spans = edited.original_spans(*_with_edges(edited.text, span, spelling))
                mentions.append(Mention(spans[0][0], spans[-1][1], known.label, link=link))
        return tuple(sorted(mentions, key=lambda mention: mention.start))


class _Mender:
    """Reads a word as the one word of the list of which it can be an OCR slip."""

    def __init__(self, words: set[str]) -> None:
        self._words = words
        self._by_look: dict[str, list[str]] = defaultdict(list)
        self._by_end: dict[tuple[int, str], list[str]] = defaultdict(list)
        for word in words:
            self._by_look[_look(word)].append(word)
            for end in _ends(word) if len(word) >= SHORTEST_SLIP else ():
                self._by_end[end].append(word)

    def mended(self, word: str) -> str:
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import extract

        if word in self._words or len(word) < 4 or word.isdigit():
            return word
        near = set(self._by_look.get(_look(word), ()))
        if not near and len(word) >= SHORTEST_SLIP:
            others = [other for end in _ends(word) for other in self._by_end.get(end, ())]
            closest = extract(word, others, scorer=Levenshtein.distance, score_cutoff=1, limit=4)
            near = {other for other, _, _ in closest}
        return near.pop() if len(near) == 1 else word


def _ends(word: str) -> list[tuple[int, str]]:
    """One slip leaves the first or the last three letters as they were."""
    return [(0, word[:3]), (1, word[-3:])]


def _look(word: str) -> str:
    """What is left of a word when accents are dropped, and letters that OCR confuses are one."""
    return _MARK.sub("", word).replace("rn", "m").replace("vv", "w").translate(_LOOK_ALIKES)


@lru_cache(200_000)
def _key(token: str) -> str:
    letters = modern_letters(_UNSEEN.sub("", token))
    return unicodedata.normalize("NFD", letters.casefold()).strip() or "¶"


def _patterns(spelling: str) -> Iterator[str]:
    """The name, and what is left of it without an apostrophe, or a hyphen that ended a line."""
    joined = (spelling[: m.start()] + spelling[m.end() :] for m in _JOINER.finditer(spelling))
    for form in (spelling, *joined):
        if keys := [_key(token) for token in _TOKEN.findall(form.rstrip("."))]:
            yield f" {' '.join(keys)} "


def _fits(spelling: str, written: str) -> bool:
    """Says whether the written name has a listed spelling's last capital.

    Other letter case is free. Hoorn is no hoorn, and De Hoop no De hoop.
    """
    if written == spelling:
        return True
    listed, words = _TOKEN.findall(spelling.rstrip(".")), _TOKEN.findall(written)
    pairs = zip(reversed(listed), reversed(words), strict=False)
    return next((not word[0].islower() for known, word in pairs if known[0].isupper()), True)


def _with_edges(text: str, span: Span, spelling: str) -> Span:
    """Takes in the apostrophe of 's-Gravenhage and the full stop of Smith & Co."""
    start, end = span
    if spelling[0] in _APOSTROPHES and start > 0 and text[start - 1] in _APOSTROPHES:
        start -= 1
    if spelling[-1] == "." and text[end : end + 1] == ".":
        end += 1
    return start, end


class ListRunner:
    """A `Runner` for a list."""

    def __init__(self, names: NameList, revision: str, *, slips: bool) -> None:
        self._matcher = ListMatcher(names.names, slips=slips)
        libraries = ["ahocorasick-rs", "rapidfuzz"] if slips else ["ahocorasick-rs"]
        self.provenance: dict[str, Any] = {
            "revision": f"{revision}+{RULES}",
            "libraries": {library: version(library) for library in libraries},
            "labels": sorted(names.labels),
            "listed": len(names.names),
        }

    def tag(self, passages: Sequence[Passage]) -> list[Annotation | Failure]:
        return [Annotation(self._matcher.find(passage.text)) for passage in passages]


def load(settings: Settings, access: Access) -> ListRunner:
    if not access.data:
        raise TagwiseError(f"The study has no list called {settings.model}. Add its file again.")
    names, revision = NameList.decode(settings.model, access.data), sha256(access.data).hexdigest()
    return ListRunner(names, revision[:16], slips=bool(settings.options.get("slips")))


LIST = Tagger(
    "list",
    "Your own list",
    load,
    description="Finds the names in a list that you give it.",
    task=OWN,
    reads_language=False,
    load_factor=0,
)
