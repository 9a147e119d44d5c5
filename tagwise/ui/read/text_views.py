"""The ways to look at a text with its names, and the controls that choose between them."""

from collections.abc import Mapping
from html import escape
from importlib.util import find_spec

import streamlit as st

from ner_runners.local.problems import INSTALL_RUNTIME, lacks_windows_runtime
from tagwise.compare.colouring import SCHEMES, pooled
from tagwise.compare.document_view import Excerpt
from tagwise.corpus.model import Mention
from tagwise.errors import SetupError
from tagwise.palette import layer_colours, tint
from tagwise.query.short_names import short_names
from tagwise.store.settings import Saved, Setting
from tagwise.ui.clickable import clickable
from tagwise.ui.read import text_markup
from tagwise.ui.read.document_picker import point_at
from tagwise.ui.remembered import remembered
from tagwise.wording import counted

_VIEWS = {
    "agreement": "Together",
    "parallel": "Side by side",
    "columns": "In columns",
    "one": "One layer",
}
_POOLED = {"type": "Label (type)", "level": "Agreement (FULL to LOW)"}

_ONE_LAYER_STYLE = """<style>
.st-key-one-layer > :has([data-testid="stExpander"]) { display: none; }
.st-key-one-layer mark { color: inherit; }
</style>"""
"""The page has its own choice of labels, and the theme its own colour of text."""


def choose_view(excerpt: Excerpt) -> tuple[str, str]:
    """Draws the controls. Returns the view, with its colour scheme or its one layer."""
    study, view = excerpt.study, "agreement"
    if not excerpt.layers:
        return view, "type"
    views = [name for name in _VIEWS if name != "one" or find_spec("spacy_streamlit")]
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
        _one_layer(excerpt, option)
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


def _one_layer(excerpt: Excerpt, layer: str) -> None:
    """Shows one layer with displaCy, which cannot draw overlaps and does not escape labels."""
    with st.spinner("Loading the viewer. This takes a few seconds, once."):
        try:
            from spacy_streamlit import visualize_ner
        except (ImportError, OSError) as error:
            if not lacks_windows_runtime(error):
                raise
            raise SetupError("This view needs the Visual C++ runtime.", INSTALL_RUNTIME) from error

    mentions = [m for m in excerpt.shown(excerpt.layers[layer].mentions) if m.fits(excerpt.text)]
    apart: list[Mention] = []
    for mention in sorted(mentions, key=lambda m: (m.start, -m.end)):
        if not apart or mention.start >= apart[-1].end:
            apart.append(mention)
    entities = [
        {
            "start": max(mention.start, excerpt.start) - excerpt.start,
            "end": min(mention.end, excerpt.end) - excerpt.start,
            "label": escape(mention.label),
        }
        for mention in apart
    ]
    colours = {escape(m.label).upper(): tint(excerpt.labels.colour(m.label), 0.35) for m in apart}
    labels = [escape(label) for label in excerpt.choices.labels]
    # After a carriage return, Streamlit would read the rest as Markdown.
    text = excerpt.text[excerpt.start : excerpt.end].replace("\r", " ")
    with st.container(key="one-layer"):
        st.html(_ONE_LAYER_STYLE)
        visualize_ner(
            [{"text": text, "ents": entities}],
            labels=labels,
            manual=True,
            show_table=False,
            title="",
            displacy_options={"colors": colours},
            key=f"displacy {labels}",
        )
    if hidden := len(mentions) - len(apart):
        st.caption(f"Not shown, because of overlap: {counted(hidden, 'name')}. See Side by side.")
