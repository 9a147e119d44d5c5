"""One document for close reading: a part of its text, with each layer's mentions in that part."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd

from scoring.divergence import SpanSupport, candidates
from scoring.lenses.annotated_only import ANNOTATED_ONLY
from tagwise.corpus.labels import describe
from tagwise.corpus.model import Annotation, Mention, Span
from tagwise.corpus.regions import gaps, shared_regions
from tagwise.query.cache import get_or_compute
from tagwise.query.choices import Choices
from tagwise.query.study_labels import study_labels
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted, listed

PART = 6_000
"""A longer text is read in parts of about this many characters."""

_BREAKS = (re.compile(r"\n\s*"), re.compile(r"[.!?]\s+"), re.compile(r"\s+"))


class Excerpt:
    """The part of a document that holds position `at`, stretched to hold the passage up to `to`."""

    def __init__(
        self, study: Study, choices: Choices, id_: str, at: int | None = None, to: int | None = None
    ) -> None:
        self.study, self.choices, self.at = study, choices, at
        self.labels = study_labels(study)
        people = [] if choices.gold else _peoples_layers(study, choices)
        wanted = [*people, *choices.layers]
        view = View(study, choices)
        self.document, self.layers = get_or_compute(
            ("document", id_, *wanted),
            view.revisions(wanted),
            lambda: view.document(id_, wanted),
            lambda annotated: 300 * sum(len(layer.mentions) for layer in annotated[1].values()),
        )
        self.text = self.document.text
        self.lacking = [name for name in choices.layers if name not in self.layers]
        self.marked_by = next((n for n in (choices.gold, *people) if n in self.layers), None)
        """The gold or, without one, other people's work that covers the document."""
        self.gold: Annotation | None = self.layers.get(choices.gold or "")
        self.parts = parts(self.text)
        self.part = max(0, bisect_right([start for start, _ in self.parts], at or 0) - 1)
        self.start, self.end = self.parts[self.part]
        self.passage: Span | None = None
        if at is not None and to is not None and at < min(to, len(self.text)):
            self.passage = at, min(to, len(self.text), self.end + PART)
            self.end = max(self.end, self.passage[1])
        self._unread = {
            name: self._unread_by(name) for name in choices.systems if name in self.layers
        }
        nothing = [(self.start, self.end)]
        self.systems = [name for name, unread in self._unread.items() if unread != nothing]
        """The taggers that have read this part, or some of it."""
        self.begun = bool(self._unread)
        """Whether a tagger has read any part of the document."""

    def _unread_by(self, layer: str) -> list[Span]:
        """The stretches of this part that a layer has not read, white space aside."""
        if (regions := self.layers[layer].regions) is None:
            return []
        outside = shared_regions(gaps(regions, len(self.text)), [(self.start, self.end)]) or ()
        return [(start, end) for start, end in outside if self.text[start:end].strip()]

    def near(self, layer: str) -> list[Mention]:
        """Returns mentions of any label in this part or near it, which bear on those shown."""
        low, high = self.start - PART, self.end + PART
        return [m for m in self.layers[layer].mentions if m.start < high and m.end > low]

    def shown(self, mentions: Sequence[Mention]) -> list[Mention]:
        """Returns those with a chosen label that touch this part, each once and in order."""
        distinct = {
            m.key: m
            for m in reversed(mentions)
            if m.label in self.choices.labels
            and m.inside(self.text)
            and m.start < self.end
            and m.end > self.start
        }
        return [distinct[key] for key in sorted(distinct)]

    @cached_property
    def candidates(self) -> list[SpanSupport]:
        """The names that the taggers found here. One whose offsets do not fit casts no vote."""
        votes = {
            name: [m for m in self.shown(self.layers[name].mentions) if m.fits(self.text)]
            for name in self.systems
        }
        return candidates(votes)

    @cached_property
    def hidden(self) -> int:
        """How many of the taggers' names in this part the lens `annotated-only` keeps from view."""
        others = tuple(lens for lens in self.choices.lenses if lens != ANNOTATED_ONLY.name)
        if self.gold is None or others == self.choices.lenses:
            return 0
        choices, to = replace(self.choices, lenses=others), self.passage and self.passage[1]
        whole = Excerpt(self.study, choices, self.document.id, self.at, to)
        return len(whole.candidates) - len(self.candidates)

    def sentence(self) -> str:
        """Says how many names were found here, and what of this part was not read."""
        unread = [self._unread_sentence(name) for name, spans in self._unread.items() if spans]
        names = [self._names_sentence()] if self.systems or not unread else []
        return " ".join([*names, *unread])

    def _unread_sentence(self, layer: str) -> str:
        if layer not in self.systems:
            return f"{layer} has not read this part of the text."
        start, end = self._unread[layer][0]
        if end < self.end:
            return f"{layer} has read only some of this part."
        words = " ".join(self.text[start : start + 200].split()[:5])
        return f"{layer} has not read the rest, from “{words}…”."

    def _names_sentence(self) -> str:
        if not self.systems:
            none = "None of the chosen taggers" if self.choices.systems else "No tagger"
            unread = f"{none} has read this text yet."
            if not self.marked_by:
                return unread
            marked = counted(len(self.shown(self.layers[self.marked_by].mentions)), "name")
            return f"{unread} {'The gold' if self.gold else self.marked_by} marks {marked} here."
        if not self.hidden:
            return self._found("here")
        hidden = (
            f"Names are hidden here: the lens annotated-only leaves out {self.hidden:,} "
            "that the gold does not reach."
        )
        return f"{self._found('where the gold reaches')} {hidden}" if self.candidates else hidden

    def _found(self, where: str) -> str:
        names = counted(len(self.candidates), "name")
        if len(self.systems) == 1:
            return f"{self.systems[0]} found {names} {where}."
        if not self.candidates:
            return f"The taggers found no names {where}."
        full = sum(candidate.level == "FULL" for candidate in self.candidates)
        everyone = "both" if len(self.systems) == 2 else f"all {len(self.systems)}"
        agreed = f"{everyone} agree on {full:,}" if full else f"none was found by {everyone}"
        return f"The taggers found {names} {where}, and {agreed}."

    def points_at_name(self) -> bool:
        """Says whether a name starts at `at` and, if a passage is marked, is that passage."""
        spans = {(m.start, m.end) for layer in self.layers.values() for m in layer.mentions}
        if self.passage:
            return self.passage in spans
        return any(start == self.at for start, _ in spans)

    def votes_at(self, position: int) -> str:
        """Says who found each name that overlaps one at the position."""
        here = [c for c in self.candidates if c.start <= position < c.end]
        said = [
            f"“{self.text[c.start : c.end]}” as {describe(c.label)}: "
            f"{listed(c.voters)} ({len(c.voters)} of {len(self.systems)})."
            for c in self.candidates
            if any(c.start < other.end and other.start < c.end for other in here)
        ]
        marked = self.shown(self.layers[self.marked_by].mentions) if self.marked_by else []
        said += [
            f"“{m.name(self.text)}” as {describe(m.label)}: marked in {self.marked_by}."
            for m in marked
            if m.start <= position < m.end and m.fits(self.text)
        ]
        return " ".join(said) or "This name's position does not fit the text."

    def votes(self) -> pd.DataFrame:
        """Returns a table of who found each name."""
        rows = [
            (self.text[c.start : c.end], c.label, c.level, ", ".join(c.voters), c.start, c.end)
            for c in self.candidates
        ]
        return pd.DataFrame(
            rows, columns=["Name", "Label", "Agreement", "Found by", "Start", "End"]
        )

    def misfits(self) -> pd.DataFrame:
        """Returns the whole document's mentions whose offsets are missing or do not fit."""
        rows = [
            (name, m.name(self.text), m.label, text_at(m, self.text))
            for name, layer in self.layers.items()
            for m in dict.fromkeys(layer.mentions)
            if m.label in self.choices.labels and not m.fits(self.text)
        ]
        return pd.DataFrame(rows, columns=["From", "Name", "Label", "What stands at its position"])

    def invented(self) -> pd.DataFrame:
        """Returns the names that a language model listed, but that are not in the text."""
        rows = [
            (name, str(invented))
            for name, layer in self.layers.items()
            for invented in layer.extra.get("invented", ())
        ]
        return pd.DataFrame(rows, columns=["From", "Name"])


def text_at(mention: Mention, text: str) -> str:
    """Returns the start of what stands at a mention's offsets, or '' if they lie outside."""
    return text[mention.start : mention.end][:80] if mention.inside(text) else ""


def parts(text: str, size: int = PART) -> list[Span]:
    """Returns the parts of a text, cut at a line end, else after a sentence, else after a word."""
    edges = [0]
    while len(text) - edges[-1] > size * 1.25:
        low, high = edges[-1] + size * 3 // 4, edges[-1] + size
        cut = next(filter(None, (gap.search(text, low, high) for gap in _BREAKS)), None)
        edges.append(cut.end() if cut else high)
    return list(zip(edges, [*edges[1:], len(text)], strict=True))


def _peoples_layers(study: Study, choices: Choices) -> list[str]:
    """Returns those, such as an edition's own names, that are not compared as taggers."""
    layers = study.layers().values()
    return [x.name for x in layers if x.kind == "human" and x.name not in choices.systems]
