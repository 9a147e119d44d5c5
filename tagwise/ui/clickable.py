"""Our own markup on a page, in which a click on a button comes back to Python."""

import json
from html import escape
from typing import Any

import streamlit as st

from tagwise.palette import tint

_SCRIPT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("#root");
  if (root.drawn !== data) {
    const old = root.querySelector("[data-place]");
    const [place, top] = [old?.dataset.place, old?.scrollTop];
    root.innerHTML = root.drawn = data;
    const here = root.querySelector(".here");
    const sheet = here?.closest("[role=region]");
    const same = root.querySelector("[data-place]");
    if (same && same.dataset.place === place) {
      same.scrollTop = top; // More names have arrived in the text that is being read.
    } else if (sheet) {
      const below = here.getBoundingClientRect().top - sheet.getBoundingClientRect().top;
      sheet.scrollTop += below - sheet.clientHeight / 3;
      here.focus({ preventScroll: true });
    }
  }
  // A text has too many names to pass with Tab, so the arrow keys go through them.
  root.onkeydown = (event) => {
    if (event.target.matches("[role=button]") && ["Enter", " "].includes(event.key)) {
      event.preventDefault(); // A drawing has no real buttons.
      return root.onclick(event);
    }
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const sheet = event.target.closest("[data-place]");
    if (!step || !sheet || event.altKey || event.metaKey) return;
    const stops = [...sheet.querySelectorAll("button, [role=button], .here")];
    stops[stops.indexOf(event.target) + step]?.focus();
    event.preventDefault();
  };
  root.onclick = (event) => {
    const target = event.target.closest("[data-value]");
    if (target) setTriggerValue("clicked", target.dataset.value);
  };
}
"""
_STYLE = """
#root { color: var(--st-text-color); font-family: var(--st-font); }
button { all: unset; box-sizing: border-box; }
[data-value] { cursor: pointer; }
:focus-visible { outline: 2px solid var(--st-text-color); outline-offset: 1px; }
"""


def clickable(markup: str, style: str, key: str) -> Any:
    """Shows `markup`, in which all user text must be escaped. Returns what was just clicked."""
    component = st.components.v2.component(
        "tagwise_clickable", html='<div id="root"></div>', css=_STYLE, js=_SCRIPT
    )
    data = f"<style>{style}</style>{markup}"
    clicked = component(data=data, key=key, on_clicked_change=lambda: None).get("clicked")
    return None if clicked is None else json.loads(clicked)


def sends(value: object) -> str:
    """The attribute that makes an element send this value when it is clicked."""
    return f'data-value="{escape(json.dumps(value))}"'


def paint(colour: str) -> str:
    """Returns the CSS variables from which a marked name takes its line and its background."""
    return f"--colour:{colour};--tint:{tint(colour, 0.3)}"
