"""An answer as a judge types it, with the name as it should be."""

import re
import unicodedata

from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Answer, Judgement
from scoring.spot_check.unmarked import WORD
from tagwise.corpus.labels import describe
from tagwise.corpus.model import Mention, Span
from tagwise.errors import TagwiseError
from tagwise.wording import shortened

_KINDS = {
    "PER": "a person",
    "LOC": "a place",
    "ORG": "an organisation",
    "ARTWORK": "a work",
    "TIME": "a date",
}
_AROUND = 120


def kind_of(label: str) -> str:
    """Returns 'a person' for PER, to complete 'It is'."""
    return _KINDS.get(label) or f"something of the kind {describe(label)}"


def wording(question: PooledName) -> str:
    """Returns what a judge is asked."""
    if question.label == WORD:
        return "Is this word part of a name?"
    return f"Do exactly these words name {kind_of(question.label)}?"


def stated_answer(
    text: str, question: PooledName, ruling: Judgement, words: str = "", label: str = ""
) -> Answer:
    """Returns the answer to a question about this text. `words` and `label` put the name right.

    Raises if the words do not stand there.
    """
    is_word = question.label == WORD
    ruling = "right" if is_word and ruling in ("extent", "label") else ruling
    says_more = ruling in ("extent", "label") or (ruling == "right" and is_word)
    if not says_more or not (words or label) or (ruling == "label" and not label):
        return Answer(ruling)
    span = _span_of(words, text, question) if words else (question.start, question.end)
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
