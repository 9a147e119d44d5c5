"""Two runs: what changes from one tagger, prompt or gold to another, and how well they agree."""

from html import escape

import pandas as pd
import streamlit as st

from scoring.error_classes import CLASSES
from tagwise.compare.rankings import measure_name
from tagwise.explain.agreement import agreement
from tagwise.explain.changes import Changes, likely_pair
from tagwise.explain.lines import Line
from tagwise.query.choices import Choices, filled_layers, versions
from tagwise.store.settings import Saved, Setting
from tagwise.store.study import Study
from tagwise.ui.address import change, in_address, point_to
from tagwise.ui.clickable import clickable, sends
from tagwise.ui.downloads import table_download
from tagwise.ui.explain import grid
from tagwise.ui.explain.line_list import line_list
from tagwise.ui.figures import show_table
from tagwise.ui.menu import follow, link
from tagwise.ui.progress import counting
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.text import plain, sentence
from tagwise.wording import counted, shortened

_VIEWS = {"changes": "What changed?", "agreement": "How well do they agree?"}
_PAIR = {"a": (Saved.runs_before, "From (before)"), "b": (Saved.runs_after, "To (after)")}

_TOP = 8


def two_runs(study: Study, choices: Choices) -> None:
    layers = list(filled_layers(study))
    if len(layers) < 2:
        st.info("This compares two taggers, two prompts or two versions of the gold.")
        link("taggers", "Run a second tagger")
        return
    for parameter, (setting, _) in _PAIR.items():
        if (name := st.query_params.pop(parameter, None)) in layers:
            study.settings[setting] = name
            study.settings.update(runs_view="changes", runs_judged=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = st.segmented_control(
            "Question",
            list(_VIEWS),
            format_func=_VIEWS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **remembered(study, Saved.runs_view, _VIEWS),
        )
        before, after = _pair(study, choices, layers, choose=view == "changes")
    with counting(study, "Comparing"):
        if view == "agreement":
            _agreement_panel(study, choices, (before, after))
        elif before == after:
            st.info("Choose two different ones.")
        else:
            judge = study.settings.runs_judged
            _changes_panel(Changes(study, choices, before, after, judge=judge))


def _pair(study: Study, choices: Choices, layers: list[str], *, choose: bool) -> list[str]:
    pair = []
    for (setting, title), default in zip(_PAIR.values(), likely_pair(study, choices), strict=True):

        def save(name: str, setting: Setting[str] = setting) -> None:
            study.settings[setting] = name
            study.settings.runs_judged = True
            change(document=None, change=None)

        saved = study.settings[setting]
        pair.append(saved if saved in layers else default)
        if choose:
            st.selectbox(title, layers, **bound(study, setting.name, pair[-1], save))
    return pair


def _changes_panel(changes: Changes) -> None:
    if changes.shared.empty:
        st.info("These two have no document in common. Choose two that cover the same texts.")
        return
    sentence(changes.sentence())
    if changes.can_judge:
        st.toggle(
            "Let the gold say what is fixed and what is broken",
            help="An error is a wrong or a missed name, counted as on Compare.",
            **remembered(changes.study, Saved.runs_judged),
        )
    elif not changes.choices.gold:
        st.caption("With a gold, this page also tells which changes are fixes and which are not.")
    if changes.rows.empty:
        return
    shows_effect = changes.are_versions and not changes.judged and changes.choices.systems
    columns = st.columns([3, 2] if shows_effect else [3, 1], gap="medium")
    with columns[0]:
        _documents(changes)
    if shows_effect:
        with columns[1]:
            _effect(changes)
    _every_change(changes)


def _documents(changes: Changes) -> None:
    st.subheader("Which documents change most?", anchor=False)
    table = changes.by_document()
    top = table.head(_TOP)
    sentence(
        f"There are changes in {counted(len(table), 'document')}, most of all in "
        f"{top['title'].iloc[0]} ({top['changes'].iloc[0]:,})."
    )
    total = {"document": None, "title": "Together", **table.sum(numeric_only=True).to_dict()}
    rows = []
    for row in (*top.to_dict("records"), total):
        title = escape(shortened(row["title"], 70))
        if row["document"]:
            title = f'<button class="link" {sends({"read": row["document"]})}>{title}</button>'
        cells = (
            grid.count(
                row[kind], f"{row['title']}, {kind}", {"document": row["document"], "change": kind}
            )
            for kind in changes.kinds
        )
        css = "" if row["document"] else "total"
        rows.append(f'<tr class="{css}"><th scope="row">{title}</th>{"".join(cells)}</tr>')
    head = f"<tr>{grid.headings(['Document'], 'words')}{grid.headings(changes.kinds.values())}</tr>"
    if clicked := clickable(grid.table(head, rows), grid.STYLE, "changed-documents"):
        if "read" in clicked:
            follow("read", document=clicked["read"])
        else:
            change(**clicked)
            st.rerun()
    table_download(table, "changed-documents", changes.choices.lenses)


def _effect(changes: Changes) -> None:
    st.subheader("What does it do to the scores?", anchor=False)
    table = changes.effect()
    if len(table):
        most = table.iloc[int(table["Change"].abs().argmax())]
        sentence(
            f"With the second as the gold, the overall {measure_name(changes.choices.beta)} moves "
            "by at most "
            f"{abs(most['Change']):.2f}, for {most['Tagger']}."
        )
        show_table(table.round(2), "gold-versions", changes.choices.lenses)


def _every_change(changes: Changes) -> None:
    st.subheader("Every change in context", anchor=False)
    document = st.query_params.get("document")
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = st.pills(
            "Show only",
            list(changes.kinds),
            format_func=changes.kinds.__getitem__,
            label_visibility="collapsed",
            **in_address(changes.study, "change", changes.kinds),
        )
        if document:
            only = plain(f"Only in {shortened(document, 50)}")
            st.button(only, icon=":material/close:", on_click=change, kwargs={"document": None})
    rows = changes.select(kind, document)
    sentence(f"{counted(len(rows), 'change')}, in the order of the texts.")

    def what(line: Line) -> tuple[str, str]:
        side = "a wrong name" if line.outcome == "fp" else "a missed name"
        small = f"{CLASSES[line.error]}: {side}" if changes.judged else ""
        return changes.kinds[line.change], small

    line_list(
        changes.study,
        changes.choices,
        "changes",
        total=len(rows),
        read=lambda first, count: changes.lines(rows.iloc[first : first + count]),
        what=what,
        sides=("The gold has", "Before → after") if changes.judged else ("Before", "After"),
    )


def _agreement_panel(study: Study, choices: Choices, pair: tuple[str, str]) -> None:
    layers = filled_layers(study)
    older = {name for layer in layers for name in versions(study, layer)[:-1]}
    by_people = (n for n, layer in layers.items() if layer.by_people and layer.kind != "corrected")
    people = [name for name in by_people if name not in older]
    default = people if len(people) > 1 else list(dict.fromkeys(pair))
    chosen = st.multiselect(
        "Whose work do you want to compare?",
        list(layers),
        **remembered(study, Saved.agreement_between, layers, default),
    )
    if len(chosen) < 2:
        st.info("Choose two or more.")
        return
    result = agreement(study, choices, chosen)
    sentence(result.sentence())
    rows = []
    for first, second, documents, f1, kappa in result.pairs.itertuples(index=False):
        meaning, target = f"Where {first} and {second} differ", {"a": first, "b": second}
        rows.append(
            f'<tr><th scope="row">{escape(first)}</th><td class="words">{escape(second)}</td>'
            f"<td>{documents:,}</td>"
            + "".join(
                "<td>–</td>" if pd.isna(value) else grid.number(f"{value:{form}}", meaning, target)
                for value, form in ((f1, ".1f"), (kappa, ".3f"))
            )
            + "</tr>"
        )
    titles = ["Shared documents", "Same names (pairwise F1)", "Beyond chance (Cohen's kappa)"]
    head = f"<tr>{grid.headings(['One', 'The other'], 'words')}{grid.headings(titles)}</tr>"
    if clicked := clickable(grid.table(head, rows), grid.STYLE, "agreement"):
        point_to(clicked)
        st.rerun()
    table_download(result.pairs.assign(alpha=result.alpha), "agreement", choices.lenses)
    st.caption(
        "Pairwise F1 asks for the same words and the same label, and is the usual figure for "
        "names. Kappa and alpha compare the label of each word. Most words are no name at all, "
        "so these two tend to read higher. 1 is full agreement and 0 is chance. Click a "
        "number to see where the two differ."
    )
