"""Which of a tagger's models reads a text in which language."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from ner_runners import taggers
from ner_runners.base import Settings, Tagger
from tagwise.corpus.model import Layer
from tagwise.jobs import policy
from tagwise.jobs.footprint import needed_mb
from tagwise.jobs.language import is_language_known, language_counts, spoken_name, suits, texts_in
from tagwise.store.study import Study
from tagwise.wording import listed

Reach = Literal["all", "model", "each"]
"""`all`: one model reads every text, as one language. `model`: one model reads the languages that
it is for. `each`: the tagger's default for each language reads the texts in it."""


@dataclass(frozen=True, slots=True)
class Routing:
    """`settings` are those of the main model, after which the layer is named."""

    settings: Settings
    reach: Reach = "all"
    anyway: bool = False
    """Whether the main model reads the texts for which there is no model."""

    def settings_for(self, code: str) -> Settings | None:
        """Returns how to tag a text in this language, or None to leave it out.

        Any but the main model's settings have that language as theirs.
        """
        if self.reach == "all" or code == self.settings.language:
            return self.settings
        chosen = self._default_for(code) if self.reach == "each" else self._same_model_for(code)
        return chosen or (self.settings if self.anyway else None)

    def routes(self, study: Study) -> dict[str, Settings | None]:
        """Returns `settings_for` each of the study's languages, the commonest first."""
        return {code: self.settings_for(code) for code in language_counts(study)}

    @property
    def provenance(self) -> dict[str, Any]:
        """What a layer records of it, besides the settings."""
        stated = {"reach": self.reach} if self.reach != "all" else {}
        return stated | {"anyway": True} if stated and self.anyway else dict(stated)

    def _default_for(self, code: str) -> Settings | None:
        tagger = taggers()[self.settings.tagger]
        if (model := default_model(tagger, code)) == self.settings.model:
            return self._same_model_for(code)
        if model is None:
            return None
        other, memory_mb = replace(self.settings, model=model, language=code), _memory_mb()
        return other if suits(other, code) and needed_mb(tagger, other) <= memory_mb else None

    def _same_model_for(self, code: str) -> Settings | None:
        main, tagger = self.settings, taggers()[self.settings.tagger]
        told = replace(main, language=code)
        suggested = any(model.name == main.model for model in tagger.models(code))
        if tagger.reads_language and suggested and suits(told, code):
            return told
        return main if suits(main, code) or len(tagger.trained_on(main)) > 1 else None


def as_routing(wanted: Settings | Routing) -> Routing:
    """Bare settings tag every text as their language."""
    return wanted if isinstance(wanted, Routing) else Routing(wanted)


def stored_settings(layer: Layer) -> Settings | None:
    """Returns how a layer was made, if a job made it."""
    stored = layer.provenance.get("settings")
    try:
        return Settings(**stored) if layer.kind == "tagger" and stored else None
    except TypeError:
        return None


def stored_routing(layer: Layer) -> Routing | None:
    """Returns which models a layer goes on with, if a job made it."""
    if (settings := stored_settings(layer)) is None:
        return None
    reach = layer.provenance.get("reach")
    if reach not in ("model", "each") or settings.tagger not in taggers():
        return Routing(settings)
    return Routing(settings, reach, bool(layer.provenance.get("anyway")))


def follows_languages(tagger: Tagger) -> bool:
    """A service, a list and a trained model read every text."""
    return tagger.task == "ner" and not tagger.remote


def default_model(tagger: Tagger, code: str) -> str | None:
    """Returns the first of the tagger's suggestions for a language that may be run here."""
    suggested = {model.name for model in tagger.models(code)}
    allowed = (model.name for model in policy.current().suggestions(tagger, code))
    return next((name for name in allowed if name in suggested), None)


def main_language(study: Study, tagger: Tagger) -> str | None:
    """Returns the study's commonest language among those for which the tagger has a model."""
    for code in language_counts(study):
        model = default_model(tagger, code)
        if model and suits(Settings(tagger.name, model, code), code):
            return code
    return None


def by_language(study: Study, settings: Settings, *, named: bool = False) -> Routing:
    """Returns the routing for a model that was chosen without a language for all texts.

    A language's default stands for the defaults of the other languages, unless it was `named`.
    A model for a language that the study lacks is being tried on purpose, and reads every text.
    """
    tagger = taggers()[settings.tagger]
    if not follows_languages(tagger):
        return Routing(settings)
    if not named and settings.model == default_model(tagger, settings.language):
        return Routing(settings, "each")
    trained_on = list(tagger.trained_on(settings))
    if len(trained_on) != 1:
        return Routing(settings, "model")
    if trained_on[0] not in language_counts(study):
        return Routing(settings)
    return Routing(replace(settings, language=trained_on[0]), "model")


def unnamed(study: Study, settings: Settings) -> Routing:
    """Returns the routing of a tagger for which neither a model nor a language was given.

    Its model is empty if the tagger suggests none.
    """
    tagger, code = taggers()[settings.tagger], settings.language
    if follows_languages(tagger):
        code = main_language(study, tagger) or ("en" if default_model(tagger, "en") else code)
    model = next((model.name for model in tagger.models(code)), "")
    return by_language(study, replace(settings, model=model, language=code))


def language_warning(study: Study, wanted: Settings | Routing) -> str | None:
    """Returns a sentence if the main model is to read a language that it was not trained on."""
    routing = as_routing(wanted)
    settings = routing.settings
    counts = language_counts(study) if is_language_known(study) else {}
    foreign = {
        code: number
        for code, number in counts.items()
        if not suits(settings, code) and routing.settings_for(code) == settings
    }
    known = list(taggers()[settings.tagger].trained_on(settings))
    trained = f"{len(known)} languages" if len(known) > 3 else listed(map(spoken_name, known))
    if not suits(settings, settings.language):
        texts = spoken_name(settings.language)
    elif not foreign:
        return None
    elif len(counts) == 1:
        texts = f"{spoken_name(next(iter(counts)))}, which these texts seem to be in"
    else:
        return f"This model was trained on {trained}. Expect many mistakes in {texts_in(foreign)}."
    return f"This model was trained on {trained}, not on {texts}. Expect many mistakes."


def _memory_mb() -> float:
    return policy.current().memory_mb or float("inf")
