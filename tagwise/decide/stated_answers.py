"""An answer as a judge types it, with the name as it should be."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import regex

from scoring.lenses.base import Lens, Scene
from scoring.lenses.edges import TITLES
from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Answer, Judgement
from scoring.spot_check.unmarked import WORD
from tagwise.corpus.labels import describe
from tagwise.corpus.model import Mention, Span
from tagwise.errors import TagwiseError
from tagwise.store.study import Study
from tagwise.wording import shortened

_KINDS = {
    "PER": "a person",
    "LOC": "a place",
    "ORG": "an organisation",
    "ARTWORK": "a work",
    "TIME": "a date",
}
ABOUT_TITLES = "A title such as Mr is part of a name only if you want titles in your names."
_AROUND = 120
_BEFORE_A_NAME = {*TITLES, *"revd reverend capt col major lieut bishop chief st saint".split()}
_REST_OF_NAME = regex.compile(r"(?:\.?\s?\p{Lu}\.?(?=\s))*\.?\s\p{Lu}[\p{L}\p{M}-]+")
_POSSESSOR = regex.compile(r"(?r)\p{Lu}[\p{L}\p{M}-]*['’]\Z")


def kind_of(label: str) -> str:
    """Returns 'a person' for PER, to complete 'It is'."""
    return _KINDS.get(label) or f"something of the kind {describe(label)}"


def wording(question: PooledName) -> str:
    """Returns what a judge is asked."""
    if question.label == WORD:
        return "Is this word part of a name?"
    return f"Do exactly these words name {kind_of(question.label)}?"


def likely_extent(text: str, word: PooledName) -> Span:
    """Returns the least name that a word can be part of. A title, an initial or a possessive s is
    no name by itself, and would count as one that every tagger missed."""
    start, end, words = word.start, word.end, text[word.start : word.end]
    if words == "s" and (owner := _POSSESSOR.search(text[max(0, start - _AROUND) : start])):
        return start - len(owner[0]), end
    is_initial = len(words) == 1 and words.isupper()
    if (is_initial or words.lower() in _BEFORE_A_NAME) and (rest := _REST_OF_NAME.match(text, end)):
        return start, rest.end()
    return start, end


def through_lenses(
    study: Study,
    answers: Mapping[PooledName, Answer],
    lenses: Sequence[tuple[Lens, Mapping[str, Any]]],
) -> dict[PooledName, Answer]:
    """Returns the answers as lenses that move edges show them, each lens with its options.

    A name that lacked only what they cut off is then right.
    """
    seen, fixed = dict(answers), {q: a.fix for q, a in answers.items() if a.fix and lenses}
    texts = {d.id: d.text for d in study.documents({question.document for question in fixed})}
    for question, fix in fixed.items():
        for lens, options in lenses:
            (fix,) = lens.apply([fix], Scene(texts[question.document], options))
        if fix.key == question[1:]:
            seen[question] = Answer("right")
        elif fix.start < question.end and question.start < fix.end:
            seen[question] = answers[question]._replace(fix=fix)
        else:
            seen[question] = Answer("wrong")
    return seen


def stated_answer(
    text: str, question: PooledName, ruling: Judgement, words: str = "", label: str = ""
) -> Answer:
    """Returns the answer to a question about this text. `words` and `label` put the name right.

    Raises if the words do not stand there.
    """
    is_word = question.label == WORD
    ruling = "right" if is_word and ruling in ("extent", "label") else ruling
    says_more = ruling in ("extent", "label") or (ruling == "right" and is_word)
    if not says_more or not (words or label or is_word) or (ruling == "label" and not label):
        return Answer(ruling)
    span = _span_of(words, text, question) if words else (question.start, question.end)
    if is_word and span == (question.start, question.end):
        span = likely_extent(text, question)
    fix = Mention(*span, label or question.label)
    if fix.key == question[1:]:
        return Answer(ruling)
    if is_word:
        return Answer(ruling, fix)
    return Answer("extent" if fix.label == question.label else "label", fix)


def _span_of(words: str, text: str, name: PooledName) -> Span:
    """Finds the words where they overlap the question, whatever their case and white space."""
    letters = [letter for letter in unicodedata.normalize("NFD", words) if not letter.isspace()]
    forms = ("".join(letters), unicodedata.normalize("NFC", "".join(letters)))
    pattern = "|".join(r"\s*".join(map(re.escape, form)) for form in forms)
    reach = 4 * len(letters) + _AROUND
    first = max(0, name.start - reach)
    matches = re.finditer(f"(?=({pattern}))", text[first : name.end + reach], re.IGNORECASE)
    spans = ((first + match.start(1), first + match.end(1)) for match in matches)
    overlapping = [(start, end) for start, end in spans if start < name.end and name.start < end]
    if not overlapping:
        raise TagwiseError(
            f"“{shortened(words, 40)}” does not stand at the marked words. Copy the name from the "
            "text, with its misprints."
        )
    return min(overlapping, key=lambda span: abs(span[0] - name.start) + abs(span[1] - name.end))
