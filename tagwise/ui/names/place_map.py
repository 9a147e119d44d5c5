"""The map of an index's places, from which a click leads to the passages."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tagwise.assets import map_script, map_style
from tagwise.corpus.dates import years_title
from tagwise.names.index import NameIndex
from tagwise.names.places import located, map_sentence, map_view, places_left_out
from tagwise.query.dates import years
from tagwise.query.selection import Selection
from tagwise.store.study import Study
from tagwise.ui.menu import link
from tagwise.ui.names.index import index_downloads
from tagwise.ui.names.passages import open_entity
from tagwise.ui.names.tables import table_upload
from tagwise.ui.remembered import bound
from tagwise.ui.text import caption, sentence
from tagwise.wording import listed, shortened

_MOST_PERIODS = 40
_LEFT_OUT_NAMED = 8
_TILES = {
    "url": "https://tile.openstreetmap.org/{z}/{x}/{y}.png",
    "attribution": '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a>',
    "referrerPolicy": "origin",  # The service wants one, and the rest of our address is private.
}
_COMPONENT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const element = parentElement.querySelector(".place-map");
  element.send = setTriggerValue;
  element.fill ??= placeMap(element, (place) => element.send("opened", place.entry));
  element.fill(data);
}
"""

_Years = tuple[int | None, int | None]


def map_panel(index: NameIndex, left: DeltaGenerator, right: DeltaGenerator) -> None:
    """Shows the map. Its years and its background are chosen in the two places."""
    whole = index.again(index.study.whole)
    sentence(map_sentence(index))
    if has_map := bool(located(whole)):
        _period_choice(index.study.whole, left)
        with_tiles = right.checkbox(
            "Today's map from OpenStreetMap",
            help="Your browser fetches it from openstreetmap.org, which sees where you look.",
        )
        _draw(map_view(index, whole) | {"tiles": _TILES if with_tiles else None})
        caption(f"A larger circle has more mentions. Click one to read them. {_left_out(index)}")
    with st.expander("Give places coordinates", expanded=not has_map, key="give coordinates"):
        table_upload(index)
        link("identify", "Or look them up, in your gazetteers or online")
    index_downloads(index)


def _draw(view: dict[str, object]) -> None:
    component = st.components.v2.component(
        "tagwise_map",
        html='<div class="place-map" role="region" aria-label="Map of the places"></div>',
        css=map_style(),
        js=map_script() + _COMPONENT,
    )
    if opened := component(data=view, key="place-map", on_opened_change=lambda: None).get("opened"):
        open_entity(tuple(opened))


def _period_choice(study: Study, place: DeltaGenerator) -> None:
    """It sets the years of the one selection, so that every page and file follows."""
    dated, selection = years(study).dropna(), Selection.saved(study)
    if dated.empty:
        return
    step = 10 if (dated // 10).nunique() <= _MOST_PERIODS else 100
    periods: dict[str, _Years] = {"All": (None, None)}
    for first in sorted(map(int, (dated // step * step).unique())):
        periods[years_title(first or 1, first + step - 1)] = first or 1, first + step - 1
    now = selection.first_year, selection.last_year
    chosen = next((title for title, own in periods.items() if own == now), None)
    if chosen is None:
        periods[chosen := Selection(*now).words()] = now

    def select(title: str) -> None:
        replace(selection, first_year=periods[title][0], last_year=periods[title][1]).save(study)

    place.selectbox("Years", periods, **bound(study, "map years", chosen, select))


def _left_out(index: NameIndex) -> str:
    places = places_left_out(index).head(_LEFT_OUT_NAMED)
    names = [f"{shortened(name, 30)} ({n:,})" for name, n in places.rows()]
    return f"The most mentioned that are left out: {listed(names)}." if names else ""
