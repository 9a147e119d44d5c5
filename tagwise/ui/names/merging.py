"""Who is who: one suggested group at a time, to merge, thin out or refuse."""

from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tagwise.corpus.labels import describe, in_order
from tagwise.names.decisions import Undo, settle_group
from tagwise.names.index import NameIndex
from tagwise.names.suggestions import ON_THE_PAGE, Group, suggestions, suggestions_table
from tagwise.palette import YELLOW, tint
from tagwise.ui.downloads import table_download
from tagwise.ui.menu import link
from tagwise.ui.names.passages import in_context
from tagwise.ui.presses import once
from tagwise.ui.progress import counting
from tagwise.ui.text import caption, plain, sentence
from tagwise.wording import counted, shortened

_SKIPPED, _DONE = "groups skipped", "groups settled"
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
        with st.container(horizontal=True):
            _undo_button(index)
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
        settle = partial(_settle, index, group, key, heading_key)
        st.button(
            f"Merge these {len(ticked)}" if len(ticked) > 1 else "Merge",
            key=f"merge {key}",
            type="primary",
            shortcut="M",
            disabled=len(ticked) < 2,
            on_click=once("settle a group", settle),
        )
        st.caption("listed as", width="content")
        st.selectbox(
            "Listed as",
            ticked,
            key=heading_key,
            accept_new_options=True,
            label_visibility="collapsed",
            width=260,
        )
        refuse = once("settle a group", partial(settle, merging=False))
        st.button("All differ", key=f"refuse {key}", shortcut="N", on_click=refuse)
        skip = partial(st.session_state[_SKIPPED].add, group.rows[0].entry.key)
        st.button("Skip", key=f"skip {key}", shortcut="S", type="tertiary", on_click=skip)
        _undo_button(index)
    last = [said for said, _ in _settled(index)[-1:]]
    caption(" ".join([*last, "Merging changes no score. What you untick is not offered again."]))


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


def _settle(
    index: NameIndex, group: Group, key: str, heading_key: str, *, merging: bool = True
) -> None:
    """The ticks are read now, since the key may have come before the page showed the last one."""
    names = [row.entry.key for row in group.rows]
    same = [name for n, name in enumerate(names) if st.session_state.get(f"row {n} {key}", True)]
    if merging and len(same) < 2:
        return
    same = same if merging else names[:1]
    heading = st.session_state.get(heading_key) if merging else None
    if not heading or ((group.label, heading) in names and (group.label, heading) not in same):
        heading = same[0][1]
    undo = settle_group(index, same, [name for name in names if name not in same], heading)
    said = f"Merged {len(same)} as {heading}." if merging else f"Kept {heading} apart."
    _settled(index).append((said, undo))


def _settled(index: NameIndex) -> list[tuple[str, Undo]]:
    """What was done in this tab, the latest last."""
    done: list[tuple[str, Undo]] = st.session_state.setdefault(
        f"{_DONE} {index.study.whole.identity}", []
    )
    return done


def _undo_button(index: NameIndex) -> None:
    done = _settled(index)
    st.button(
        "Undo",
        shortcut="Z",
        type="tertiary",
        icon=":material/undo:",
        disabled=not done,
        on_click=once("unsettle a group", lambda: done and done.pop()[1]()),
    )
