"""A tick for each local model, with its download and time, and the way to other models."""

from collections.abc import Collection, Sequence
from functools import partial

import streamlit as st

from ner_runners.base import Settings, Tagger
from tagwise.corpus.model_names import model_title
from tagwise.jobs import offers, policy, selection
from tagwise.jobs.language import LANGUAGES, language_warning
from tagwise.jobs.offers import ModelOffer
from tagwise.jobs.selection import Scope
from tagwise.store.study import Study, digest
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain
from tagwise.wording import listed


def model_list(
    study: Study, code: str, scope: Scope, *, without: Collection[tuple[str, str]] = ()
) -> list[ModelOffer]:
    """Draws the models on disk and then the others, and returns those that are ticked.

    `without` names models to leave out, each after its tagger.
    """
    by_tagger = {tagger: offers.in_view(study, tagger, code) for tagger in offers.local_taggers()}
    shown = [
        offer
        for models in by_tagger.values()
        for offer in models
        if (offer.tagger.name, offer.model.name) not in without
    ]
    place = "this computer" if policy.current().models is None else "the server"
    groups = {
        f"On {place}": [offer for offer in shown if offer.on_disk],
        "To download, once": [offer for offer in shown if not offer.on_disk],
    }
    characters, ticked = offers.characters(study, scope), []
    for title, group in groups.items():
        if group:
            heading(title)
            ticked += [offer for offer in group if _row(study, offer, characters)]
    if lacking := [tagger.title for tagger, models in by_tagger.items() if not models]:
        st.caption(
            plain(f"No model for {LANGUAGES[code]} is suggested for {listed(lacking, 'or')}.")
        )
    return ticked


def heading(title: str) -> None:
    st.caption(f"**{title}**")


def other_models(study: Study, tagger: Tagger, code: str, ticked: Sequence[str]) -> None:
    """Draws a list of all the tagger's suggestions, which on a laptop also takes any name."""
    notes = {model.name: model.note for model in policy.current().suggestions(tagger, code)}
    free = policy.current().models is None

    def title(name: str) -> str:
        shown = name if free else model_title(name)
        return f"{shown} ({notes[name]})" if notes.get(name) else shown

    st.multiselect(
        plain(f"{_kind(tagger)} models"),
        list(dict.fromkeys([*notes, *ticked])),
        format_func=title,
        accept_new_options=free,
        placeholder="Choose, or type a name or folder" if free else "Choose",
        help="A model can run code: use only those from people you trust." if free else None,
        **bound(
            study,
            f"models {tagger.name} {code}",
            list(ticked),
            partial(selection.choose_models, study, tagger, code),
        ),
    )


def _row(study: Study, offer: ModelOffer, characters: int) -> bool:
    settings, model = offer.settings, offer.model
    key = f"{settings.tagger} {digest(settings.model)}"  # The browser gets it, so it holds no path.
    ticked = st.checkbox(
        f"**{plain(model.family or _kind(offer.tagger))}** {plain(_name(settings))}",
        help=plain(offer.tagger.description) or None,
        **bound(
            study,
            f"run {key}",
            selection.is_ticked(study, settings),
            partial(selection.tick, study, settings),
        ),
    )
    facts = [fact[0].upper() + fact[1:] for fact in (model.note, offer.cost(characters)) if fact]
    warning = language_warning(study, settings)
    with st.container(key=f"note {key}", gap=None):
        if facts:
            st.caption(plain(". ".join(facts) + "."))
        if warning and ticked:
            st.warning(plain(warning), icon=":material/translate:")
    return ticked


def _name(settings: Settings) -> str:
    return "" if settings.model == "default" else model_title(settings.model)


def _kind(tagger: Tagger) -> str:
    """Returns the word for a tagger's models. XLM-R's tagger runs any transformer."""
    return "Transformer" if tagger.name == "xlmr" else tagger.title
