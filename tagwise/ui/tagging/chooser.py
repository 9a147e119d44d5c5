"""Choosing taggers: a language, some ticks and one button."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ner_runners.base import Settings, Tagger
from tagwise.errors import TagwiseError
from tagwise.jobs import hardware, policy, selection
from tagwise.jobs.language import LANGUAGES, language
from tagwise.jobs.plan import stored_settings
from tagwise.jobs.selection import JobRequest, Scope
from tagwise.jobs.unavailable import unavailable
from tagwise.query.choices import Choices
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.tagging.model_list import heading, model_list, other_models
from tagwise.ui.tagging.run_button import run_button
from tagwise.ui.tagging.service import prompt_fields, service_fields
from tagwise.ui.text import plain
from tagwise.wording import listed

_PANEL = "add-taggers"
_STYLE = """<style>
[class*="st-key-note-"] { padding-left: 1.5rem; margin-top: -.55rem; }
[class*="st-key-note-"] [data-testid="stCaptionContainer"],
[class*="st-key-note-"] p { margin-bottom: 0; }
[data-testid="stColumn"]:has(.st-key-run-and-progress) {
  position: sticky; top: 1rem; align-self: flex-start;
}
[data-testid="stPopoverBody"]:has(.st-key-short-chooser) { max-height: 80vh; }
</style>"""


def chooser(study: Study, action: DeltaGenerator) -> None:
    """Draws all the choices, and in `action` the button that runs them."""
    st.html(_STYLE)
    gold = Choices.saved(study).gold
    with st.container(horizontal=True):
        code = _language(study)
        scope = _scope(study, gold)
    with st.container(gap="xsmall"):
        local = model_list(study, code, scope)
        requests = [JobRequest(offer.settings) for offer in local] + _services(study, code, scope)
    _explain_absent()
    if others := [tagger for tagger in _installed() if tagger.name != "gpt"]:
        with st.expander("More options: other models", key="more-taggers"):
            for tagger in others:
                ticked = [r.settings.model for r in requests if r.settings.tagger == tagger.name]
                other_models(study, tagger, code, ticked)
            if gold and study.size(gold).tokenised and _on_tokens(study):
                requests += [JobRequest(offer.settings, tokens_from=gold) for offer in local]
            _cpu_only()
    with action:
        run_button(study, requests, local, scope)


def add_taggers(study: Study) -> None:
    """Draws a button that opens to the taggers that have not run, with their download and time."""
    panel = st.popover("Add more taggers", icon=":material/add:", key=_PANEL, on_change="rerun")
    if panel.open:
        with panel:
            _short_chooser(study)


def _short_chooser(study: Study) -> None:
    st.html(_STYLE)
    code, scope = language(study), next(iter(selection.scopes(study, None).values()))
    made = filter(None, map(stored_settings, study.layers().values()))
    with st.container(gap="xsmall", width=560, key="short-chooser"):
        action = st.container(horizontal=True, vertical_alignment="center")
        if scope.ids is not None:
            st.caption(f"{scope.title}. The Taggers page tags the rest.")
        local = model_list(study, code, scope, without={(s.tagger, s.model) for s in made})
        requests = [JobRequest(offer.settings) for offer in local] + _services(study, code, scope)
        with action:
            run_button(study, requests, local, scope, closes=_PANEL)


def _installed() -> list[Tagger]:
    return [tagger for tagger in selection.name_taggers() if not policy.missing(tagger)]


def _language(study: Study) -> str:
    code: str = st.selectbox(
        "Language of the texts",
        list(LANGUAGES),
        format_func=LANGUAGES.__getitem__,
        width=200,
        **bound(study, "language", language(study), lambda c: study.settings.update(language=c)),
    )
    return code


def _scope(study: Study, gold: str | None) -> Scope:
    scopes = selection.scopes(study, gold)
    name = next(iter(scopes))
    if len(scopes) > 1:
        name = st.selectbox(
            "Which texts",
            list(scopes),
            format_func=lambda name: scopes[name].title,
            width=240,
            help="All taggers take the texts in one random order, so you can compare at any time.",
            **remembered(study, Saved.tagging_scope, scopes, name),
        )
    return scopes[name]


def _services(study: Study, code: str, scope: Scope) -> list[JobRequest]:
    requests = []
    if remote := [tagger for tagger in _installed() if tagger.remote]:
        heading("At a service, to which your texts are sent")
    for tagger in remote:
        models = selection.chosen_models(study, tagger, code)
        saved = remembered(study, Saved.run_tagger.of(tagger.name))
        ticked = st.checkbox(f"**{plain(tagger.title)}**", **saved)
        with st.container(key=f"note {tagger.name}"):
            st.caption(plain(f"{tagger.description} Its time and price are the service's."))
        if ticked and tagger.name == "gpt":
            requests += _language_model(study, tagger, code, scope)
        elif ticked:
            requests += [JobRequest(Settings(tagger.name, model, code)) for model in models]
    return requests


def _language_model(study: Study, tagger: Tagger, code: str, scope: Scope) -> list[JobRequest]:
    with st.container(border=True, gap="xsmall"):
        try:
            model, endpoint, key = service_fields(study, tagger.name)
            with st.expander("The prompt that goes with each text"):
                options = prompt_fields(study)
            settings = Settings(tagger.name, model, code, {"base_url": endpoint, **options})
            planned = selection.to_send(study, settings, scope)
        except TagwiseError as error:
            st.error(plain(error))
            return []
        st.info(plain(selection.sending_note(planned)), icon=":material/outbound:")
    return [JobRequest(settings, key)]


def _explain_absent() -> None:
    if absent := unavailable():
        with st.expander(plain(f"Not available here, or only in part: {listed(absent)}")):
            for reason in absent.values():
                st.write(plain(reason))


def _on_tokens(study: Study) -> bool:
    return st.checkbox(
        "Also run each on the gold's own tokens",
        help="Your file of right answers (the gold) has its text cut into words (tokens). Compare "
        "then sets scores on those words beside scores on the raw text. It doubles the time.",
        **remembered(study, Saved.tag_on_tokens),
    )


def _cpu_only() -> None:
    """Offers to leave the graphics card unused. On a shared server that is the host's choice."""
    if policy.current().models is None and hardware.device() not in (None, "CPU"):
        st.session_state["cpu-only"] = hardware.cpu_only()
        st.checkbox(
            "Use only the processor (CPU), not the graphics card",
            help="It is slower. Try it if the graphics card gives trouble or is needed elsewhere.",
            key="cpu-only",
            on_change=lambda: hardware.set_cpu_only(st.session_state["cpu-only"]),
        )
