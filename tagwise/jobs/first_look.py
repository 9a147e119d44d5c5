"""What "Find the names" does: it guesses the language and starts the light set."""

from dataclasses import dataclass

from tagwise.corpus.languages import LANGUAGES
from tagwise.errors import TagwiseError
from tagwise.jobs import offers, policy, selection
from tagwise.jobs.language import language
from tagwise.jobs.order import tagging_order
from tagwise.jobs.selection import JobRequest, Scope
from tagwise.store.study import Study
from tagwise.wording import byte_size, counted


@dataclass(frozen=True, slots=True)
class FirstLook:
    document: str
    """The one to show, which is among the first to be tagged."""
    sentence: str
    """What was started."""


def start_first_look(study: Study, document: str | None = None) -> FirstLook:
    """Tags all texts with the light set. Of many, it tags `document`, or else a sample.

    Raises if no tagger could be started.
    """
    order, code = tagging_order(study), language(study)
    if not order:
        raise TagwiseError("The study has no texts to find names in. Add some first.")
    if not (light := offers.light_set(code)):
        raise TagwiseError(
            f"There is no small model for {LANGUAGES[code]} here. "
            "On the Taggers page you can choose a larger one, or another language."
        )
    scope = next(iter(selection.scopes(study, None).values()))
    part = "" if scope.ids is None else f" They start on {len(scope.ids)} of {len(order):,} texts."
    if document and scope.ids is not None:
        scope, part = Scope(document, [document]), " They read only this text."
    problems = selection.start_all(study, [JobRequest(offer.settings) for offer in light], scope)
    if len(problems) == len(light):
        raise TagwiseError(problems[0])
    names = counted(len(light) - len(problems), "small tagger")
    size = offers.download_mb(light)
    download = f"{byte_size(size * 1e6)} is downloaded first" if size else "Nothing is downloaded"
    said = f"Looking for names in {LANGUAGES[code]}, with {names}.{part} {download}."
    said += " You can change the language on Taggers."
    return FirstLook(document or order[0], " ".join([said, *problems]))


def promise(code: str) -> str:
    """Says, before there is a text, what finding its names takes if it is in this language."""
    if policy.current().models is not None:
        return "Small programs on this server read your text."
    light = offers.light_set(code)
    size, most = offers.download_mb(light), f"under {offers.LIGHT_MB} MB"
    here = "Your text stays on this computer."
    if not light:
        return f"{here} The first time, {most} is downloaded."
    needs = f"a download of {byte_size(size * 1e6)}" if size else "no download"
    return f"{here} {LANGUAGES[code]} needs {needs}; any other language {most}, once."
