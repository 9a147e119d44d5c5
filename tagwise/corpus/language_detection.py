"""Tells the languages of a collection's texts from their letters, with py3langid."""

import threading
import time
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import regex

from tagwise.corpus.languages import language_code

LIKELY = 0.5
"""From this probability on, a text keeps a language that is common around it."""
CLEAR = 0.8
"""From this probability on, a text has a say in which languages its collection has."""
SURE, SURE_LENGTH = 0.95, 150
"""A text this clear and this long keeps its language, even as the only one of its kind."""
NEIGHBOURS = 10
"""A doubtful text looks at so many clear ones before it, and as many after."""

_GLANCE, _READING = (3, 50), (12, 120)
"""How many pieces of how many characters are read, evenly spread over a text."""
_LOOKALIKES = set(
    """ace an ary arz bcl ext fuv gcf gcr gom gug guw kab lb lij ltg pcm sdh uzs vec vo wa
    wuu yue zxx""".split()
)
"""What the model answers for old spelling, bad OCR or lists in a larger language. A file or the
user can still state these."""
_KEPT_SECONDS = 2
_in_use = threading.Event()
_SAME_MODELS = {"nn": "nb", "hbo": "he"}
_LATIN = regex.compile(r"[\p{Latin}\p{M}]+")
_OTHER_SCRIPTS = regex.compile(r"[^\P{L}\p{Latin}]\p{M}*")


class Guess(NamedTuple):
    code: str | None
    probability: float
    length: int
    """Of the text that it rests on."""
    script: str | None = None
    """That of most of the text's letters, if it has any."""

    @property
    def is_sure(self) -> bool:
        return self.probability >= SURE and self.length >= SURE_LENGTH


def stated(code: str, text: str = "") -> Guess:
    """Returns a known language in the form that `settle` takes."""
    return Guess(code, 1.0, SURE_LENGTH, _script(_sample(text, *_GLANCE)))


def guess(text: str, expected: str | None = None) -> Guess:
    """Returns the likeliest language of one text.

    A glance that confirms the `expected` language is enough, which keeps a large import quick.
    """
    if expected and len(text) > 2 * SURE_LENGTH:
        glance = _classify(_sample(text, *_GLANCE))
        if glance.code == expected and glance.probability >= SURE:
            return glance._replace(length=SURE_LENGTH)
    return _classify(_sample(text, *_READING))


def settle(guesses: Sequence[Guess], usual: str | None = None) -> list[str | None]:
    """Returns the language of each of a collection's texts, which come in their order.

    The rarer a language is in the collection, the clearer a text has to be to keep it. The other
    texts take the language of those around them in their script or, if none is clear, the `usual`
    one.
    """
    scripts = Counter(each.script for each in guesses if each.script)
    commonest = max(scripts, key=scripts.__getitem__, default=None)
    languages: dict[int, str | None] = {}
    for script in {commonest, *scripts}:
        own = {n: each for n, each in enumerate(guesses) if (each.script or commonest) == script}
        is_usual = usual and (script is None or _is_in_latin(usual) == (script == "LATIN"))
        settled = _in_one_script(list(own.values()), usual if is_usual else None)
        languages |= zip(own, settled, strict=True)
    return [languages[n] for n in range(len(guesses))]


def _in_one_script(guesses: Sequence[Guess], usual: str | None) -> list[str | None]:
    votes = Counter(each.code for each in guesses if each.probability >= CLEAR)
    total = max(1, votes.total())

    def stands(each: Guess) -> bool:
        doubt_allowed = min(1 - CLEAR, votes[each.code] / total)
        return each.is_sure or (each.code in votes and 1 - each.probability <= doubt_allowed)

    places = [place for place, each in enumerate(guesses) if stands(each)]
    if not places:
        return [usual or _pooled(guesses)] * len(guesses)

    def from_neighbours(place: int) -> str | None:
        middle = bisect(places, place)
        near = places[max(0, middle - NEIGHBOURS) : middle + NEIGHBOURS]
        around, own = Counter(guesses[other].code for other in near), guesses[place]
        if own.probability >= LIKELY and 5 * around[own.code] >= len(near):
            return own.code
        return around.most_common(1)[0][0]

    return [each.code if stands(each) else from_neighbours(n) for n, each in enumerate(guesses)]


def _pooled(guesses: Sequence[Guess]) -> str | None:
    """Returns the language that doubtful texts point to together, if they do."""
    likely = Counter(each.code for each in guesses if each.probability >= LIKELY)
    return next((code for code, n in likely.most_common(1) if 2 * n >= len(guesses)), None)


def _sample(text: str, pieces: int, length: int) -> str:
    if len(text) > pieces * length:
        starts = (len(text) * (2 * n + 1) // (2 * pieces) - length // 2 for n in range(pieces))
        text = " ".join(text[start : start + length] for start in starts)
    text = " ".join(text.split())
    return text if text.isascii() else _main_script(unicodedata.normalize("NFKC", text))


def _main_script(text: str) -> str:
    """The model goes by bytes, so a few Greek quotations would outweigh a page of English."""
    if not _OTHER_SCRIPTS.search(text):
        return text
    latin, other = _OTHER_SCRIPTS.sub("", text), _LATIN.sub("", text)
    return max(latin, other, key=lambda part: sum(map(_weight, filter(str.isalpha, part))))


def _script(sample: str) -> str | None:
    """Returns, say, 'LATIN' or 'HEBREW'. East Asia's scripts are mixed, and count as one."""
    letters = list(filter(str.isalpha, sample))
    if sample.isascii() or not letters:
        return "LATIN" if letters else None
    scripts = Counter(
        "WIDE" if _weight(letter) > 1 else unicodedata.name(letter, "").partition(" ")[0]
        for letter in letters[:: 1 + len(letters) // 50]
    )
    return scripts.most_common(1)[0][0]


def _is_in_latin(code: str) -> bool:
    from babel.core import get_global

    return "_Latn" in get_global("likely_subtags").get(code, "_Latn")


def _weight(letter: str) -> int:
    """A Chinese, Japanese or Korean character says as much as several letters."""
    return 3 if unicodedata.east_asian_width(letter) == "W" else 1


def _classify(sample: str) -> Guess:
    if not any(map(str.isalpha, sample)):
        return Guess(None, 0.0, 0)
    _in_use.set()
    # The library's own way to leave languages out holds a second copy of the model.
    ranked = [pair for pair in _model().rank(sample) if pair[0] not in _LOOKALIKES]
    label, probability = ranked[0][0], ranked[0][1] / (sum(share for _, share in ranked) or 1)
    code = _SAME_MODELS.get(label) or language_code(label)
    return Guess(code, probability, len(sample), _script(sample))


@cache
def _model() -> Any:
    """It takes 80 MB, and half a second to load, so it is kept only while it is in use."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    threading.Thread(target=_forget_when_idle, daemon=True).start()
    return model


def _forget_when_idle() -> None:
    while True:
        _in_use.clear()
        time.sleep(_KEPT_SECONDS)
        if not _in_use.is_set():
            _model.cache_clear()
            return
