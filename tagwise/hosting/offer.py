"""Turns a host's settings into the policy for tagging."""

import logging

from ner_runners import taggers
from ner_runners.base import OWN, Settings, Tagger
from ner_runners.llm.endpoint import default_endpoint
from tagwise.corpus.languages import LANGUAGES
from tagwise.corpus.model_names import model_title
from tagwise.hosting.settings import HostSettings
from tagwise.jobs import footprint
from tagwise.jobs.policy import Policy, missing
from tagwise.wording import listed

JOBS = 4
"""For each visitor at a time: the paper's four taggers."""
APP_MB = 400
"""Memory that the app itself is still to take when it starts."""
_ELSEWHERE = "To use it, run Tagwise on your own computer."


def policy_for(settings: HostSettings) -> Policy:
    """Returns the policy, which offers a model only if it is installed and fits in memory."""
    free = max(footprint.CLIENT_MB, int(footprint.available_mb()) - APP_MB)
    memory_mb = min(settings.memory_mb or free, free)
    wanted = dict(_suggested() if settings.models is None else settings.models)
    wanted.setdefault("gpt-slots", wanted.get("gpt", []))
    models: dict[str, list[str]] = {}
    withheld = {}
    for name, tagger in taggers().items():
        asked = wanted.get(name, [])
        if absent := missing(tagger):
            library = "PyTorch" if "torch" in absent else listed(absent)
            withheld[name] = f"{tagger.title} needs {library}, which this server does not have."
            continue
        needs = {model: _needed_mb(tagger, model) for model in asked}
        if fitting := [model for model in asked if needs[model] <= memory_mb]:
            models[name] = fitting
        if large := [model for model in asked if needs[model] > memory_mb]:
            what = listed(map(model_title, large)) if fitting else tagger.title
            withheld[name] = (
                f"This server has too little memory for {what}: it has {memory_mb:,} MB for "
                f"models, and would need about {min(map(needs.__getitem__, large)):,} MB."
            )
    for name in withheld.keys() & (settings.models or {}).keys():
        logging.getLogger(__name__).warning(withheld[name])
    return Policy(
        models=models,
        endpoints=settings.endpoints or [default_endpoint()],
        characters=settings.job_characters,
        jobs=JOBS,
        tokens=settings.key_tokens or None,
        memory_mb=memory_mb,
        local_models=settings.local_models,
        withheld={name: f"{why} {_ELSEWHERE}" for name, why in withheld.items()},
    )


def _suggested() -> dict[str, list[str]]:
    """Each language's default model. A linker's is an address, which only the host may name.

    Training takes the processor for minutes, so the host has to ask for that too.
    """
    return {
        tagger.name: list(
            dict.fromkeys(model.name for code in LANGUAGES for model in tagger.models(code)[:1])
        )
        for tagger in taggers().values()
        if tagger.task not in ("linking", "slots", OWN)
    }


def _needed_mb(tagger: Tagger, model: str) -> int:
    code = next((c for c in LANGUAGES if model in (m.name for m in tagger.models(c))), "en")
    return footprint.needed_mb(tagger, Settings(tagger.name, model, code))
