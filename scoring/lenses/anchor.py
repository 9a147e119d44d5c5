"""Places mentions whose offsets do not fit by the text that they claim."""

from collections.abc import Sequence

from scoring.lenses.base import Lens, Scene
from tagwise.corpus.model import Mention
from tagwise.corpus.placing import NameFinder


def anchor(mentions: Sequence[Mention], scene: Scene) -> Sequence[Mention]:
    """Moves each misplaced mention to where its name stands.

    A name that is nowhere in the text stays as it came, and still counts against its source.
    """
    text = scene.text
    loose = [m for m in mentions if m.text and not m.fits(text)]
    if not loose:
        return mentions
    moving = set(map(id, loose))
    kept = [mention for mention in mentions if id(mention) not in moving]
    finder = NameFinder(text)
    names = [mention.text or "" for mention in loose]
    taken = [(m.start, m.end) for m in kept if 0 <= m.start < m.end <= len(text)]
    spans = finder.place(names, taken=taken)
    kept += [m.at(*span) if span else m for m, span in zip(loose, spans, strict=True)]
    if scene.options.get("every_occurrence"):
        by_name = dict(zip(reversed(names), reversed(loose), strict=True))
        kept += [by_name[name].at(*span) for name, span in finder.rest(by_name)]
    return kept


ANCHOR = Lens(
    "anchor",
    "Place names by their text",
    "Where a name's position does not fit the text, look the name up. Language models need this.",
    anchor,
    order=10,
    defaults={"every_occurrence": False},
)
