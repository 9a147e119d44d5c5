"""What a correction would change if it applied to every occurrence of its name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from tagwise.corpus.edits import EditedNames
from tagwise.corpus.model import Mention
from tagwise.derived.corrected_layer import CorrectedLayer
from tagwise.judgements.corrections import Correction
from tagwise.query.context import Context, in_context
from tagwise.wording import counted

LISTED = 100


class Occurrence(NamedTuple):
    """A place that would change, with the names that stand there now."""

    document: str
    start: int
    context: Context
    now: tuple[Mention, ...]


@dataclass(frozen=True, slots=True)
class RulePreview:
    """The first places that a rule would change."""

    rule: Correction
    places: list[Occurrence]
    unread: int
    """How many further documents may have the name."""

    @classmethod
    def of(cls, layer: CorrectedLayer, correction: Correction) -> "RulePreview":
        rule, places = replace(correction, document=None), list[Occurrence]()
        ids = layer.reach(rule)
        for number, (document, mentions) in enumerate(layer.each(ids)):
            for edit in rule.edits(document, EditedNames(mentions).near):
                if len(places) == LISTED:
                    return cls(rule, places, len(ids) - number)
                text = document.text
                now = [m._replace(text=text[m.start : m.end]) for m in edit.replaced(mentions)]
                context = in_context(text, edit.start, edit.end, "", width=45)
                places.append(Occurrence(document.id, edit.start, context, tuple(now)))
        return cls(rule, places, 0)

    def sentence(self) -> str:
        later = "It also holds for texts that are tagged later."
        if not self.places:
            return "No other place needs this change now. It would hold for texts tagged later."
        if self.unread:
            more = counted(self.unread, "more document")
            return (
                f"These are the first {LISTED} places that change. Those in up to {more} "
                f"change too. {later}"
            )
        documents = counted(len({place.document for place in self.places}), "document")
        return f"This changes {counted(len(self.places), 'more place')}, in {documents}. {later}"

    def sparing(self, places: Iterable[Occurrence]) -> Correction:
        """Returns the rule, with these places left as they are."""
        return replace(self.rule, spared=frozenset(place[:2] for place in places))
