"""What may be run. On a laptop, everything; a host installs a stricter `Policy`."""

import logging
import re
import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from ner_runners.base import Model, Settings, Tagger
from ner_runners.name_list import LIST
from ner_runners.trained import TRAINED
from tagwise.corpus.languages import LANGUAGES
from tagwise.corpus.model_names import model_title, without_path
from tagwise.errors import SetupError, TagwiseError
from tagwise.store.workspace import data_folder
from tagwise.wording import counted, listed

NO_TRAINING = "This server does not train models. For that, run Tagwise on your own computer."
_ADDRESS_OPTIONS = ("base_url", "endpoint", "url")


@dataclass(frozen=True, slots=True)
class Policy:
    """None is no limit."""

    models: Mapping[str, Collection[str]] | None = None
    """For each tagger that may be used, its models."""
    endpoints: Collection[str] | None = None
    """The addresses that settings may name."""
    characters: int | None = None
    """The most text in one job. Of a longer text, the beginning is tagged."""
    jobs: int | None = None
    """The most jobs that one workspace has in the queue."""
    tokens: int | None = None
    """The most tokens that all jobs together spend on the key in the environment."""
    memory_mb: int | None = None
    """The most memory for all loaded models. With it, a model that needs more is refused."""
    local_models: int | None = None
    """The most models in memory at a time, not counting those that a service runs."""
    withheld: Mapping[str, str] = field(default_factory=dict)
    """For each tagger that the server cannot offer, or only in part, a sentence that says why."""

    def offers(self, tagger: Tagger) -> bool:
        return self.models is None or bool(self.models.get(tagger.name))

    def suggestions(self, tagger: Tagger, language: str) -> list[Model]:
        """Returns the models to choose from, the default first, without those for other
        languages."""
        ours = {model.name: model for model in tagger.models(language)}
        if self.models is None:
            return list(ours.values())
        suggested = {model.name for code in LANGUAGES for model in tagger.models(code)}
        allowed = [n for n in self.models.get(tagger.name, ()) if n in ours or n not in suggested]
        others = [Model(name) for name in allowed if name not in ours]
        return [ours[name] for name in allowed if name in ours] + others

    def check_settings(self, settings: Settings) -> None:
        """Comes before anything looks at the model's name, which may be a path or an address."""
        if settings.tagger == LIST.name:  # It loads nothing but what the study holds.
            return
        if self.models is not None:
            if settings.tagger == TRAINED.name and not self.offers(TRAINED):
                raise TagwiseError(NO_TRAINING)
            if not re.fullmatch("[a-z]{2,3}", settings.language):
                raise TagwiseError("The language must be a code such as nl or en.")
            allowed = self.models.get(settings.tagger, ())
            if settings.model not in allowed:
                raise TagwiseError(
                    f"This server does not run {model_title(settings.model)}. "
                    f"Choose {listed(map(model_title, allowed), 'or') or 'another tagger'}, "
                    "or run Tagwise on your own computer."
                )
        if self.endpoints is not None:
            known = {endpoint.rstrip("/") for endpoint in self.endpoints}
            named = [str(settings.options.get(option) or "") for option in _ADDRESS_OPTIONS]
            if "://" in settings.model and self.models is None:  # Else the host has listed it.
                named.append(settings.model)
            if any(address and address.rstrip("/") not in known for address in named):
                raise TagwiseError(
                    f"This server sends texts to {listed(sorted(known), 'or') or 'no service'} "
                    "and nowhere else. To use another, run Tagwise on your own computer."
                )

    def told(self, error: TagwiseError, model: str) -> str:
        """Returns what to tell the user of a failure. A visitor cannot mend the server, and is not
        shown its folders: that goes to the host's terminal."""
        if self.models is None:
            return str(error)
        if not isinstance(error, SetupError):
            return without_path(str(error), model)
        logging.getLogger(__name__).warning("%s", error)
        cause = without_path(error.cause, model)
        return f"On this Tagwise server: {cause} Choose another model, or tell the host."

    def check_size(self, *, characters: int, queued: int, memory_mb: int) -> None:
        """Raises if a job is too large for the policy.

        `queued` is the number of jobs that the workspace has already.
        """
        if self.characters is not None and characters > self.characters:
            raise TagwiseError(
                f"This server tags at most {self.characters:,} characters at a time, and these "
                f"texts have {characters:,}. Tag a sample, or run Tagwise on your own computer."
            )
        if self.jobs is not None and queued >= self.jobs:
            raise TagwiseError(
                f"This server runs {counted(self.jobs, 'tagger')} at a time for each visitor. "
                "Wait for one to finish, or stop one."
            )
        if self.memory_mb is not None and memory_mb > self.memory_mb:
            raise TagwiseError(
                "This server has too little memory for that model. Choose a smaller one, "
                "or run Tagwise on your own computer."
            )

    def check_spending(self) -> None:
        """Comes before each request on the key in the environment."""
        if self.tokens is not None and spent() >= self.tokens:
            raise TagwiseError("This server's budget for the service is used up. Use your own key.")

    def spend(self, tokens: int) -> None:
        """Adds to a total that outlasts a restart, if there is a cap."""
        if self.tokens is not None:
            with _spending:
                new = _account().with_suffix(".new")
                new.parent.mkdir(parents=True, exist_ok=True)
                new.write_text(str(spent() + tokens), encoding="utf-8")
                new.replace(_account())


_policy = Policy()
_spending = threading.RLock()


def current() -> Policy:
    return _policy


def install(policy: Policy) -> None:
    """Sets the policy for this process."""
    global _policy
    _policy = policy


def spent() -> int:
    """Returns the tokens spent under a cap. Deleting the file starts the count again."""
    with _spending:
        return int(_account().read_text(encoding="utf-8")) if _account().exists() else 0


def missing(tagger: Tagger) -> list[str]:
    """Returns the libraries that the tagger needs and that are not installed."""
    return [module for module in tagger.needs if find_spec(module.partition(".")[0]) is None]


def _account() -> Path:
    return data_folder() / "tokens-spent.txt"
