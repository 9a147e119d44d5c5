"""What the Taggers page offers, and the jobs that the user's ticks come to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ner_runners import taggers
from ner_runners.base import Settings, Tagger
from ner_runners.gpt import estimate
from ner_runners.llm.endpoint import endpoint_of
from tagwise.corpus.model_names import model_title
from tagwise.errors import TagwiseError
from tagwise.jobs import policy
from tagwise.jobs.character_limit import fitting
from tagwise.jobs.control import start
from tagwise.jobs.language import languages_by_text
from tagwise.jobs.order import lengths_in_order
from tagwise.jobs.plan import JobPlan
from tagwise.jobs.routing import Reach, Routing
from tagwise.query.selection import narrowed
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.wording import byte_size, counted

SAMPLE = 30
TICKED_AT_FIRST = ("flair", "stanza", "xlmr")
"""The local taggers of the paper, which also come first."""


@dataclass(frozen=True, slots=True)
class Scope:
    """Which texts to tag. No ids is all of them."""

    title: str
    ids: Collection[str] | None = None
    is_sample: bool = False


@dataclass(frozen=True, slots=True)
class JobRequest:
    settings: Settings
    key: str | None = None
    tokens_from: str | None = None
    reach: Reach = "all"


def name_taggers() -> list[Tagger]:
    """Returns those that the policy allows, the remote ones last."""
    allowed = (t for t in taggers().values() if t.task == "ner" and policy.current().offers(t))
    return sorted(allowed, key=lambda t: (t.remote, t.name not in TICKED_AT_FIRST, t.name))


def chosen_models(study: Study, tagger: Tagger, language: str) -> list[str]:
    """Returns the user's choice for this language, or else the default if there is one."""
    suggested = [model.name for model in policy.current().suggestions(tagger, language)]
    chosen = study.settings[Saved.models.of(tagger.name, language)]
    if policy.current().models is not None:
        chosen = [name for name in chosen if name in suggested]
    return chosen or suggested[:1]


def download_note(settings: Settings) -> str:
    size = taggers()[settings.tagger].download_mb(settings)
    if size is None:
        return "to download, size unknown (most are 0.2 to 2 GB)"
    return f"{byte_size(size * 1e6)} to download" if size else "ready"


def is_ticked(study: Study, settings: Settings) -> bool:
    """Returns whether the user wants this model run, which at first holds for the paper's."""
    tagger = taggers()[settings.tagger]
    wanted = study.settings.get(Saved.run_tagger.of(tagger.name), tagger.name in TICKED_AT_FIRST)
    return bool(wanted) and settings.model in chosen_models(study, tagger, settings.language)


def tick(study: Study, settings: Settings, ticked: bool) -> None:
    """Saves whether the user wants this model run, and leaves the tagger's others as they show."""
    tagger = taggers()[settings.tagger]
    chosen = chosen_models(study, tagger, settings.language)
    names = [
        n for n in chosen if n != settings.model and is_ticked(study, replace(settings, model=n))
    ]
    choose_models(study, tagger, settings.language, [*names, settings.model] if ticked else names)


def choose_models(study: Study, tagger: Tagger, language: str, names: Sequence[str]) -> None:
    """Ticks these of a tagger's models, and no others."""
    with study.transaction():
        study.settings[Saved.run_tagger.of(tagger.name)] = bool(names)
        if names:
            study.settings[Saved.models.of(tagger.name, language)] = list(names)


def scopes(study: Study, gold: str | None) -> dict[str, Scope]:
    """Returns the choices of texts, the default first.

    That is a sample where the corpus is much larger than one, or too large for a job on this host.
    All choices lie within the selection of documents.
    """
    selected = narrowed(study)
    order = lengths_in_order(selected)
    offered, allowed = {}, fitting(study, order)
    if len(order) > 2 * SAMPLE or len(allowed) < len(order):
        sample = allowed[:SAMPLE]
        offered["sample"] = Scope(f"A sample of {len(sample)} first", sample, is_sample=True)
    if selected.selection:
        offered["all"] = Scope(f"The {counted(len(order), 'selected text')}", list(order))
    else:
        offered["all"] = Scope(f"All {counted(len(order), 'text')}")
    if gold and 0 < selected.size(gold).documents < len(order):
        covered = selected.covered(gold)
        offered["gold"] = Scope(f"The {len(covered):,} with gold", covered)
    return offered


def destination(settings: Settings) -> str:
    """Returns where a remote tagger sends the texts. A linker's model is its address."""
    return settings.model if taggers()[settings.tagger].task == "linking" else endpoint_of(settings)


def sending_note(planned: JobPlan) -> str:
    """Says what a remote tagger will send where."""
    settings, lengths = planned.settings, planned.texts.values()
    if not lengths:
        return "Nothing more will be sent: it has done these texts."
    texts = counted(len(lengths), "text")
    what = f"the beginning of {texts}" if planned.cut else f"{texts} in full"
    note = f"This sends {what} to {destination(settings)}"
    if taggers()[settings.tagger].task == "linking":
        return f"{note}."
    requests, tokens = estimate(settings, lengths)
    return f"{note}: about {tokens:,} tokens in {counted(requests, 'request')}, plus the replies."


def start_all(study: Study, wishes: Sequence[JobRequest], scope: Scope) -> list[str]:
    """Starts what can be started, and returns a message for each that cannot."""
    problems = []
    for wish in wishes:
        try:
            routing = Routing(wish.settings, wish.reach)
            only = _readable_sample(study, routing, scope) if scope.is_sample else scope.ids
            start(study, routing, key=wish.key, tokens_from=wish.tokens_from, only=only)
        except TagwiseError as error:
            problems.append(f"{model_title(wish.settings.model)}: {error}")
    return list(dict.fromkeys(problems))


def _readable_sample(study: Study, routing: Routing, sample: Scope) -> list[str]:
    """The sample, and as many later texts as it has in languages for which there is no model."""
    selected, ids = narrowed(study), list(sample.ids or ())
    languages, routes = languages_by_text(selected), routing.routes(selected)
    readable = (id_ for id_ in lengths_in_order(selected) if routes[languages[id_]])
    return list(dict.fromkeys([*ids, *islice(readable, len(ids))]))
