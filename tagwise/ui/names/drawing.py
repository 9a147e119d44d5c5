"""A network as SVG whose names and ties are buttons."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from html import escape

from tagwise.corpus.labels import describe, in_order
from tagwise.names import network_picture
from tagwise.names.authority import UNPRINTABLE, Name
from tagwise.names.network import Tie
from tagwise.names.network_picture import FONT, Layout, force_layout
from tagwise.palette import GREY, RED
from tagwise.query.cache import get_or_compute
from tagwise.ui.clickable import sends
from tagwise.wording import counted

WIDE, NARROW, HALF = 920, 370, 420

_SHAPES = {
    "PER": "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z",
    "LOC": "M-.88-.88h1.76v1.76h-1.76z",
    "ORG": "M0-1.15L1.15 0 0 1.15-1.15 0z",
}
_TRIANGLE = "M0-1.1L1.1 .9H-1.1z"
_LOOK = f"""
text {{ font-size: {FONT}px; text-anchor: middle; paint-order: stroke; stroke-width: 3px;
  stroke-linejoin: round; fill: var(--st-text-color, #000);
  stroke: var(--st-background-color, #fff); }}
.tie .line {{ fill: none; stroke: {GREY}; opacity: .75; }}
.tie.own .line {{ stroke: {RED}; stroke-dasharray: 6 4; opacity: .9; }}
.tie .reach {{ fill: none; stroke: none; stroke-width: 10; pointer-events: stroke; }}
.mark {{ stroke-width: 1.5; vector-effect: non-scaling-stroke; }}
.absent .mark {{ fill: var(--st-background-color, #fff); }}
.absent text {{ font-style: italic; }}
"""
STYLE = f"""{_LOOK}
.picture {{ container-type: inline-size; }}
.picture > svg {{ display: block; width: 100%; margin: auto; }}
.picture > svg + svg {{ display: none; }}
@container (width < 640px) {{
  .picture > svg:has(+ svg) {{ display: none; }}
  .picture > svg + svg {{ display: block; }}
}}
.tie:is(:hover, :focus) .line {{ stroke: var(--st-text-color); opacity: 1; }}
.name:is(:hover, :focus) text {{ font-weight: 700; }}
.legend {{ font-size: 13px; margin: 0; text-align: center; }}
.legend span {{ display: inline-block; margin: 0 .6em; }}
.legend svg {{ width: .9em; vertical-align: -.1em; margin-right: .3em; }}
"""


def laid_out(sizes: Mapping[Name, float], ties: Mapping[Tie, int], width: int) -> Layout:
    state = tuple(sizes.items()), tuple(ties.items()), width
    return get_or_compute("force layout", state, partial(force_layout, sizes, ties, width))


@dataclass(frozen=True, slots=True)
class Drawing:
    """One layer's names and ties. A name with no mentions is hollow."""

    title: str
    unit: str
    mentions: Mapping[Name, int]
    radii: Mapping[Name, float]
    ties: Mapping[Tie, int]
    strongest: int
    """The weight of the thickest line."""
    colours: Mapping[str, str]
    dashed: Collection[Tie] = ()
    counts: str = "mention"
    """What the size of a name stands for."""

    def markup(self, *layouts: Layout) -> str:
        """Returns the picture with its legend. A second layout is for narrow screens."""
        numbers = range(len(self.mentions))
        lit = ",".join(f"svg:has(.n{n}:is(:hover,:focus)) .t{n} .line" for n in numbers)
        keys = "".join(
            f'<span><svg viewBox="-1.2 -1.2 2.4 2.4" aria-hidden="true">{self._mark(label, 1)}'
            f"</svg>{escape(describe(label))}</span>"
            for label in in_order(label for label, _ in self.mentions)
        )
        return (
            f"<style>{lit} {{ stroke: var(--st-text-color); opacity: 1; }}</style>"
            f'<p class="legend">{keys if self.counts == "mention" else ""}</p>'
            f'<div class="picture">{"".join(map(self._svg, layouts))}</div>'
        )

    def file(self, layout: Layout) -> str:
        """Returns the picture as a file of its own."""
        style = f"<style>svg {{ font-family: Calibri, Arial, sans-serif; }}{_LOOK}</style>"
        whole = self._svg(layout, f"<title>{escape(self.title)}</title>{style}")
        return re.sub(UNPRINTABLE, " ", re.sub(r"var\([\w-]+, (#\w+)\)", r"\1", whole))

    def _svg(self, layout: Layout, head: str = "") -> str:
        """Draws the ties, weakest first, and then the names. The arrow keys follow that order."""
        numbers = {name: number for number, name in enumerate(self.mentions)}
        ties = "".join(self._tie(tie, layout, numbers) for tie in reversed(list(self.ties)))
        names = "".join(self._name(name, layout, number) for name, number in numbers.items())
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {layout.width} {layout.height}" '
            f'style="max-width:{layout.width}px" role="group" data-place="network" '
            f'aria-label="{escape(self.title)}">{head}{ties}{names}</svg>'
        )

    def _tie(self, tie: Tie, layout: Layout, numbers: Mapping[Name, int]) -> str:
        (x, y), (to_x, to_y), weight = *(layout.places[name] for name in tie), self.ties[tie]
        # A slight bend sets a tie apart from the names that it passes.
        bend = (x + to_x) / 2 + (to_y - y) / 12, (y + to_y) / 2 - (to_x - x) / 12
        path = f'd="M{x:.0f} {y:.0f}Q{bend[0]:.0f} {bend[1]:.0f} {to_x:.0f} {to_y:.0f}"'
        said = f"{tie[0][1]} and {tie[1][1]}: {counted(weight, self.unit)}"
        classes = "tie " + " ".join(f"t{numbers[name]}" for name in tie)
        if tie in self.dashed:
            said += ", only here"
            classes += " own"
        width = 1.3 + 4 * (weight - 1) / max(3, self.strongest - 1)
        return (
            f'<g class="{classes}" {_button(tie, said)}<path class="reach" {path}/>'
            f'<path class="line" {path} stroke-width="{width:.1f}"/></g>'
        )

    def _name(self, name: Name, layout: Layout, number: int) -> str:
        (x, y), count, radius = layout.places[name], self.mentions[name], self.radii[name]
        said = f"{name[1]} ({name[0]}): {counted(count, self.counts)}"
        return (
            f'<g class="name n{number}{"" if count else " absent"}" '
            f'transform="translate({x:.0f} {y:.0f})" {_button([name], said, first=not number)}'
            f'{self._mark(name[0], radius)}<text y="{radius + FONT + 1:.0f}">'
            f"{escape(network_picture.caption(name))}</text></g>"
        )

    def _mark(self, label: str, radius: float) -> str:
        colour, shape = escape(self.colours[label]), _SHAPES.get(label, _TRIANGLE)
        return (
            f'<path class="mark" d="{shape}" transform="scale({radius:.1f})" fill="{colour}" '
            f'stroke="{colour}"/>'
        )


def _button(names: Collection[Name], said: str, *, first: bool = False) -> str:
    """Returns the end of a clickable group's start tag, and its tooltip. Tab stops at `first`."""
    return (
        f'role="button" tabindex="{0 if first else -1}" aria-label="{escape(said)}" '
        f"{sends(names)}><title>{escape(said)}</title>"
    )
