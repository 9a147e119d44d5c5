"""The user's own list of names, as a tagger."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from importlib.metadata import version
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import regex

from ner_runners.base import OWN, Access, Failure, Passage, Settings, Tagger
from tagwise.corpus import word_forms
from tagwise.corpus.abbreviations import abbreviation
from tagwise.corpus.line_breaks import join_broken_words
from tagwise.corpus.model import Annotation, Mention, Span
from tagwise.corpus.name_list import KnownName, NameList, running_forms
from tagwise.errors import TagwiseError

RULES = 3
"""Part of every revision. Raise it with any change to what matches."""
SHORTEST_LOOK_ALIKE = 4
SHORTEST_SLIP = 6
"""Letters. In a shorter word, one other letter too often makes another word."""

_APOSTROPHES = "'‘’‛`´′\u02bc\u02bb\u05f3"
_HYPHENS = r"\-\u2010\u2011\u2013\u2e17\u05be"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_LETTER = rf"[[\p{{L}}\p{{Nd}}\p{{Nl}}\p{{M}}]--{_UNSPACED}--\p{{Hangul}}--[{_APOSTROPHES}]]"
_TOKEN = regex.compile(
    rf"""(?V1x)
    {_LETTER}++(?:\p{{Cf}}++{_LETTER}++)*+
    | \p{{Hangul}}++
    | [^\s\p{{Cf}}.{_APOSTROPHES}{_HYPHENS}] [\u3099\u309a\ufe00-\ufe0f]?
    | \n[^\S\n]*+\n
    """
)
"""Words, and what no name runs across unless it has it too. Hyphens, apostrophes and full stops
are gaps, and `_stops_agree` looks at the stops afterwards."""
_JOINER = regex.compile(rf"(?<=\p{{L}})(?:[{_APOSTROPHES}](?=\p{{L}})|[{_HYPHENS}](?=\p{{Ll}}))")
_NOTE_MARK = regex.compile(r"(?<=\p{L}\p{M}*(?:\p{Ll}\p{M}*){2})(?:\d{1,3}|[ᵃᵇᶜᵈᵉᶠᵍʰ])\Z")
"""A footnote's mark that clings to a word, as in Breda2. A raised digit is a token of its own."""
_MARK = regex.compile(r"\p{M}")
_LOOK_ALIKES = str.maketrans({"1": "i", "l": "i", "0": "o", "5": "s", "f": "s", "c": "e"})


class _Form(NamedTuple):
    """One way to write a listed name."""

    known: KnownName
    spelling: str
    as_listed: bool
    """False for a name that was turned round, or lost its qualifier."""
    article_lost: bool = False


class _Words:
    """A text's tokens, and their keys in one string with a space before and after each."""

    def __init__(self, text: str, key_of: Callable[[str], str]) -> None:
        self.text = text
        self.tokens = list(_TOKEN.finditer(text))
        self.keys = [key_of(token[0]) for token in self.tokens]
        self.joined = f" {' '.join(self.keys)} "
        self._starts = list(accumulate((len(key) + 1 for key in self.keys), initial=1))

    def locate(self, start: int, end: int) -> tuple[range, str, str]:
        """Returns the tokens that a stretch of `joined` touches, and their letters before and
        after it."""
        start += self.joined[start] == " "
        end -= self.joined[end - 1] == " "
        first, stop = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)
        before = self.joined[self._starts[first] : start]
        return range(first, stop), before, self.joined[end : self._starts[stop] - 1]


