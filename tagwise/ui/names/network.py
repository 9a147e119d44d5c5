"""One layer's network, or two on the same positions, as SVG whose names and ties are buttons."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tagwise.corpus.labels import describe, in_order
from tagwise.names import network_picture
from tagwise.names import tagger_differences as differences
from tagwise.names.authority import UNPRINTABLE, Name
from tagwise.names.index import NameIndex
from tagwise.names.network import UNITS, Network, Tie
from tagwise.names.network_picture import FONT, Layout, drawn_ties, force_layout, radii, top_names
from tagwise.palette import GREY, RED
from tagwise.query.cache import get_or_compute
from tagwise.query.choices import Choices, filled_layers
from tagwise.query.short_names import short_names
from tagwise.query.study_labels import study_labels
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.downloads import file_download, table_download
from tagwise.ui.figures import show_table
from tagwise.ui.menu import link
from tagwise.ui.names.index import open_entry
from tagwise.ui.progress import counting
from tagwise.ui.remembered import remembered, remembered_beside
from tagwise.ui.text import caption, plain, sentence
from tagwise.wording import counted

_NAMES, _COMPARED = 36, 24
_WIDE, _NARROW, _HALF = 920, 370, 420
_HOW = (
    "Click a name or a tie to read its sentences, or go there with Tab and the arrow keys and "
    "press Enter."
)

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
_STYLE = f"""{_LOOK}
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


def network_panel(index: NameIndex, place: DeltaGenerator) -> None:
    """Shows the network of an index that has entries. Its option goes in `place`."""
    with counting(index.study), place:
        network = Network(index, _unit(index.study))
        names = top_names([network], _NAMES, of_each_label=True)
    sentence(differences.network_sentence({index.layer: network}, names))
    ties, sizes = drawn_ties(network.ties(names), 2 * len(names)), radii(network.mentions(names))
    layouts = [_layout(sizes, ties, width) for width in (_WIDE, _NARROW)]
    _picture(network, "network", sizes, ties, max(ties.values(), default=1), layouts)
    caption(f"{_drawn([network], names)} {_HOW}")
    lenses, layer = index.choices.lenses, index.layer
    file_download(network.gexf, "network", ".gexf", layer=layer, title="Whole network for Gephi")
    table_download(network.node_table, "all-names", lenses, layer=layer)
    table_download(network.edge_table, "all-ties", lenses, layer=layer)


def two_taggers_panel(study: Study, choices: Choices, usual: str) -> None:
    """Shows the networks of two layers, in the documents that both cover."""
    layers = list(filled_layers(study))
    if len(layers) < 2:
        st.info("This shows whether your network depends on the tagger, and so needs two.")
        link("taggers", "Run another tagger")
        return
    *places, last = st.columns(3)
    pair: list[str] = []
    for place, side in zip(places, ("left", "right"), strict=True):
        offered = [name for name in layers if name not in pair]
        default = next(name for name in (usual, *choices.systems, *layers) if name in offered)
        saved = remembered_beside(study, Saved.network_of.of(side), usual, default, offered)
        pair.append(place.selectbox(f"On the {side}", offered, **saved))
    with last:
        unit, short = _unit(study), short_names(study)
    networks = {short[name]: Network(NameIndex(study, choices, name, pair), unit) for name in pair}
    with counting(study):
        names = top_names(list(networks.values()), _COMPARED, of_each_label=True)
    if not names:
        scope = networks[short[pair[0]]].index.scope
        st.info(plain(f"These two have no names with the chosen labels {scope}."))
        return
    sentence(differences.network_sentence(networks, names))
    _side_by_side(networks, names)
    st.subheader("Which names come out on top?", anchor=False)
    sentence(differences.names_sentence(networks, _COMPARED))
    table = differences.names_table(networks, _COMPARED).reset_index(allow_duplicates=True)
    show_table(table, "top-names", choices.lenses, height=min(320, 36 * len(table) + 38))
    with st.expander("The ties on which they differ most"):
        table = differences.ties_table(networks, names).reset_index(allow_duplicates=True)
        show_table(table, "differing-ties", choices.lenses, height=280)


def _side_by_side(networks: Mapping[str, Network], names: list[Name]) -> None:
    """A tie that is drawn for one is drawn for the other too, if it has it."""
    both = list(networks.values())
    ties = [network.ties(names) for network in both]
    mentions = [network.mentions(names) for network in both]
    larger = {tie: max(weights.get(tie, 0) for weights in ties) for tie in ties[0] | ties[1]}
    drawn = drawn_ties(larger, 2 * len(names))
    commonest = {name: max(counts[name] for counts in mentions) for name in names}
    layout = _layout(radii(commonest), drawn, _HALF)
    for side, (column, title) in enumerate(zip(st.columns(2), networks, strict=True)):
        shown = {tie: ties[side][tie] for tie in drawn if tie in ties[side]}
        sizes = radii(mentions[side], max(commonest.values()))
        with column.container(border=True, gap="xsmall"):
            st.markdown(f"**{plain(title)}**", text_alignment="center")
            strongest, only = max(drawn.values(), default=1), shown.keys() - ties[1 - side].keys()
            _picture(both[side], f"network-{side}", sizes, shown, strongest, [layout], only)
    caption(
        f"The other lacks the dashed ties, and a hollow name was not found. {_drawn(both, names)} "
        f"{_HOW}"
    )


def _picture(
    network: Network,
    key: str,
    sizes: Mapping[Name, float],
    ties: Mapping[Tie, int],
    strongest: int,
    layouts: Sequence[Layout],
    dashed: Collection[Tie] = (),
) -> None:
    index, labels = network.index, study_labels(network.index.study)
    drawing = Drawing(
        f"The network of {index.layer}, {index.scope}",
        network.unit,
        network.mentions(list(sizes)),
        sizes,
        ties,
        strongest,
        {label: labels.colour(label) for label, _ in sizes},
        dashed,
    )
    make = partial(drawing.file, layouts[0])
    file_download(make, "network", ".svg", layer=index.layer, title="This picture, as SVG")
    if clicked := clickable(drawing.markup(*layouts), _STYLE, key):
        name, *others = map(tuple, clicked)
        open_entry(index, name, network.unit, *others)


def _layout(sizes: Mapping[Name, float], ties: Mapping[Tie, int], width: int) -> Layout:
    state = tuple(sizes.items()), tuple(ties.items()), width
    return get_or_compute("force layout", state, partial(force_layout, sizes, ties, width))


def _drawn(networks: Sequence[Network], names: list[Name]) -> str:
    """Returns the caption that says which of the networks' names are drawn, and how."""
    which = f"{counted(len(names), 'name')}, the most mentioned of each kind but for lone initials"
    if all(sum(map(bool, n.mentions(names).values())) == len(n.nodes) for n in networks):
        which = "All names"
    return (
        f"{which}, with their strongest ties. Larger marks have more mentions, and thicker ties "
        f"more {networks[0].unit}s in common."
    )


def _unit(study: Study) -> str:
    saved = remembered(study, Saved.tie_unit, UNITS)
    return str(st.selectbox("Tie names that stand in one", list(UNITS), **saved))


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
            f'<p class="legend">{keys}</p>'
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
        said = f"{name[1]} ({name[0]}): {counted(count, 'mention')}"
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
