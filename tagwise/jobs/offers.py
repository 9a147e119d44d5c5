"""The local models on offer for a language, with what each costs, and a light set to start with."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ner_runners.base import Model, Settings, Tagger
from tagwise.jobs import policy, selection
from tagwise.jobs.character_limit import capped
from tagwise.jobs.footprint import needed_mb
from tagwise.jobs.language import language_counts, languages_by_text, spoken_name, suits, texts_in
from tagwise.jobs.order import lengths_in_order
from tagwise.jobs.plan import JobPlan
from tagwise.jobs.routing import Reach, Routing, by_language
from tagwise.jobs.selection import JobRequest, Scope
from tagwise.store.study import Study
from tagwise.wording import byte_size, duration, listed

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
    reach: Reach = "all"
    others: tuple["ModelOffer", ...] = ()
    """The models that come with it, for the texts in other languages."""

    @property
    def routing(self) -> Routing:
        return Routing(self.settings, self.reach)

    @property
    def request(self) -> JobRequest:
        return JobRequest(self.settings, reach=self.reach)

    @property
    def settings(self) -> Settings:
        return Settings(self.tagger.name, self.model.name, self.language)

    @property
    def on_disk(self) -> bool:
        return all(offer.download_mb == 0 for offer in (self, *self.others))

    def cost(self, characters: int) -> str:
        """Says what is downloaded, and roughly how long this much text takes on a laptop."""
        parts = []
        known, unknown = download_mb([self]), _unknown_downloads([self])
        if known:
            parts.append(f"{'over ' if unknown else ''}{byte_size(known * 1e6)} to download")
        elif unknown:
            downloads = f"{unknown} downloads" if unknown > 1 else "a download"
            parts.append(f"{downloads} (most are 0.2 to 2 GB)")
        if speed := self.model.words_per_second:
            seconds = _LOADING_SECONDS * (1 + len(self.others))
            seconds += round(characters / _CHARACTERS_A_WORD / speed)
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


def for_languages(study: Study, offer: ModelOffer, codes: Iterable[str]) -> ModelOffer:
    """Returns the offer for texts in these languages, with the other models that they need."""
    routing = by_language(study, offer.settings)
    routes = filter(None, map(routing.settings_for, codes))
    others = tuple(_offer_of(offer.tagger, route) for route in routes if route != routing.settings)
    return replace(offer, language=routing.settings.language, reach=routing.reach, others=others)


def job_downloads(*jobs: JobPlan) -> str:
    """Says what is downloaded, if anything, by those of these jobs that go by language."""
    models = [
        _offer_of(planned.tagger, part.settings)
        for planned in jobs
        for part in planned.parts
        if planned.routing.reach == "each"
    ]
    return download_sentence(models, "This")


def reach_note(study: Study, offer: ModelOffer) -> str:
    """Says what becomes of the study's texts in other languages than the model's."""
    counts, routes = language_counts(study), offer.routing.routes(study)
    if offer.reach == "all" or len(counts) == 1:
        return ""
    others = [code for code, route in routes.items() if route and route != offer.settings]
    lacking = {code: counts[code] for code, route in routes.items() if route is None}
    notes = []
    if others:
        models = "models" if len(others) > 1 else "model"
        notes.append(f"With its {models} for {listed(map(spoken_name, others))}")
    if lacking:
        notes.append(f"Leaves out {texts_in(lacking)}")
    return ". ".join(notes)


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
    return sum(size or 0 for size in _downloads(offers))


def _unknown_downloads(offers: Sequence[ModelOffer]) -> int:
    return _downloads(offers).count(None)


def _downloads(offers: Sequence[ModelOffer]) -> list[int | None]:
    """A model that serves several languages is downloaded once, unless it goes by the language."""
    sizes = {
        (x.tagger.name, x.model.name, x.model.name == "default" and x.language): x.download_mb
        for offer in offers
        for x in (offer, *offer.others)
    }
    return list(sizes.values())


def download_sentence(offers: Sequence[ModelOffer], subject: str = "The first run") -> str:
    """Says what running these downloads, or nothing if every model is on disk."""
    known, unknown = download_mb(offers), _unknown_downloads(offers)
    if not known:
        return f"{subject} downloads models." if unknown else ""
    return f"{subject} downloads {'over ' if unknown else ''}{byte_size(known * 1e6)}."


def characters(study: Study, scope: Scope) -> dict[str, int]:
    """Returns how much text this scope has for a job to read, by language."""
    lengths, languages = lengths_in_order(study), languages_by_text(study)
    totals: Counter[str] = Counter()
    for id_ in lengths if scope.ids is None else scope.ids:
        if id_ in lengths and id_ in languages:
            totals[languages[id_]] += capped(lengths[id_])
    return dict(totals.most_common())


def characters_read(offer: ModelOffer, by_code: Mapping[str, int]) -> int:
    """Returns how much of what `characters` counted is not left out."""
    return sum(total for code, total in by_code.items() if offer.routing.settings_for(code))


def _offer_of(tagger: Tagger, settings: Settings) -> ModelOffer:
    suggested = (
        model for model in tagger.models(settings.language) if model.name == settings.model
    )
    model = next(suggested, Model(settings.model))
    return ModelOffer(tagger, model, settings.language, tagger.download_mb(settings))


def _offers(tagger: Tagger, models: Iterable[Model], language: str) -> list[ModelOffer]:
    sizes = ((m, tagger.download_mb(Settings(tagger.name, m.name, language))) for m in models)
    return [ModelOffer(tagger, model, language, size) for model, size in sizes]
