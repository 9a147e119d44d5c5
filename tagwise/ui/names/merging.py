"""Who is who: one suggested group at a time, to merge, thin out or refuse."""

from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tagwise.corpus.labels import describe, in_order
from tagwise.names.decisions import refuse_group, settle_group
from tagwise.names.index import NameIndex
from tagwise.names.suggestions import ON_THE_PAGE, Group, suggestions, suggestions_table
from tagwise.palette import YELLOW, tint
from tagwise.ui.downloads import table_download
from tagwise.ui.menu import link
from tagwise.ui.names.last_decision import last_decision
from tagwise.ui.names.passages import in_context
from tagwise.ui.presses import once
from tagwise.ui.progress import counting
from tagwise.ui.text import caption, plain, sentence
from tagwise.wording import counted, shortened

_SKIPPED = "groups skipped"
_KEYS_AFTER_A_TICK = """<script>
if (!window.keysAfterATick) {
  window.keysAfterATick = true;
  window.addEventListener("keydown", (event) => {
    const plain = /^[mnsz]$/i.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
    if (!plain || !event.target.matches(".st-key-group input")) return;
    event.stopImmediatePropagation();
    document.querySelector(`.st-key-key-${event.key.toLowerCase()} button`)?.click();
  }, true);
  window.addEventListener("click", (event) => {
    const chose = event.target.closest("[role=option]") && document.querySelector(".st-key-group");
    if (chose) setTimeout(() => document.activeElement.blur(), 100);
  }, true);
}
</script>"""
"""Streamlit's shortcuts rest while a tick box or a list has the focus."""
_STYLE = f"""<style>
.st-key-group mark {{ background: {tint(YELLOW, 0.35)}; color: inherit; }}
.st-key-group .line {{ font-size: 13px; line-height: 1.35; margin: 0; overflow-wrap: anywhere; }}
.st-key-group > div {{ border-top: 1px solid rgba(128,128,128,.25); padding: 2px 0; }}
</style>"""


def merging_panel(index: NameIndex, left: DeltaGenerator, right: DeltaGenerator) -> None:
    """Shows the most useful group that was not skipped. The two places get what narrows them."""
    labels = in_order(index.entries["label"].unique())
    label = left.selectbox(
        "Kind of name", [None, *labels], format_func=lambda x: describe(x) if x else "Any"
    )
    search = right.text_input("Only groups with this name", placeholder="Any part of it")
    with counting(index.study, "Comparing the spellings"):
        groups = suggestions(index, ON_THE_PAGE, label, search)
    skipped = st.session_state.setdefault(_SKIPPED, set())
    waiting = [group for group in groups if group.rows[0].entry.key not in skipped]
    if waiting:
        _group(index, waiting[0], len(groups))
    else:
        st.info(
            "No group is left to suggest. To merge or split names yourself, open one in the index."
        )
        last_decision(index.study)
        if groups:
            st.button("Show the skipped ones again", on_click=skipped.clear)
        link("index", "Open the index")
    make = partial(suggestions_table, index)
    table_download(make, "suggested-groups", index.choices.lenses, layer=index.layer)


def _group(index: NameIndex, group: Group, left: int) -> None:
    names = [row.entry.name for row in group.rows]
    key = ascii([group.label, names])
    more = f"{left:,} or more groups" if left == ON_THE_PAGE else counted(left, "group")
    sentence(
        f"Are these one name ({group.label})? Untick what does not belong. This is the most useful "
        f"of {more} in {index.layer}, {index.scope}."
    )
    above = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    ticked = [name for name, kept in zip(names, _rows(index, group, key), strict=True) if kept]
    with above:
        heading_key = f"heading {key} {ticked!a}"
        st.container(key="key-m", width="content").button(
            f"Merge these {len(ticked)}" if len(ticked) > 1 else "Merge",
            key=f"merge {key}",
            type="primary",
            shortcut="M",
            disabled=len(ticked) < 2,
            on_click=once("settle a group", partial(_merge, index, group, key, heading_key)),
        )
        st.caption("listed as", width="content")
        st.selectbox(
            "Listed as",
            ticked,
            key=heading_key,
            accept_new_options=True,
            label_visibility="collapsed",
            width=240,
        )
        entries = [row.entry.key for row in group.rows]
        refuse = once("settle a group", partial(refuse_group, index, entries))
        st.container(key="key-n", width="content").button(
            "All differ", key=f"refuse {key}", shortcut="N", on_click=refuse
        )
        skip = partial(st.session_state[_SKIPPED].add, entries[0])
        st.container(key="key-s", width="content").button(
            "Skip", key=f"skip {key}", shortcut="S", type="tertiary", on_click=skip
        )
        with st.container(width="stretch"):
            last_decision(index.study)
    caption("Merging changes no score. What you untick is not offered again.")
    st.html(_KEYS_AFTER_A_TICK, unsafe_allow_javascript=True)


def _rows(index: NameIndex, group: Group, key: str) -> list[bool]:
    lines, kept = index.first_lines([row.entry.entry for row in group.rows]), []
    st.html(_STYLE)
    with st.container(key="group", gap=None):
        for number, (entry, reason, _) in enumerate(group.rows):
            name, context = st.columns([2, 5], vertical_alignment="center", gap="xsmall")
            title = f"**{plain(shortened(entry.name, 60))}** ({entry.mentions:,})"
            kept.append(name.checkbox(title, value=True, key=f"row {number} {key}", wrap=True))
            context.html(
                f'<p class="line"><i>{escape(reason)}:</i> {in_context(lines[entry.entry])}</p>'
            )
    return kept


def _merge(index: NameIndex, group: Group, key: str, heading_key: str) -> None:
    """The ticks are read now, since the key may have come before the page showed the last one."""
    names = [row.entry.key for row in group.rows]
    same = [name for n, name in enumerate(names) if st.session_state.get(f"row {n} {key}", True)]
    others = [name for name in names if name not in same]
    heading = st.session_state.get(heading_key) or ""
    if len(same) > 1:
        settle_group(index, same, others, "" if (group.label, heading) in others else heading)
