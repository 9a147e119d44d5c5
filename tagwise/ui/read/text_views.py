"""The ways to look at a text with its names, and the controls that choose between them."""

from collections.abc import Mapping

import streamlit as st

from tagwise.compare.colouring import SCHEMES, pooled
from tagwise.compare.document_view import Excerpt
from tagwise.palette import layer_colours
from tagwise.query.short_names import short_names
from tagwise.store.settings import Saved, Setting
from tagwise.ui.clickable import clickable
from tagwise.ui.read import one_layer, text_markup
from tagwise.ui.read.document_picker import point_at
from tagwise.ui.remembered import remembered

_VIEWS = {
    "agreement": "Together",
    "parallel": "Side by side",
    "columns": "In columns",
    "one": "One layer",
}
_POOLED = {"type": "Label (type)", "level": "Agreement (FULL to LOW)"}


def choose_view(excerpt: Excerpt) -> tuple[str, str]:
    """Draws the controls. Returns the view, with its colour scheme or its one layer."""
    study, view = excerpt.study, "agreement"
    if not excerpt.layers:
        return view, "type"
    views = [name for name in _VIEWS if name != "one" or one_layer.is_available()]
    view = st.segmented_control(
        "View",
        views,
        format_func=_VIEWS.__getitem__,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **remembered(study, Saved.read_view, views),
    )
    if view == "one":
        return view, _select(excerpt, "Layer", Saved.read_layer, {n: n for n in excerpt.layers})
    if view == "agreement" and len(excerpt.systems) < 2:
        return view, "type"
    schemes = {name: s.title for name, s in SCHEMES.items() if excerpt.gold or not s.needs_gold}
    titles = {n: f"Colour: {t}" for n, t in (_POOLED if view == "agreement" else schemes).items()}
    return view, _select(excerpt, "Colours", Saved.read_colours, titles)


def show_text(excerpt: Excerpt, view: str, option: str, *, leave_room: bool) -> None:
    """Shows the text as `choose_view` says. A click on a name puts its position in the address."""
    if view == "one":
        one_layer.one_layer(excerpt, option)
        return
    if view == "agreement":
        markup = text_markup.together(excerpt, pooled(excerpt, by_level=option == "level"))
    else:
        colours, short = layer_colours(excerpt.study.layers()), short_names(excerpt.study)
        titles = {name: (short[name], colours[name]) for name in excerpt.layers}
        draw = text_markup.in_parallel if view == "parallel" else text_markup.in_columns
        markup = draw(excerpt, SCHEMES[option].colour(excerpt), titles)
    style = text_markup.STYLE + (text_markup.LEAVE_ROOM if leave_room else "")
    if (clicked := clickable(markup, style, "text")) is not None:
        point_at(clicked)
        st.rerun()


def _select(excerpt: Excerpt, label: str, setting: Setting[str], titles: Mapping[str, str]) -> str:
    chosen: str = st.selectbox(
        label,
        list(titles),
        format_func=titles.__getitem__,
        width=270,
        label_visibility="collapsed",
        **remembered(excerpt.study, setting, titles),
    )
    return chosen
