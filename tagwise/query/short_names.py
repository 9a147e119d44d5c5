"""Short names for layers, to head a column or label a bar."""

import re
from collections import Counter
from collections.abc import Iterable

from tagwise.store.study import Study
from tagwise.wording import shortened

_FITS = 12
_FAMILIES = {
    "Flair": r"^flair(?![a-z])",
    "Trained": r"^trained on \d",
    "Stanza": r"^stanza(?![a-z])",
    "spaCy": r"^spacy(?![a-z])",
    "XLM-R": r"(^|/)xlm-?r(oberta)?(?![a-z])",
}
_WORD = re.compile(r"[^\W_]+(?:\.\d+)?")


def short_names(study: Study) -> dict[str, str]:
    """Returns a short name for each of the study's layers. No two are alike."""
    return abbreviations(study.layers(None))


def abbreviations(names: Iterable[str]) -> dict[str, str]:
    """Keeps a name that fits, and else its start, with a word that sets it apart if need be."""
    stems = {name: _stem(name) for name in names}
    short = {}
    for name, stem in stems.items():
        rivals = [other for other in stems if other != name and stems[other] == stem]
        short[name] = " ".join([stem, *_telling_words(name, rivals)]) if stem != name else name
    while len(set(short.values())) < len(short):
        uses = Counter(short.values())
        short = {name: brief if uses[brief] == 1 else name for name, brief in short.items()}
    return short


def _stem(name: str) -> str:
    if len(name) <= _FITS and "_" not in name:
        return name
    for family, pattern in _FAMILIES.items():
        if re.search(pattern, name, re.IGNORECASE):
            return family
    model = re.sub(r"\s*\(.*", "", name).rpartition("/")[2] or name
    if len(model) <= _FITS:
        return model
    ends = [word.end() for word in _WORD.finditer(model) if 3 <= word.end() <= _FITS]
    return model[: ends[-1]] if ends else shortened(model, _FITS)


def _telling_words(name: str, rivals: list[str]) -> list[str]:
    """The first words of the name that rule out each rival."""
    telling = []
    for word in _WORD.findall(name):
        left = [rival for rival in rivals if word in _WORD.findall(rival)]
        if len(left) < len(rivals):
            telling.append(shortened(word, _FITS))
            rivals = left
    return telling
