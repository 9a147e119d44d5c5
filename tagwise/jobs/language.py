"""The languages of a study's texts, which decide the models."""

from collections import Counter
from collections.abc import Mapping

from ner_runners import taggers
from ner_runners.base import Settings
from ner_runners.local.sources import language_code
from tagwise.corpus.languages import OTHER, language_name
from tagwise.query.cache import get_or_compute
from tagwise.store.study import Study
from tagwise.wording import counted, listed

_LANGUAGES_NAMED = 5


def language(study: Study) -> str:
    """Returns the language of most of the texts, else the one chosen for the study, or English."""
    return next(iter(_known(study)[1]), None) or study.settings.language or "en"


def language_counts(study: Study) -> dict[str, int]:
    """Returns the number of texts in each language, the commonest first.

    A text that gives no sign of its language counts for the commonest.
    """
    by_id, counts = _known(study)
    unknown = len(by_id) - sum(counts.values())
    usual = language(study)
    return counts | {usual: counts.get(usual, 0) + unknown} if unknown else counts


def languages_by_text(study: Study) -> Mapping[str, str]:
    """Returns the language that each text is tagged as, by id."""
    by_id, counts = _known(study)
    if len(by_id) == sum(counts.values()):
        return by_id
    usual = language(study)
    return {id_: code or usual for id_, code in by_id.items()}


def is_multilingual(study: Study) -> bool:
    return len(_known(study)[1]) > 1


def is_language_known(study: Study) -> bool:
    return bool(_known(study)[1])


def set_language(study: Study, code: str) -> None:
    """Makes this the language of all the study's texts, or of those selected."""
    with study.transaction():
        if not study.selection:
            study.settings.language = code
        study.set_languages(dict.fromkeys(study.ids(), code))


def suits(settings: Settings, code: str) -> bool:
    """Returns False if the model is known to be for other languages than this one."""
    known = taggers()[settings.tagger].trained_on(settings)
    return not known or language_code(code) in known


def spoken_name(code: str) -> str:
    """Returns a language's name as it stands in a sentence."""
    return "another language" if code == OTHER else language_name(language_code(code))


def texts_in(counts: Mapping[str, int], noun: str = "text") -> str:
    """Returns, say, '26 texts in French and 1 in Latin'."""
    ranked = Counter(counts).most_common()
    named = ranked if len(ranked) <= _LANGUAGES_NAMED + 1 else ranked[:_LANGUAGES_NAMED]
    parts = [
        f"{f'{number:,}' if place else counted(number, noun)} in {spoken_name(code)}"
        for place, (code, number) in enumerate(named)
    ]
    if rest := ranked[len(named) :]:
        parts.append(f"{sum(number for _, number in rest):,} in {len(rest)} other languages")
    return listed(parts)


def _known(study: Study) -> tuple[dict[str, str], dict[str, int]]:
    """Returns each text's language, empty if it has none, and how many texts each language has."""

    def read() -> tuple[dict[str, str], dict[str, int]]:
        by_id = {entry.id: entry.language or "" for entry in study.each_entry()}
        return by_id, dict(Counter(filter(None, by_id.values())).most_common())

    key = study.identity, "languages"
    return get_or_compute(key, study.corpus_revision, read, lambda known: 150 * len(known[0]))
