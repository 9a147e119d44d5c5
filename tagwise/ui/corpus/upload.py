"""The one upload box: it shows what it understood, and adds that on confirmation."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tagwise.errors import TagwiseError
from tagwise.importing import ImportPlan, Report
from tagwise.importing.adding import removed_on_failure
from tagwise.importing.gold_role import current_gold, layer_task, made_by, save_gold
from tagwise.importing.report import LayerReport
from tagwise.judgements.descriptions import undoable
from tagwise.query.choices import is_called_gold
from tagwise.query.search import prepare_search
from tagwise.store.study import Study
from tagwise.ui import session
from tagwise.ui.corpus.reading_options import ReadingOptions
from tagwise.ui.menu import link
from tagwise.ui.tagging import start
from tagwise.ui.tagging.own_list import start_list
from tagwise.ui.text import plain, sentence
from tagwise.wording import counted, listed

_FORMATS = (
    "Texts: plain text, Markdown, Word, ODT, RTF, PDF, EPUB, HTML, hOCR, subtitles, EAD, Tropy, "
    "or a spreadsheet with a document a row. "
    "Annotations: CoNLL, HIPE, InTaVia, TEI, PAGE, ALTO, brat, INCEpTION, Label Studio, doccano, "
    "Prodigy, spaCy, Recogito, NIF, or a spreadsheet of names. Or a list of names to look for. "
    "Put a folder in a zip."
)
_FLAG = re.compile(r" \(--[a-z-]+\)")
"""Notes name the option of the command line, for which this page has a widget."""
_ROLES = {
    "aside": "No, or I am not sure. Keep them to read and count, and do not score by them",
    "gold": "Yes, they are complete. Score the taggers against them (the gold)",
    "tagger": "A program marked them. Compare them as a tagger",
}
_SHOWN = 5
_NAMED = 12
"""Of more layers than this, the rest keep the names they came with."""


@dataclass(slots=True)
class _Pending:
    """An upload that has been read, kept between clicks."""

    state: object
    plan: ImportPlan
    problem: str | None = None


def upload_box(
    key: str, options: Mapping[str, Any] | None = None, *, find_names: bool = False
) -> None:
    """Draws the box. `options` go to the readers. With no study open, confirming makes one.

    With `find_names`, texts that come without names can be added and tagged in one click.
    """
    memory = st.session_state.setdefault(f"upload box {key}", {"round": 0})
    key = f"{key}-{memory['round']}-{session.fresh_starts()}"
    files = st.file_uploader(
        "Your files: texts, a gold, or another tool's output",
        accept_multiple_files=True,
        key=key,
    )
    if not files:
        _forget(memory)
        if "added" in memory:
            show_added(memory.pop("added"))
        elif not options:
            st.caption(_FORMATS)
        return
    key += "".join(file.file_id for file in files[:1] + files[-1:])
    session.offer_to_add_to_ready_made()
    if "options" not in memory or memory["options"].key != key:
        memory["options"] = ReadingOptions(key)
    study = session.current_study()
    lone = len(files) == 1 and files[0].name.lower().endswith(".txt")
    hints = {"may_be_list": lone and bool(study and study.document_count())}
    pending = _pending(memory, files, {**(options or hints), **memory["options"].chosen})
    with st.container(border=True):
        memory["options"].draw(pending.plan)
        try:
            if problem := memory["options"].problem or pending.problem:
                raise TagwiseError(problem)
            stem, task = PurePosixPath(files[0].name).stem, (options or {}).get("task")
            added = _confirm(key, pending.plan, stem, task, find_names)
        except TagwiseError as error:
            st.error(
                plain(f"{_FLAG.sub('', str(error))} Nothing was added."), icon=":material/error:"
            )
            return
    if added:
        _forget(memory)
        memory["round"] += 1
        if st.session_state.get(f"{key} find") and (study := session.current_study()):
            start.find_names(study)
        if (study := session.current_study()) and study.document_count():
            for names in added.lists:
                start_list(study, names.title)
        memory["added"] = added
        st.rerun()


def show_added(report: Report) -> None:
    st.success(plain(report.summary()), icon=":material/check:")
    if report.lists:
        link("taggers", "See what the list finds, on the Taggers page")


def save_plan(plan: ImportPlan, title: str, names: Mapping[str, str] | None = None) -> Report:
    """Saves to the user's open study, or to a new one with this title, which is then opened."""
    if study := session.own_study():
        with undoable(study, "the details from the last upload"):
            report = plan.save(study, names=names)
    else:
        with removed_on_failure(session.workspace().create(title.strip() or "My study")) as study:
            report = plan.save(study, names=names)
        session.open_study(study)
    prepare_search(study)
    return report


def _forget(memory: dict[str, Any]) -> None:
    if pending := memory.pop("pending", None):
        pending.plan.close()


