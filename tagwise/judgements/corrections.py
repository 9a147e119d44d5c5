"""The corrections that a user makes to a tagger's names, and what each does to a document.

They are kept apart from the tagger's names, so that they can be undone one by one, and hold for
texts that are tagged later and for another tagger.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from tagwise.corpus.edits import Edit, occurrences, spellings
from tagwise.corpus.labels import describe
from tagwise.corpus.model import Document, Mention
from tagwise.corpus.names import tidy
from tagwise.store.judgements import Judgement
from tagwise.wording import listed, shortened


@dataclass(frozen=True, slots=True)
class Correction:
    """An edit in one document or, with no document, a rule for every occurrence of its name."""

    document: str | None
    edit: Edit
    name: str
    """The words that were marked. Empty if it only removed names."""
    was: tuple[str, ...] = ()
    """The names that it replaced or removed."""
    spared: frozenset[tuple[str, int]] = frozenset()
    """Where a rule does not apply: a document and a start."""

    @classmethod
    def made(cls, document: Document, mentions: Sequence[Mention], edit: Edit) -> Self:
        """Returns the correction that an edit is, in a document that has these names."""
        text = document.text
        was = tuple(dict.fromkeys(tidy(text[m.start : m.end]) for m in edit.replaced(mentions)))
        name = "" if edit.label is None else tidy(text[edit.start : edit.end])
        return cls(document.id, edit, name, was)

    @classmethod
    def of(cls, judgement: Judgement) -> Self:
        """Reads what `as_judgement` gave."""
        says = judgement.says
        spared = frozenset((id_, start) for id_, start in says["spared"])
        return cls(
            judgement.document, Edit(*says["edit"]), says["name"], tuple(says["was"]), spared
        )

    def as_judgement(self, layer: str | None) -> Judgement:
        """Returns it as a study keeps it, for the layer of corrected names."""
        says = {
            "edit": self.edit,
            "name": self.name,
            "was": self.was,
            "spared": sorted(self.spared),
        }
        place = self.document, self.edit.start, self.edit.end, self.edit.label
        return Judgement("correction", *place, says, layer)

    @property
    def names(self) -> tuple[str, ...]:
        """What a rule looks for."""
        return (self.name,) if self.name else self.was

    @property
    def words(self) -> list[str]:
        """One of these stands in every text that a rule changes."""
        longest = (max(name.split(), key=len) for name in self.names if name)
        return [form for word in longest for form in spellings(word)]

    def edits(self, document: Document, near: Callable[[int, int], list[Mention]]) -> list[Edit]:
        """Returns what it changes in a document. `near` gives its names around a span, with their
        labels mapped."""
        if self.document is not None:
            return [self.edit] if self.document == document.id else []
        text = document.text
        if self.name:
            wanted = [Edit(*span, *self.edit[2:]) for span in occurrences(text, self.name)]
            edits = [
                edit for edit in wanted if self._is_needed(edit, text, near(edit.start, edit.end))
            ]
        else:
            spans = {
                (m.start, m.end)
                for m in near(0, len(text))
                if tidy(text[m.start : m.end]) in self.was
            }
            edits = [Edit(*span, None) for span in sorted(spans)]
        return [edit for edit in edits if (document.id, edit.start) not in self.spared]

    def _is_needed(self, edit: Edit, text: str, mentions: Sequence[Mention]) -> bool:
        """A rule for 'Delft' leaves 'Bank van Delft' alone, unless that is what was corrected."""
        old = edit.replaced(mentions)
        return all(m.key != (edit.start, edit.end, edit.label) for m in old) and all(
            (edit.start <= m.start and m.end <= edit.end) or tidy(text[m.start : m.end]) in self.was
            for m in old
        )

    def sentence(self) -> str:
        """Says what was done."""
        where = " everywhere" if self.document is None else ""
        others = [_quoted(name) for name in self.was if name != self.name]
        if self.edit.label is None:
            return f"Removed {listed(others)}{where}."
        instead = f", in place of {listed(others)}" if others else ""
        return f"Marked {_quoted(self.name)} as {describe(self.edit.label)}{where}{instead}."


class CorrectionLog:
    """Corrections, oldest first, looked up by the document that they touch."""

    def __init__(self, corrections: Iterable[Correction]) -> None:
        from ahocorasick_rs import AhoCorasick

        self._corrections = list(corrections)
        self._by_document: dict[str, list[int]] = defaultdict(list)
        by_word: dict[str, list[int]] = defaultdict(list)
        for number, correction in enumerate(self._corrections):
            if correction.document is not None:
                self._by_document[correction.document].append(number)
            else:
                for word in correction.words:
                    by_word[word].append(number)
        self._rules, self._words = list(by_word.values()), AhoCorasick(list(by_word))

    @property
    def documents(self) -> list[str]:
        """Those that were corrected one by one."""
        return list(self._by_document)

    @property
    def has_rules(self) -> bool:
        return bool(self._rules)

    def due(self, document: Document) -> list[Correction]:
        """Returns the document's own corrections, and the rules whose name it may hold."""
        matches = self._words.find_matches_as_indexes(document.text, overlapping=True)
        rules = {number for word in {match[0] for match in matches} for number in self._rules[word]}
        numbers = rules.union(self._by_document.get(document.id, ()))
        return [self._corrections[number] for number in sorted(numbers)]


def _quoted(name: str) -> str:
    return f"“{shortened(name, 50)}”"
