"""Choosing a system and starting it. A remote one says first what it will send where."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ner_runners import taggers
from ner_runners.base import Settings, Tagger
from ner_runners.extractors import INSTALL
from tagwise.corpus.facts import HOP
from tagwise.errors import TagwiseError
from tagwise.jobs import policy, start
from tagwise.jobs.character_limit import fitting
from tagwise.jobs.language import language as language_of
from tagwise.jobs.plan import plan
from tagwise.jobs.selection import scopes, sending_note
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.tasks.saved import saved_linking, saved_slots
from tagwise.tasks.slots import slots_in
from tagwise.ui.failures import showing_refusal
from tagwise.ui.remembered import remembered
from tagwise.ui.tagging.results import job_results
from tagwise.ui.tagging.service import key_field, service_fields
from tagwise.ui.text import sentence
from tagwise.wording import counted, listed

_USUAL_SLOTS = ["birthplace", "parents", "employer"]


def run_linker(study: Study) -> None:
    linkers = {tagger.name: tagger for tagger in _offered(study, "linking")}
    with _beside_results(study, "linking"):
        name = st.radio(
            "Which linker? Each is a service elsewhere, unless you host it yourself.",
            list(linkers),
            format_func=lambda name: linkers[name].title,
            horizontal=True,
            **remembered(study, Saved.linker, linkers),
        )
        st.caption(linkers[name].description)
        with st.container(horizontal=True):
            language = language_of(study)
            if name in ("spotlight", "babelfy"):
                saved = remembered(study, Saved.linking_language, usual=language)
                language = (st.text_input("Language code", width=120, **saved) or "en").strip()
            address = _address(study, linkers[name], language)
        key = key_field(address, name) if name == "babelfy" else None
        if address:
            _send(study, Settings(name, address, language), key, saved_linking(study).gold)


def _address(study: Study, linker: Tagger, language: str) -> str:
    """Asks for the linker's address: on a shared server, one of those that the host lists."""
    setting, allowed = Saved.linker_address.of(linker.name, language), policy.current().models
    if allowed is not None:
        known = list(allowed[linker.name])
        saved = remembered(study, setting, known)
        return str(st.selectbox("The service's address", known, **saved))
    default = next((model.name for model in linker.models(language.lower())), "")
    saved = remembered(study, setting, usual=default)
    typed = st.text_input("The service's address", placeholder="https://…", **saved)
    return (typed or "").strip()


def run_slot_filler(study: Study) -> None:
    filler, gold = _offered(study, "slots")[0], saved_slots(study).gold
    with _beside_results(study, "slots"):
        usual = [s for s in slots_in(study, [gold]) if HOP not in s] if gold else _USUAL_SLOTS
        typed = st.text_input(
            "Which facts should a language model look for (slots)? Put commas between them.",
            **remembered(study, Saved.slots_to_fill, usual=", ".join(usual)),
        )
        slots = [slot.strip() for slot in (typed or "").split(",") if slot.strip()]
        model, endpoint, key = service_fields(study, filler.name)
        if not slots:
            raise TagwiseError(f"Name at least one slot, such as {listed(_USUAL_SLOTS, 'or')}.")
        options = {"base_url": endpoint, "slots": slots}
        _send(study, Settings(filler.name, model, options=options), key, gold)


def run_extractors(study: Study) -> None:
    extractors = _offered(study, "content")
    with _beside_results(study, "content"):
        if absent := [tagger for tagger in extractors if policy.missing(tagger)]:
            st.info(
                f"Not installed: {listed(tagger.title for tagger in absent)}. To get the "
                f"extractors, start Tagwise with `{INSTALL}`. You can add any tool's output "
                "under “Bring data” without them."
            )
        ticked = [
            tagger
            for tagger in extractors
            if tagger not in absent
            and st.checkbox(
                f"**{tagger.title}.** {tagger.description}",
                **remembered(
                    study, Saved.extract_with.of(tagger.name), usual=tagger.name != "harvest"
                ),
            )
        ]
        place = "this computer" if policy.current().models is None else "the server"
        st.caption(f"They run on {place}. No page is opened in a browser or fetches anything.")
        lengths = {page.id: page.length for page in study.entries("html") if page.length}
        ids = fitting(study, lengths, pages=True)
        first = "" if len(ids) == len(lengths) else "the first "
        title = f"Run on {first}{counted(len(ids), 'page')}"
        if st.button(title, type="primary", disabled=not ticked):
            for tagger in ticked:
                start(study, Settings(tagger.name, tagger.models("")[0].name), only=ids)
            st.rerun()


def _beside_results(study: Study, task: str) -> DeltaGenerator:
    """Draws the task's results on the right, and returns the column on the left."""
    left, right = st.columns([3, 2], gap="large")
    with right:
        job_results(study, task)
    return left


def _offered(study: Study, task: str) -> list[Tagger]:
    if not study.document_count("html" if task == "content" else "text"):
        what = "web pages" if task == "content" else "texts"
        raise TagwiseError(f"There are no {what} yet. Add some under “Bring data”.")
    offered = [t for t in taggers().values() if t.task == task and policy.current().offers(t)]
    if not offered:
        raise TagwiseError(
            "This server runs no system for this task. Add a system's output under “Bring data”, "
            "or run Tagwise on your own computer."
        )
    return offered


def _send(study: Study, settings: Settings, key: str | None, gold: str | None) -> None:
    offered = scopes(study, gold)
    scope = next(iter(offered.values()))
    if len(offered) > 1:
        saved = remembered(study, Saved.scope_of.of(settings.tagger), offered)
        titles = {name: choice.title for name, choice in offered.items()}
        scope = offered[
            st.radio("On which texts?", titles, format_func=titles.get, horizontal=True, **saved)
        ]
    planned = plan(study, settings, only=scope.ids)
    sentence(sending_note(planned))
    if st.button("Send the texts and run", type="primary", disabled=not planned.texts):
        with showing_refusal():
            start(study, settings, key=key, only=scope.ids)
            st.rerun()
