"""The local models on offer for a language, with what each costs, and a light set to start with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ner_runners.base import Model, Settings, Tagger
from tagwise.jobs import policy, selection
from tagwise.jobs.character_limit import capped
from tagwise.jobs.footprint import needed_mb
from tagwise.jobs.language import suits
from tagwise.jobs.order import lengths_in_order
from tagwise.jobs.selection import Scope
from tagwise.store.study import Study
from tagwise.wording import byte_size, duration

LIGHT_MB = 500
"""The light set downloads less than this in all."""
LIGHT_MODELS = 2
"""Enough to show a disagreement."""

_CHARACTERS_A_WORD = 5
"""A punctuation mark counts as a word, as it does in the models' speeds."""
_LOADING_SECONDS = 20


@dataclass(frozen=True, slots=True)
class ModelOffer:
    tagger: Tagger
    model: Model
    language: str
    download_mb: int | None
    """0 if it is on disk, None if its size is not known."""

    @property
    def settings(self) -> Settings:
        return Settings(self.tagger.name, self.model.name, self.language)

    @property
    def on_disk(self) -> bool:
        return self.download_mb == 0

    def cost(self, characters: int) -> str:
        """Says what is downloaded, and roughly how long this much text takes on a laptop."""
        parts = []
        if self.download_mb is None:
            parts.append("a download (most are 0.2 to 2 GB)")
        elif self.download_mb:
            parts.append(f"{byte_size(self.download_mb * 1e6)} to download")
        if speed := self.model.words_per_second:
            seconds = _LOADING_SECONDS + characters / _CHARACTERS_A_WORD / speed
            time = "under a minute" if seconds < 45 else f"about {duration(max(90, seconds))}"
            parts.append(f"{time} to run")
        return ", then ".join(parts)


def local_taggers() -> list[Tagger]:
    """Returns the installed taggers that the policy allows and that send no text elsewhere."""
    return [t for t in selection.name_taggers() if not t.remote and not policy.missing(t)]


def in_view(study: Study, tagger: Tagger, language: str) -> list[ModelOffer]:
    """Returns the tagger's default, the models that the user chose, and the others on disk."""
    suggested = {model.name: model for model in policy.current().suggestions(tagger, language)}
    shown = [*list(suggested)[:1], *selection.chosen_models(study, tagger, language)]
    models = {name: Model(name) for name in shown} | suggested
    offers = _offers(tagger, models.values(), language)
    return [offer for offer in offers if offer.on_disk or offer.model.name in shown]


def light_set(language: str) -> list[ModelOffer]:
    """Returns up to two models for the language: those on disk first, and then the fastest."""
    rules = policy.current()
    offers = [
        offer
        for tagger in local_taggers()
        for offer in _offers(tagger, rules.suggestions(tagger, language), language)
        if suits(offer.settings, language)
        and needed_mb(tagger, offer.settings) <= (rules.memory_mb or float("inf"))
    ]
    chosen: list[ModelOffer] = []

    def preference(offer: ModelOffer) -> tuple[bool, bool, bool, int]:
        """Two kinds of tagger disagree more tellingly than two models of one kind."""
        again = any(other.tagger is offer.tagger for other in chosen)
        broad = len(offer.tagger.trained_on(offer.settings)) > 1
        return not offer.on_disk, again, broad, -(offer.model.words_per_second or 0)

    while len(chosen) < min(LIGHT_MODELS, rules.jobs or LIGHT_MODELS):
        room = LIGHT_MB - download_mb(chosen)
        left = [offer for offer in offers if offer not in chosen]
        light = [o for o in left if o.download_mb is not None and o.download_mb < room]
        if not light:
            break
        chosen.append(min(light, key=preference))
    return chosen


def download_mb(offers: Sequence[ModelOffer]) -> int:
    """Returns the sum of the downloads whose size is known."""
    return sum(offer.download_mb or 0 for offer in offers)


def download_sentence(offers: Sequence[ModelOffer]) -> str:
    """Says what running these downloads, or nothing if every model is on disk."""
    known, unknown = download_mb(offers), any(offer.download_mb is None for offer in offers)
    if not known:
        return "The first run downloads models." if unknown else ""
    return f"The first run downloads {'over ' if unknown else ''}{byte_size(known * 1e6)}."


def characters(study: Study, scope: Scope) -> int:
    """Returns how much text a job on this scope reads."""
    lengths = lengths_in_order(study)
    return sum(capped(lengths.get(id_, 0)) for id_ in (lengths if scope.ids is None else scope.ids))


def _offers(tagger: Tagger, models: Iterable[Model], language: str) -> list[ModelOffer]:
    sizes = ((m, tagger.download_mb(Settings(tagger.name, m.name, language))) for m in models)
    return [ModelOffer(tagger, model, language, size) for model, size in sizes]
