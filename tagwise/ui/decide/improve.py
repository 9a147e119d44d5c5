"""Three ways to a better tagger than any that was run: combine, list, train."""

import streamlit as st

from scoring.spot_check.sample import FEWEST_ANSWERS
from tagwise.corpus.model_names import model_title
from tagwise.decide.combination import add_combination, learned_layer, what_it_learned
from tagwise.decide.evidence import single_taggers
from tagwise.decide.training import (
    ADVISED_PASSAGES,
    is_trained,
    start_training,
    starting_models,
    training_offer,
)
from tagwise.errors import TagwiseError
from tagwise.jobs import jobs, policy
from tagwise.jobs.plan import model_folder, stored_settings
from tagwise.judgements.answers import saved_answers
from tagwise.query.choices import Choices
from tagwise.query.short_names import short_names
from tagwise.store.study import Study
from tagwise.ui.failures import showing_refusal
from tagwise.ui.menu import link
from tagwise.ui.tagging.own_list import own_list
from tagwise.ui.text import caption, plain, sentence


def improve(study: Study, choices: Choices, *, needed: bool) -> None:
    """Draws the three ways. Unless they are `needed`, they are folded away.

    They learn from all documents and apply to all, whichever are selected.
    """
    study = study.whole
    if needed:
        st.subheader("What you can do", anchor=False)
        panel = st.container(border=True)
    else:
        panel = folded = st.expander("Make a better tagger", key="improve", on_change="rerun")
        if not folded.open:
            return
    with panel:
        ways = ["Combine the taggers", "Use a list of names", "Teach a new tagger"]
        combining, listing, training = st.tabs(ways, key="ways to improve")
        with combining:
            _combine(study, choices)
        with listing:
            sentence(
                "If you know the names beforehand, as from an index or a register, a list can "
                "find them. It becomes a candidate like any other, and can be combined with them."
            )
            own_list(study)
        with training:
            _train(study, choices)
        link("taggers", "Or try another tagger, made for your language or period")


def _combine(study: Study, choices: Choices) -> None:
    name = learned_layer(study)
    if name:
        sentence(what_it_learned(study.layer(name), short_names(study)))
        caption(
            "Its scores are fair: each name that it learned from was decided without that answer. "
            "It also applies to texts that you tag later."
        )
    else:
        sentence(
            "Taggers make different mistakes. From the names that are known to be right or wrong, "
            "Tagwise can learn whose to keep. That adds a candidate, in seconds for most studies."
        )
    if len(single_taggers(study, choices)) < 2:
        link("taggers", "This needs a second tagger: run another")
    elif not choices.gold and sum(bool(x.label) for x in saved_answers(study)) < FEWEST_ANSWERS:
        link("spot_check", f"This needs {FEWEST_ANSWERS} answers about names: do a spot check")
    elif st.button(
        "Learn again" if name else "Learn a combination", type="secondary" if name else "primary"
    ):
        try:
            with st.spinner("Learning…"):
                name = add_combination(study, choices)
        except TagwiseError as error:
            st.error(plain(error))
            link("spot_check", "Judge more names")
        else:
            study.settings.shown |= {name: True}
            st.rerun()


def _train(study: Study, choices: Choices) -> None:
    sentence(
        "A tagger can learn from passages in which you marked every name, your own labels too. "
        f"About {ADVISED_PASSAGES} passages are a good start."
    )
    if not (models := starting_models(study)):
        caption(policy.NO_TRAINING)
        return
    active = {job.layer: job for job in jobs(study) if job.active}
    trained = [layer for layer in study.layers().values() if is_trained(layer)]
    for layer in trained:
        if layer.name in active:
            caption("It is being taught now. The bar at the top of this page shows how far it is.")
            return
        settings = stored_settings(layer)
        if settings and (folder := model_folder(study, settings)).is_dir():
            where = f" It is saved in {folder}." if policy.current().models is None else ""
            caption(f"“{layer.name}” is scored only on passages that it was not shown.{where}")
    key = "model to start from"
    offer = training_offer(study, choices, st.session_state.get(key) or models[0])
    caption(offer.sentence)
    with st.container(horizontal=True, vertical_alignment="center"):
        if offer.possible and st.button("Teach a tagger", type="primary"):
            with showing_refusal():
                start_training(study, choices, st.session_state.get(key))
                st.rerun()
        link("make_gold", "Mark more passages" if choices.gold else "Mark passages")
        if offer.possible:
            with st.popover("More options", type="tertiary"):
                free = policy.current().models is None
                st.selectbox(
                    "The model to start from",
                    models,
                    format_func=str if free else model_title,
                    key=key,
                    accept_new_options=free,
                )
