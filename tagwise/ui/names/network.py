"""One layer's network, or two on the same positions."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tagwise.names import tagger_differences as differences
from tagwise.names.authority import Name
from tagwise.names.index import NameIndex
from tagwise.names.network import UNITS, Network, Tie
from tagwise.names.network_picture import Layout, drawn_ties, radii, top_names
from tagwise.query.choices import Choices, filled_layers
from tagwise.query.short_names import short_names
from tagwise.query.study_labels import study_labels
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.clickable import clickable
from tagwise.ui.downloads import file_download, table_download
from tagwise.ui.figures import show_table
from tagwise.ui.menu import link
from tagwise.ui.names.drawing import HALF, NARROW, STYLE, WIDE, Drawing, laid_out
from tagwise.ui.names.passages import open_ties
from tagwise.ui.progress import counting
from tagwise.ui.remembered import remembered, remembered_beside
from tagwise.ui.text import caption, plain, sentence
from tagwise.wording import counted

_NAMES, _COMPARED = 36, 24
_HOW = (
    "Click a name or a tie to read its sentences, or go there with Tab and the arrow keys and "
    "press Enter."
)


def network_panel(index: NameIndex, place: DeltaGenerator) -> None:
    """Shows the network of an index that has entries. Its option goes in `place`."""
    with counting(index.study), place:
        network = Network(index, _unit(index.study))
        names = top_names([network], _NAMES, of_each_label=True)
    sentence(differences.network_sentence({index.layer: network}, names))
    ties, sizes = drawn_ties(network.ties(names), 2 * len(names)), radii(network.mentions(names))
    layouts = [laid_out(sizes, ties, width) for width in (WIDE, NARROW)]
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
    layout = laid_out(radii(commonest), drawn, HALF)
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
    if clicked := clickable(drawing.markup(*layouts), STYLE, key):
        name, *others = map(tuple, clicked)
        open_ties(index, name, network.unit, *others)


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
