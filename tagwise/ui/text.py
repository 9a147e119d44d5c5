"""Puts the user's text on a page as it was typed."""

import re
from html import escape

import streamlit as st

from tagwise.ui.glossary import explain

_PUNCTUATION = re.compile(r"(?!(?<=[^\W_])-[^\W_])[!-/:-@\[-`{-~]")
"""Punctuation, except a hyphen in a word: that is harmless, and screen readers say backslashes."""
_SHORTHAND = re.compile(
    r":(?=[\w+/-]+[:\[])|(?<=[-<>~])(?=[->=])|(?<=www)(?=\.)|(?<=:)(?=//)|@(?=\w+\.)"
)


def plain(text: object) -> str:
    """Escapes text that Streamlit reads as Markdown: labels, captions, messages, options.

    Emoji codes, arrows and links are made after escapes are read, so a word joiner breaks them up.
    """
    joined = _SHORTHAND.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def plain_in_chart(text: object) -> str:
    """Escapes text that Plotly reads as HTML: tick labels, legends, hover text."""
    return escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def sentence(text: str) -> None:
    """Shows a paragraph that may hold the user's text, and explains its new technical words."""
    st.markdown(plain(text), help=explain(text))


def caption(text: str) -> None:
    """Shows a `sentence` in small print."""
    st.caption(plain(text), help=explain(text))
