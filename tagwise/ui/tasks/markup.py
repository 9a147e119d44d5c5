"""Texts side by side with their marks, as HTML in which all that came from a user is escaped."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape
from itertools import pairwise

from scoring.tasks import MISSED, RIGHT, SURPLUS, WRONG_ENTITY
from tagwise.palette import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, YELLOW
from tagwise.tasks.base import Highlight, Panel
from tagwise.ui.clickable import paint
from tagwise.wording import shortened

PART = 12_000
"""Characters of a panel that are shown at once."""

_OUTCOMES = {
    RIGHT: (BLUE, "✓"),
    WRONG_ENTITY: (PINK, "≠"),
    SURPLUS: (RED, "+"),
    MISSED: (ORANGE, "−"),
}
_GROUPS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, "#8e6bbf", "#a0764b")
_STYLE = """<style>
.task-panels { display: grid; gap: 12px; }
.task-panels section { border: 1px solid #8886; border-radius: 8px; min-width: 0; }
.task-panels .heading { font-weight: 600; padding: 5px 12px; border-bottom: 1px solid #8886;
  overflow-wrap: anywhere; }
.task-panels .flow { white-space: pre-wrap; overflow-wrap: anywhere; line-height: 1.9;
  max-height: 400px; overflow: auto; padding: 6px 12px; }
.task-marked mark { color: inherit; background: var(--tint); padding: 1px 0;
  border-bottom: 2px solid var(--colour); }
.task-marked .tag { color: inherit; background: var(--tint); border: 1px solid var(--colour);
  border-radius: 3px; font-size: 11px; font-weight: 600; line-height: 15px; padding: 0 4px;
  margin: 0 2px; display: inline-block; white-space: nowrap; vertical-align: 1px; }
.task-marked .legend { margin-bottom: 6px; }
.task-marked .legend .tag { font-size: 13px; line-height: 20px; font-weight: 400; }
</style>"""


def parts_of(panels: Sequence[Panel]) -> int:
    return max(1, -(-max(len(panel.text) for panel in panels) // PART))


def side_by_side(
    rows: Sequence[Sequence[Panel]], scheme: str, words: Mapping[str, str], part: int = 0
) -> str:
    """Returns marked texts beside each other, as HTML.

    `scheme` is the field of a mark that decides its colour: outcome, entity or label.

    `words` names the outcomes. Each panel shows the same share of its own text.
    """
    panels = [panel for row in rows for panel in row]
    parts = parts_of(panels)
    spans = [tuple(_cut(p.text, n / parts) for n in (part, part + 1)) for p in panels]
    shown = [
        [
            mark._replace(start=max(mark.start, start), end=min(mark.end, end))
            for mark in sorted(panel.marks, key=lambda mark: (mark.start, -mark.end))
            if 0 <= mark.start < mark.end and mark.start < end and mark.end > start
        ]
        for panel, (start, end) in zip(panels, spans, strict=True)
    ]
    groups = dict.fromkeys(getattr(mark, scheme) for marks in shown for mark in marks)
    painter = _Painter(scheme, {group: number for number, group in enumerate(groups)}, words)
    sections = "".join(
        f'<section><div class="heading">{escape(panel.layer)}</div>'
        f'<div class="flow" dir="auto" tabindex="0" role="region" '
        f'aria-label="{escape(panel.layer)}">{painter.flow(panel.text, start, end, marks)}</div>'
        "</section>"
        for panel, (start, end), marks in zip(panels, spans, shown, strict=True)
    )
    grid = f"grid-template-columns:repeat({len(rows[0])},1fr)"
    return (
        f'{_STYLE}<div class="task-marked">{painter.legend()}'
        f'<div class="task-panels" style="{grid}">{sections}</div></div>'
    )


def _cut(text: str, share: float) -> int:
    """The start of the word at that share of the text."""
    at = round(len(text) * share)
    return at if at in (0, len(text)) else text.rfind(" ", max(0, at - 40), at) + 1 or at


class _Painter:
    def __init__(self, scheme: str, groups: Mapping[str, int], words: Mapping[str, str]) -> None:
        self._scheme, self._groups, self._words = scheme, groups, words

    def legend(self) -> str:
        keys = [
            f'<span class="tag" style="{paint(colour if self._scheme == "outcome" else GREY)}">'
            f"{sign} {escape(self._words[outcome])}</span>"
            for outcome, (colour, sign) in _OUTCOMES.items()
            if outcome in self._words
        ]
        return f'<div class="legend">{"".join(keys)}</div>' if keys else ""

    def flow(self, text: str, start: int, end: int, marks: Sequence[Highlight]) -> str:
        """The innermost mark over a stretch colours it, and each mark ends in its caption."""
        starting = defaultdict(list)
        for mark in marks:
            starting[mark.start].append(mark)
        pieces, over = [], list[Highlight]()
        for left, right in pairwise(sorted({start, end, *starting, *(m.end for m in marks)})):
            over = [mark for mark in over if mark.end > left] + starting[left]
            piece = escape(text[left:right])
            if over:
                piece = f'<mark style="{self._style(over[-1])}">{piece}</mark>'
            pieces += [piece, *(self._caption(mark) for mark in over if mark.end == right)]
        return "".join(pieces) if text.strip() else "<i>No text.</i>"

    def _style(self, mark: Highlight) -> str:
        if self._scheme == "outcome":
            return paint(_OUTCOMES.get(mark.outcome or "", (GREY,))[0])
        group = getattr(mark, self._scheme)
        return paint(_GROUPS[self._groups[group] % len(_GROUPS)] if group else GREY)

    def _caption(self, mark: Highlight) -> str:
        """Returns the tag that says in words what the colour says. A cluster shares a number."""
        outcome = mark.outcome if mark.outcome in self._words else None
        said = [_OUTCOMES[outcome][1] if outcome else ""]
        if self._scheme == "entity" and mark.clustered:
            said.append(f"#{self._groups[mark.entity] + 1}")
        said.append(shortened(mark.label if self._scheme == "label" else mark.note, 32))
        caption = escape(" ".join(filter(None, said)))
        title = escape(": ".join(filter(None, [self._words.get(outcome or ""), mark.note])))
        shared = f'class="tag" style="{self._style(mark)}" title="{title}"'
        if mark.address:
            link = f'href="{escape(mark.address)}" target="_blank" rel="noopener noreferrer"'
            return f"<a {shared} {link}>{caption or '?'}</a>"
        return f"<span {shared}>{caption}</span>" if caption else ""
