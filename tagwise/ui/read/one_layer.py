"""One layer alone, drawn by displaCy through spacy-streamlit."""

from html import escape
from importlib.util import find_spec

import streamlit as st

from ner_runners.local.problems import INSTALL_RUNTIME, lacks_windows_runtime
from tagwise.compare.document_view import Excerpt
from tagwise.corpus.model import Mention
from tagwise.errors import SetupError
from tagwise.palette import tint
from tagwise.wording import counted

_STYLE = """<style>
.st-key-one-layer > :has([data-testid="stExpander"]) { display: none; }
.st-key-one-layer mark { color: inherit; }
</style>"""
"""The page has its own choice of labels, and the theme its own colour of text."""


def is_available() -> bool:
    return find_spec("spacy_streamlit") is not None


def one_layer(excerpt: Excerpt, layer: str) -> None:
    """Shows one layer. displaCy repeats overlapping text and escapes no label: we see to both."""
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
        st.html(_STYLE)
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
