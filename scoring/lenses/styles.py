"""Annotation styles (Orbis, Tables 4 and 5) and nested mentions.

A *compound* is a name whose parts stand apart by a comma or a bracket: 'Burbank, California',
'MLB Advanced Media (MLBAM)'. The styles differ in whether they mark the whole, the parts or both.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from scoring.lenses.base import Lens, Scene
from tagwise.corpus.model import Mention, Span

_PART = re.compile(r"[^,()\s](?:[^,()]*[^,()\s])?")
_COMMA = re.compile(r" ?, ?")
_BRACKET = re.compile(r" ?\( ?")
_CLOSE = re.compile(r" ?\)")
_LIST_GOES_ON = re.compile(r" ?,? (?:and|or|en|of|und|oder|et|ou|y|o|&) ")

Style = Callable[[list[Mention], str], list[Mention]]


def outermost(mentions: Sequence[Mention], text: str) -> list[Mention]:
    """Drops each mention that lies inside a longer one."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda m: (m.start, -m.end)):
        if not kept or mention.end > kept[-1].end or _span(mention) == _span(kept[-1]):
            kept.append(mention)
    return kept


def innermost(mentions: Sequence[Mention], text: str) -> list[Mention]:
    """Drops each mention that holds a shorter one."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda m: (-m.start, m.end)):
        if not kept or mention.end < kept[-1].end or _span(mention) == _span(kept[-1]):
            kept.append(mention)
    return kept[::-1]


def wholes(mentions: list[Mention], text: str) -> list[Mention]:
    """Joins the parts of compounds. ØMIN: one mention for a compound, and nothing nested."""
    outer, joined = outermost(mentions, text), []
    i = 0
    while i < len(outer):
        end = _compound_end(outer, i, text)
        joined.append(outer[i]._replace(end=end, text=None) if end else outer[i])
        i += 2 if end else 1
    return joined


def parts(mentions: list[Mention], text: str) -> list[Mention]:
    """Splits compounds. ØMAX: the parts of each compound, and nothing nested."""
    stated = {_span(mention): mention for mention in mentions}
    return [part for whole in outermost(mentions, text) for part in _split(whole, stated, text)]


def wholes_and_parts(mentions: list[Mention], text: str) -> list[Mention]:
    """Marks both compounds and their parts.

    OMAX: each compound and all that it holds, except its first part, which it stands for.
    """
    result = {mention.key: mention for mention in mentions}
    stated = {_span(mention): mention for mention in mentions}
    for whole in wholes(mentions, text):
        first, *others = _split(whole, stated, text)
        if others:
            result.pop(first.key, None)
        result |= {mention.key: mention for mention in (whole, *others)}
    return list(result.values())


def _span(mention: Mention) -> Span:
    return mention.start, mention.end


def _compound_end(outer: list[Mention], i: int, text: str) -> int | None:
    """Returns the end of the compound that mention i forms with the next. A list is no compound."""

    def gap(left: int, pattern: re.Pattern[str]) -> bool:
        pair = outer[left : left + 2] if left >= 0 else []
        return (
            len(pair) == 2
            and pair[0].label == pair[1].label
            and bool(pattern.fullmatch(text, pair[0].end, pair[1].start))
        )

    if gap(i, _BRACKET) and (close := _CLOSE.match(text, outer[i + 1].end)):
        return close.end()
    in_list = gap(i - 1, _COMMA) or gap(i + 1, _COMMA) or gap(i + 1, _LIST_GOES_ON)
    return outer[i + 1].end if gap(i, _COMMA) and not in_list else None


def _split(whole: Mention, stated: Mapping[Span, Mention], text: str) -> list[Mention]:
    """Returns a compound's parts, or else the mention itself.

    The first part keeps the whole's link. A later one takes that of a mention on its span.
    """
    spans = [match.span() for match in _PART.finditer(text, whole.start, whole.end)]
    if len(spans) < 2:
        return [whole]
    first = whole._replace(start=spans[0][0], end=spans[0][1], text=None)
    return [first, *(stated.get(span) or Mention(*span, whole.label) for span in spans[1:])]


def _style(name: str, title: str, description: str, style: Style, order: int) -> Lens:
    def apply(mentions: Sequence[Mention], scene: Scene) -> Sequence[Mention]:
        """Restyles the mentions of the chosen labels (all, if none is chosen) that fit the text."""
        labels = scene.options.get("labels")
        chosen: list[Mention] = []
        others: list[Mention] = []
        for mention in mentions:
            wanted = (not labels or mention.label in labels) and mention.fits(scene.text)
            (chosen if wanted else others).append(mention)
        return style(chosen, scene.text) + others

    return Lens(name, title, description, apply, order, {"labels": []})


WHOLES = _style("0min", "Whole compounds (ØMIN)", "'Burbank, California' is one name.", wholes, 12)
PARTS = _style(
    "0max", "Parts of compounds (ØMAX)", "'Burbank' and 'California' are two names.", parts, 13
)
BOTH = _style(
    "omax",
    "Wholes and parts (OMAX)",
    "'Burbank, California' is a name, and 'California' inside it another.",
    wholes_and_parts,
    14,
)
OUTERMOST = _style(
    "outermost", "Outermost names only", "Drop a name inside a longer one.", outermost, 60
)
INNERMOST = _style(
    "innermost", "Innermost names only", "Drop a name that holds a shorter one.", innermost, 61
)
