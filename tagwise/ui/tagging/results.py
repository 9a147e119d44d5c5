"""The layers that jobs have made: what is in them, what failed, and how to go on."""

from functools import partial

import pandas as pd
import streamlit as st

from tagwise.corpus.languages import language_name
from tagwise.editing.changes import layer_losses, remove_layer
from tagwise.jobs import can_continue, offers, resume, stop
from tagwise.jobs.control import plan_to_resume
from tagwise.jobs.models_used import model_label
from tagwise.jobs.outcome import Outcome, outcomes, rest_of_sample
from tagwise.jobs.plan import JobPlan, stored_settings
from tagwise.jobs.selection import destination, sending_note
from tagwise.store.study import Study
from tagwise.ui.failures import showing_refusal
from tagwise.ui.figures import show_table
from tagwise.ui.tagging.service import key_field
from tagwise.ui.text import plain
from tagwise.wording import counted, listed


def job_results(study: Study, task: str = "ner") -> None:
    """Draws a card for each layer of this task that is not being tagged now."""
    for outcome in outcomes(study, task):
        if not (outcome.job and outcome.job.active):
            with st.container(border=True, gap="xxsmall"):
                _card(study, outcome)


def other_layers(study: Study) -> None:
    """Names the results that came with the user's files, or says that there are none yet."""
    layers = study.layers()
    names = [name for name, layer in layers.items() if stored_settings(layer) is None]
    if names:
        st.caption(plain(f"Already in this study: {listed(names)}."))
    elif not layers:
        st.caption("Nothing has been tagged yet. Tick two or more taggers, and press Run.")


def _card(study: Study, outcome: Outcome) -> None:
    name, job = outcome.layer.name, outcome.job
    st.markdown(f"**{plain(name)}**")
    if outcome.size.documents:
        st.caption(plain(" ".join([outcome.sentence, *outcome.language_notes])))
    if job and job.state == "failed":
        st.error(plain(job.message))
    elif job and job.state != "done":
        st.caption(plain(f"{job.summary}."))
    reasons = set(outcome.failures.values())
    if len(reasons) == 1 and not (job and job.state == "failed"):
        st.warning(plain(f"{counted(len(outcome.failures), 'text')} failed. {reasons.pop()}"))
    if outcome.failures:
        title = f"{counted(len(outcome.failures), 'text')} failed, and will not be scored"
        _listing(title, "failed-texts", name, list(outcome.failures.items()), "Why")
    if lacking := outcome.left_out:
        remedy = "What is left out is not scored. If a language is wrong, correct it on Corpus."
        st.caption(plain(f"{lacking.sentence} {remedy}"))
        rows = [(id_, language_name(code)) for id_, code in lacking.languages.items()]
        _listing(f"{counted(len(rows), 'text')} left out", "left-out", name, rows, "Language")
    if invented := outcome.invented:
        title = f"{counted(len(invented), 'invented name')}: listed, but not in the text"
        _listing(title, "invented-names", name, invented, "Name, left out of the results")
    with st.container(horizontal=True, vertical_alignment="center"):
        if can_continue(study, name):
            if outcome.left or outcome.completable or outcome.again:
                _ways_to_continue(study, outcome)
            if outcome.left_out:
                _anyway(study, outcome)
        with st.popover("Remove", type="tertiary", key=f"remove {name}"):
            st.write(f"This deletes all that {plain(name)} found. Your texts stay.")
            for loss in layer_losses(study.whole, name):
                st.write(plain(loss))
            st.button("Remove it", key=f"remove now {name}", on_click=_remove, args=(study, name))


def _listing(title: str, name: str, layer: str, rows: list[tuple[str, str]], column: str) -> None:
    panel = st.expander(title, key=f"list {name} {layer}", on_change="rerun")
    if panel.open:
        with panel:
            show_table(pd.DataFrame(rows, columns=["Text", column]), name, layer=layer)


def _ways_to_continue(study: Study, outcome: Outcome) -> None:
    """A button for the rest of a sample that was cut short, and one for the rest of the corpus."""
    name, job = outcome.layer.name, outcome.job
    left, job_for = outcome.left + outcome.completable, partial(plan_to_resume, study, name)
    with showing_refusal():
        if outcome.again:
            label = f"Tag {counted(len(outcome.again), 'text')} again"
            _continue(study, job_for(only=outcome.again), label, f"again {name}")
        if not left:
            return
        sample = rest_of_sample(study, name)
        if 0 < len(sample) < left:
            untried = job and job.state in ("stopped", "interrupted")
            label = f"Continue: {len(sample):,} to go" if untried else f"Try {len(sample):,} again"
            _continue(study, job_for(only=sample), label, f"sample {name}")
        rest = job_for(only=set(study.ids()) - outcome.again if outcome.again else None)
        if len(rest.texts) < left:
            label = f"Tag {len(rest.texts):,} more of the other {left:,}"
        elif not outcome.left:
            label = "Tag the long texts in full"
        elif outcome.size.documents or sample:
            label = f"Tag {'the other' if outcome.size.documents else 'all'} {left:,}"
        else:
            label = "Try again"
        _continue(study, rest, label, name)


def _anyway(study: Study, outcome: Outcome) -> None:
    name, model = outcome.layer.name, model_label(outcome.settings.model, outcome.settings.language)
    if st.button(
        "Tag it anyway" if len(outcome.left_out) == 1 else "Tag them anyway",
        key=f"anyway {name}",
        help=plain(f"With {model}, which is for another language. Expect many mistakes."),
    ):
        with showing_refusal():
            resume(study, name, only=outcome.left_out.languages, anyway=True)
            st.rerun()


def _continue(study: Study, planned: JobPlan, label: str, place: str) -> None:
    settings, key = planned.settings, None
    if planned.tagger.remote:
        panel = st.popover(label, key=f"sending {place}", on_change="rerun")
        if not panel.open:
            return
        with panel:
            st.write(plain(sending_note(planned)))
            key = key_field(destination(settings), f"continue {place}")
            clicked = st.button("Send them", key=f"continue {place}", type="primary")
    else:
        models = dict.fromkeys(
            model_label(x.settings.model, x.settings.language) for x in planned.parts
        )
        clicked = st.button(label, key=f"continue {place}", help=plain(f"With {listed(models)}"))
        if downloads := offers.job_downloads(planned):
            st.caption(downloads)
    if clicked:
        resume(study, planned.layer.name, key=key, only=planned.texts)
        st.rerun()


def _remove(study: Study, name: str) -> None:
    stop(study, name)
    if name in study.layers(None):
        remove_layer(study.whole, name)