class ListMatcher:
    """Finds the longest listed names as whole words, with an Aho-Corasick automaton.

    The automaton looks for words without their case, accents and stops. Each of its matches is
    then held against the spelling in the list.
    """

    def __init__(self, names: Sequence[KnownName], *, slips: bool = False) -> None:
        from ahocorasick_rs import AhoCorasick

        forms: dict[str, list[_Form]] = defaultdict(list)
        for known in names:
            for pattern, form in _patterns(known):
                forms[pattern].append(form)
        self._patterns, self._forms = list(forms), list(forms.values())
        self._automaton = AhoCorasick(self._patterns)
        self._vocabulary = {word for pattern in forms for word in pattern.split()}
        self._mender = _Mender(self._vocabulary) if slips else None
        self._read = lru_cache(200_000)(self._listed_key)
        self._fitting = lru_cache(50_000)(self._best_forms)

    def find(self, text: str) -> tuple[Mention, ...]:
        """Returns the names in a text. Of those that overlap, the longest wins, then the first."""
        edited = join_broken_words(text)
        words = _Words(edited.text, self._read)
        matches = self._automaton.find_matches_as_indexes(words.joined, overlapping=True)
        taken, mentions = bytearray(len(words.tokens)), []
        for row, start, end in sorted(matches, key=lambda match: (match[1] - match[2], match[1])):
            numbers, prefix, ending = words.locate(start, end)
            if any(taken[numbers.start : numbers.stop]):
                continue
            if ending and not word_forms.is_particles(ending, self._patterns[row][-1]):
                continue
            span = _name_span(words, numbers, prefix, ending)
            written = edited.text[slice(*span)]
            if fitting := self._fitting(row, written, prefix):
                taken[numbers.start : numbers.stop] = b"\1" * len(numbers)
                links = {form.known.identifier for form in fitting} - {None}
                link = links.pop() if len(links) == 1 else None
                spans = edited.original_spans(*_with_edges(edited.text, span, fitting[0].spelling))
                label = fitting[0].known.label
                mentions.append(Mention(spans[0][0], spans[-1][1], label, link=link))
        return tuple(sorted(mentions, key=lambda mention: mention.start))

    def _listed_key(self, token: str) -> str:
        """The token's key or, if the list lacks that, the key of a listed word that it can be."""
        key = _key(token)
        if key in self._vocabulary:
            return key
        if (unmarked := _key(_NOTE_MARK.sub("", token))) in self._vocabulary:
            return unmarked
        return self._mender.mended(key) if self._mender else key

    def _best_forms(self, row: int, written: str, prefix: str) -> list[_Form]:
        """The forms that the written words can be. A row that spells them so comes before one that
        has to be turned round, or differs in its accents."""
        ranked: dict[tuple[bool, bool], list[_Form]] = defaultdict(list)
        name_key = self._patterns[row].strip()
        for form in self._forms[row]:
            if (prefix or form.article_lost) and not word_forms.is_prefix(
                prefix, name_key, article_lost=form.article_lost
            ):
                continue
            if written == form.spelling:
                ranked[False, not form.as_listed].append(form)
            elif _has_capital(form.spelling, written) and _stops_agree(form.spelling, written):
                accents_differ = not _accents_agree(form.spelling, written)
                if not accents_differ or (self._mender and len(name_key) >= SHORTEST_LOOK_ALIKE):
                    ranked[accents_differ, not form.as_listed].append(form)
        return ranked[min(ranked)] if ranked else []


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

        if word in self._words or len(word) < SHORTEST_LOOK_ALIKE or word.isdigit():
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
    """What is left of a word when marks are dropped, and letters that OCR confuses are one."""
    return _MARK.sub("", word).replace("rn", "m").replace("vv", "w").translate(_LOOK_ALIKES)


def _key(token: str) -> str:
    """A blank line's key is ¶. A ligature of whole words must not bring spaces into a key."""
    return word_forms.word_key(token).strip().replace(" ", "_") or "¶"


def _patterns(known: KnownName) -> Iterator[tuple[str, _Form]]:
    """Yields what the automaton looks for. A space at either end says that nothing is joined on."""
    for form in _forms(known):
        if not (key := " ".join(map(_key, _TOKEN.findall(form.spelling)))):
            continue
        after = "" if word_forms.takes_particles(key) else " "
        if not word_forms.takes_prefixes(key):
            yield f" {key}{after}", form
            continue
        yield key + after, form
        if shortened := word_forms.without_article(key):
            yield shortened + after, form._replace(article_lost=True)


def _forms(known: KnownName) -> Iterator[_Form]:
    """Each spelling, also as a text has it, and without an apostrophe or a line's last hyphen."""
    for listed in (known.name, *known.variants):
        for spelling in (listed, *running_forms(listed)):
            yield _Form(known, spelling, spelling == listed)
            for joiner in _JOINER.finditer(spelling):
                joined = spelling[: joiner.start()] + spelling[joiner.end() :]
                yield _Form(known, joined, spelling == listed)


def _name_span(words: _Words, numbers: range, prefix: str, ending: str) -> Span:
    """Where the tokens lie, less a prefix, particles and a footnote's mark."""
    first, last = words.tokens[numbers[0]], words.tokens[numbers[-1]]
    start, end, last_key = first.start(), last.end(), words.keys[numbers[-1]]
    if prefix:
        start += word_forms.length_of_key_start(first[0], len(prefix))
    if ending:
        end = last.start() + word_forms.length_of_key_start(last[0], len(last_key) - len(ending))
    elif (mark := _NOTE_MARK.search(last[0])) and _key(last[0][: mark.start()]) == last_key:
        end -= len(mark[0])
    return start, end


def _word_pairs(spelling: str, written: str) -> list[tuple[str, str]]:
    return list(zip(_TOKEN.findall(spelling), _TOKEN.findall(written), strict=False))


def _has_capital(spelling: str, written: str) -> bool:
    """Says whether the written name has a listed spelling's last capital.

    Other letter case is free. Hoorn is no hoorn, and De Hoop no De hoop.
    """
    pairs = reversed(_word_pairs(spelling, written))
    return next((not word[0].islower() for listed, word in pairs if listed[0].isupper()), True)


def _accents_agree(spelling: str, written: str) -> bool:
    return all(word_forms.accents_agree(*pair) for pair in _word_pairs(spelling, written))


def _stops_agree(spelling: str, written: str) -> bool:
    """Says whether each full stop inside the written name is in the list too, or shortens a word.

    Any other ends a sentence.
    """
    return "." not in written or all(
        stops <= listed or (stops == 1 and abbreviation(word))
        for (_, listed), (word, stops) in zip(_stops(spelling), _stops(written), strict=False)
    )


def _stops(name: str) -> Iterator[tuple[str, int]]:
    """Each word but the last, with the number of full stops after it."""
    for word, following in pairwise(_TOKEN.finditer(name)):
        yield word[0], name.count(".", word.end(), following.start())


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