def _pending(
    memory: dict[str, Any], files: list[UploadedFile], options: dict[str, Any]
) -> _Pending:
    study = session.own_study()
    state = [file.file_id for file in files], options, study and study.identity
    pending: _Pending | None = memory.get("pending")
    if pending and pending.state == state and not pending.plan.is_outdated(study):
        return pending
    _forget(memory)
    pending, bar = _Pending(state, ImportPlan(study, options)), st.progress(0.0, "Reading…")

    def progress(done: int, total: int) -> None:
        if done % max(1, total // 50) == 0:
            bar.progress(done / total, f"Reading file {done + 1:,} of {total:,}")

    try:
        pending.plan.read(((file.name, file.getvalue()) for file in files), progress)
    except TagwiseError as error:
        pending.problem = str(error)
    bar.empty()
    memory["pending"] = pending
    return pending


def _confirm(
    key: str, plan: ImportPlan, stem: str, task: str | None, find_names: bool
) -> Report | None:
    report = plan.report()
    if not report.adds_anything:
        but = ", apart from metadata that differs" if report.conflicts else ""
        st.info(plain(f"The study already has all that is in {report.files()}{but}."))
        _notes(report)
        return None
    known = counted(report.matched, "document")
    sentence(
        f"Found {report.additions()} in {report.files()}."
        + (f" They match {known} in this study." if report.matched else "")
    )
    _preview(plan)
    layers = [entry for entry in report.layers if entry.new_documents]
    with st.form(f"{key} form", border=False, enter_to_submit=False):
        if joined := [entry.layer.name for entry in layers if not entry.is_new]:
            st.write(plain(f"These names join {listed(joined)}. Another name keeps them apart."))
        elif layers:
            st.write("Each source of annotations becomes a layer. You can change its name.")
        names = {entry.found_as: _layer_name(key, entry) for entry in layers[:_NAMED]}
        names = {
            e.found_as: names[e.found_as]
            for e in layers[:_NAMED]
            if names[e.found_as] != e.layer.name
        }
        _notes(report)
        of_names = [entry for entry in layers if entry.layer.task == "ner"]
        edition = (
            of_names[0] if not task and len(of_names) == 1 and of_names[0].is_undecided else None
        )
        role = _role_choice(edition, session.own_study()) if edition else None
        with st.container(horizontal=True, vertical_alignment="bottom"):
            study = session.own_study()
            title = stem if study else st.text_input("A name for the new study", stem, width=260)
            had_gold = current_gold(study, task) if study else None
            gold = None if edition else _gold_choice(layers, task, has_gold=bool(had_gold))
            bare = find_names and bool(report.documents) and all(x.is_undecided for x in layers)
            find = bare and start.find_button(f"{key} find")
            kind: Any = "secondary" if bare else "primary"
            add = st.form_submit_button("Add to the study", type=kind, icon=":material/add:")
        if not (find or add):
            if bare:
                start.say_what_it_takes(study)
            return None
    with st.spinner("Saving…"):
        added = save_plan(plan, title, names)
    saved_as = {entry.found_as: entry.layer.name for entry in added.layers}
    if study := session.current_study():
        if edition and role == "tagger":
            study.save_layer(made_by(study.layer(saved_as[edition.found_as]), "tagger"))
        gold = (edition.found_as if role == "gold" else "") if edition else gold
        if gold or (gold is not None and current_gold(study, task) != had_gold):
            save_gold(study, task, saved_as.get(gold, had_gold))
    return added


def _preview(plan: ImportPlan) -> None:
    for known in plan.lists.values():
        first = (f"{entry.name[:60]} ({entry.label})" for entry in known.names[:_SHOWN])
        st.caption(plain(f"The first names in {known.title}: {listed(first)}."))
    if documents := plan.documents(_SHOWN):
        table = pd.DataFrame({"Document": [document.id for document in documents]})
        for field in ("title", "date"):
            values = [str(document.metadata.get(field) or "")[:60] for document in documents]
            if any(values):
                table[field.capitalize()] = values
        table["Begins"] = [" ".join(document.text[:110].split()) for document in documents]
        st.dataframe(table, hide_index=True)
    if plan.sample:
        document, annotation = plan.sample
        names = (f"{m.name(document.text)[:60]} ({m.label})" for m in annotation.mentions[:6])
        st.caption(plain(f"The first names in {document.id}: {listed(names)}."))


def _layer_name(key: str, entry: LayerReport) -> str:
    left, right = st.columns([2, 3], vertical_alignment="center")
    held = counted(entry.documents, "document")
    if entry.labels:
        labels = [f"{label or '(no label)'} {n:,}" for label, n in entry.labels.most_common()]
        more = f" and {len(labels) - 6} more labels" if labels[6:] else ""
        held = f"{counted(entry.mentions, 'name')} in {held}: {', '.join(labels[:6])}{more}"
    right.caption(plain(held))
    return left.text_input(
        plain(f"Name of the layer {entry.found_as}"),
        entry.layer.name,
        key=f"{key} layer {entry.found_as}",
        label_visibility="collapsed",
        icon=":material/edit:",
    )


def _role_choice(entry: LayerReport, study: Study | None) -> str:
    """Asks what people's names are good for: one of `_ROLES`."""
    likely_gold = is_called_gold(entry.found_as) and not (study and current_gold(study, None))
    return str(
        st.radio(
            "These names seem to be marked by people. Is **every** name in the texts marked?",
            list(_ROLES),
            index=int(likely_gold),
            format_func=_ROLES.__getitem__,
        )
    )


def _gold_choice(layers: list[LayerReport], task: str | None, *, has_gold: bool) -> str | None:
    """The layer chosen, '' for no, and None if there is nothing to ask."""
    offered = [x.found_as for x in layers if x.is_new and x.layer.task == layer_task(task)]
    if not offered:
        return None
    likely = "" if has_gold else next(filter(is_called_gold, offered), "")
    return st.selectbox(
        "Is one of these known to be right (the gold)?",
        ["", *offered],
        ["", *offered].index(likely),
        format_func=lambda name: name or ("No, keep the gold I have" if has_gold else "No"),
        width=320,
    )


def _notes(report: Report) -> None:
    if report.notes:
        title = f"What was repaired or left out ({len(report.notes)})"
        with st.expander(title, expanded=len(report.notes) <= 4):
            st.markdown("\n".join(f"- {plain(_FLAG.sub('', note))}" for note in report.notes))
