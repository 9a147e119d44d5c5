"""What "Find the names" does: it starts the light set for the texts' language."""

from dataclasses import dataclass, replace

from tagwise.corpus.languages import language_name
from tagwise.errors import TagwiseError
from tagwise.jobs import offers, policy, selection
from tagwise.jobs.language import language_counts, languages_by_text, spoken_name
from tagwise.jobs.offers import ModelOffer
from tagwise.jobs.order import tagging_order
from tagwise.jobs.selection import Scope
from tagwise.store.study import Study
from tagwise.wording import byte_size, counted, listed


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
    order, languages = tagging_order(study), languages_by_text(study)
    if not order:
        raise TagwiseError("The study has no texts to find names in. Add some first.")
    candidates = [languages[document]] if document else list(language_counts(study))
    code = next(filter(offers.light_set, candidates), None)
    if code is None:
        raise TagwiseError(
            f"There is no small model for {spoken_name(candidates[0])} here. "
            "On the Taggers page you can choose a larger one, or another language."
        )
    sample = next(iter(selection.scopes(study, None).values())).ids
    ids = order if sample is None else [document] if document else list(sample)
    part = "" if sample is None else f" They start on {len(ids)} of {len(order):,} texts."
    if document and sample is not None:
        part = " They read only this text."
    codes = list(dict.fromkeys([code, *(languages[id_] for id_ in ids)]))
    light, problems, read = _within_budget(study, offers.light_set(code), codes), [], set()
    for offer in light:
        its_codes = _languages_read(offer, codes)
        scope = Scope("", [id_ for id_ in ids if languages[id_] in its_codes])
        problems += selection.start_all(study, [offer.request], scope)
        read |= its_codes
    if len(problems) == len(light):
        raise TagwiseError(problems[0])
    names = counted(len(light) - len(problems), "small tagger")
    size = offers.download_mb(light)
    download = f"{byte_size(size * 1e6)} is downloaded first" if size else "Nothing is downloaded"
    spoken = listed(spoken_name(each) for each in codes if each in read)
    said = f"Looking for names in {spoken}, with {names}.{part} {download}."
    if unread := [spoken_name(each) for each in codes if each not in read]:
        said += f" They leave out the texts in {listed(unread)}: see Taggers."
    elif len(codes) == 1:
        said += " You can change the language on Taggers."
    first = next((id_ for id_ in ids if languages[id_] == code), ids[0])
    return FirstLook(document or first, " ".join([said, *problems]))


def _within_budget(study: Study, light: list[ModelOffer], codes: list[str]) -> list[ModelOffer]:
    """Returns the light set with those of its models for other languages that keep it light."""
    room, kept = offers.LIGHT_MB - offers.download_mb(light), []
    for offer in (offers.for_languages(study, offer, codes) for offer in light):
        others = []
        for other in offer.others:
            if other.download_mb is not None and other.download_mb < room:
                room -= other.download_mb
                others.append(other)
        kept.append(replace(offer, others=tuple(others)))
    return kept


def _languages_read(offer: ModelOffer, codes: list[str]) -> set[str]:
    loaded = [offer.settings, *(other.settings for other in offer.others)]
    return {code for code in codes if offer.routing.settings_for(code) in loaded}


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
    return f"{here} {language_name(code)} needs {needs}; any other language {most}, once."
