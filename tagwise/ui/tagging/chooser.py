"""Choosing taggers: a language, a tick for each model with its download and time, and Run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ner_runners.base import Settings, Tagger
from tagwise.corpus.languages import LANGUAGES, language_name
from tagwise.corpus.model_names import model_title
from tagwise.errors import TagwiseError
from tagwise.jobs import busy, hardware, offers, policy, selection
from tagwise.jobs.language import is_multilingual, language, language_counts, set_language, texts_in
from tagwise.jobs.offers import ModelOffer
from tagwise.jobs.plan import plan, stored_settings
from tagwise.jobs.routing import language_warning, main_language
from tagwise.jobs.selection import JobRequest, Scope
from tagwise.jobs.unavailable import unavailable
from tagwise.query.choices import Choices
from tagwise.store.settings import Saved
from tagwise.store.study import Study, digest
from tagwise.ui.remembered import bound, remembered
from tagwise.ui.tagging.service import prompt_fields, service_fields
from tagwise.ui.text import plain
from tagwise.wording import counted, listed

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

_NOTES = "tagging notes"


def chooser(study: Study, action: DeltaGenerator) -> None:
    """Draws all the choices, and in `action` the button that runs them."""
    st.html(_STYLE)
    gold = Choices.saved(study).gold
    with st.container(horizontal=True):
        _language(study)
        scope = _scope(study, gold)
    with st.container(gap="xsmall"):
        local = _model_list(study, scope)
        requests = [offer.request for offer in local] + _services(study, scope)
    _explain_absent()
    if others := [tagger for tagger in _installed() if tagger.name != "gpt"]:
        with st.expander("More options: other models", key="more-taggers"):
            for tagger in others:
                ticked = [r.settings.model for r in requests if r.settings.tagger == tagger.name]
                _other_models(study, tagger, _language_for(study, tagger), ticked)
            if gold and study.size(gold).tokenised and _on_tokens(study):
                requests += [replace(offer.request, tokens_from=gold) for offer in local]
            _cpu_only()
    with action:
        _run_button(study, requests, local, scope)


def add_taggers(study: Study) -> None:
    """Draws a button that opens to the taggers that have not run, with their download and time."""
    panel = st.popover("Add more taggers", icon=":material/add:", key=_PANEL, on_change="rerun")
    if panel.open:
        with panel:
            _short_chooser(study)


def _short_chooser(study: Study) -> None:
    st.html(_STYLE)
    scope = next(iter(selection.scopes(study, None).values()))
    made = filter(None, map(stored_settings, study.layers().values()))
    with st.container(gap="xsmall", width=560, key="short-chooser"):
        action = st.container(horizontal=True, vertical_alignment="center")
        if scope.ids is not None:
            st.caption(f"{scope.title}. The Taggers page tags the rest.")
        local = _model_list(study, scope, without={(s.tagger, s.model) for s in made})
        requests = [offer.request for offer in local] + _services(study, scope)
        with action:
            _run_button(study, requests, local, scope, closes=_PANEL)


def _installed() -> list[Tagger]:
    return [tagger for tagger in selection.name_taggers() if not policy.missing(tagger)]


def _language(study: Study) -> None:
    """Draws the one language of the texts, to correct, or else how to treat their several."""
    counts = language_counts(study)
    codes = list(dict.fromkeys([*LANGUAGES, *counts, language(study)]))
    if not is_multilingual(study):
        st.selectbox(
            "Language of the texts",
            codes,
            format_func=language_name,
            width=200,
            **bound(study, "language", language(study), partial(set_language, study)),
        )
        return
    options = ["", *dict.fromkeys([*counts, *codes])]
    st.selectbox(
        "Language of the texts",
        options,
        format_func=lambda code: f"Tag all as {language_name(code)}" if code else "Each its own",
        width=200,
        help=plain(f"The study has {texts_in(counts)}. You can correct a language on Corpus."),
        **remembered(study, Saved.tag_all_as, options),
    )


def _one_for_all(study: Study) -> str:
    """Returns the language as which the user wants texts in several to be tagged, if any."""
    return study.settings.tag_all_as if is_multilingual(study) else ""


def _language_for(study: Study, tagger: Tagger) -> str:
    """Returns the language whose models are shown for this tagger."""
    return _one_for_all(study) or main_language(study, tagger) or language(study)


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


def _services(study: Study, scope: Scope) -> list[JobRequest]:
    requests = []
    if remote := [tagger for tagger in _installed() if tagger.remote]:
        st.caption("**At a service, to which your texts are sent**")
    for tagger in remote:
        code = _language_for(study, tagger)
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
            planned = plan(study, settings, only=scope.ids)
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


def _model_list(
    study: Study, scope: Scope, *, without: Collection[tuple[str, str]] = ()
) -> list[ModelOffer]:
    """Draws the models on disk and then the others, and returns those that are ticked.

    `without` names models to leave out, each after its tagger.
    """
    by_tagger = {
        tagger: offers.in_view(study, tagger, _language_for(study, tagger))
        for tagger in offers.local_taggers()
    }
    characters, one_for_all = offers.characters(study, scope), _one_for_all(study)
    shown = [
        offer if one_for_all else offers.for_languages(study, offer, characters)
        for models in by_tagger.values()
        for offer in models
        if (offer.tagger.name, offer.model.name) not in without
    ]
    place = "this computer" if policy.current().models is None else "the server"
    groups = {
        f"On {place}": [offer for offer in shown if offer.on_disk],
        "To download, once": [offer for offer in shown if not offer.on_disk],
    }
    ticked = []
    for title, group in groups.items():
        if group:
            st.caption(f"**{title}**")
            ticked += [offer for offer in group if _row(study, offer, characters)]
    if lacking := [tagger.title for tagger, models in by_tagger.items() if not models]:
        spoken = listed(
            map(language_name, [one_for_all] if one_for_all else language_counts(study)), "or"
        )
        st.caption(plain(f"No model for {spoken} is suggested for {listed(lacking, 'or')}."))
    return ticked


def _other_models(study: Study, tagger: Tagger, code: str, ticked: Sequence[str]) -> None:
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


def _row(study: Study, offer: ModelOffer, characters: Mapping[str, int]) -> bool:
    model = offer.model
    settings = replace(offer.settings, language=_language_for(study, offer.tagger))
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
    cost = offer.cost(offers.characters_read(offer, characters))
    notes = model.note, offers.reach_note(study, offer), cost
    facts = [note[0].upper() + note[1:] for note in notes if note]
    warning = language_warning(study, offer.routing)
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


def _run_button(
    study: Study,
    requests: Sequence[JobRequest],
    local: Sequence[ModelOffer],
    scope: Scope,
    *,
    closes: str | None = None,
) -> None:
    """Draws the button that starts the requests, of which `local` are the models that run here.

    `closes` is the key of a panel around it, which closes if all of them could be started.
    """
    count = sum(request.tokens_from is None for request in requests)

    def run() -> None:
        notes = selection.start_all(study, requests, scope)
        if notes or not busy(study):
            st.session_state[_NOTES] = notes
        elif closes:
            st.session_state[closes] = False

    st.button(
        f"Run {counted(count, 'tagger')}" if count else "Run",
        type="primary",
        icon=":material/play_arrow:",
        disabled=not count,
        key="run-taggers",
        on_click=run,
    )
    if local:
        known = hardware.device() is not None
        st.fragment(_device, run_every=None if known else 1)(offers.download_sentence(local), known)
    elif not count:
        st.caption("Tick at least one tagger.")
    notes = st.session_state.pop(_NOTES, None)
    for note in notes or ():
        st.error(plain(note))
    if notes == []:
        st.success("These taggers have done these texts already.")


def _device(downloads: str, known_before: bool) -> None:
    device = hardware.device()
    if device and not known_before:
        st.rerun()
    whose = "this computer's" if policy.current().models is None else "the server's"
    if device is None:
        where = "Looking for a graphics card, which would be faster…"
    elif device == "CPU" or hardware.cpu_only():
        where = f"They run on {whose} processor (CPU)."
    else:
        where = f"They run on {whose} graphics card, {device}, if it suits them."
    st.caption(plain(f"{downloads} {where}"))
