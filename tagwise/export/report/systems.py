"""Each system in a few words for the methods paragraph, from what its layer says of itself."""

import json
import re
from collections.abc import Mapping
from typing import Any

from ner_runners.base import Settings
from ner_runners.name_list import LIST
from ner_runners.spacy import SPACY
from ner_runners.trained import BLANK, TRAINED
from ner_runners.xlmr import XLMR
from tagwise.compare.rankings import measure_name
from tagwise.corpus.model import Layer
from tagwise.corpus.model_names import is_path, model_title
from tagwise.decide.running_cost import tagger_of
from tagwise.export.report.references import ARCHITECTURES, Cited, joined, public_model, title_key
from tagwise.jobs.plan import stored_settings
from tagwise.query.coverage import read_in_part
from tagwise.store.study import Study
from tagwise.wording import counted, listed

Provenance = Mapping[str, Any]
_ON_THE_HUB = ("flair", XLMR.name, TRAINED.name)


def described(study: Study, name: str) -> Cited:
    """Returns a layer's name, with how it was made in brackets."""
    facts = [_origin(study, study.layer(name))]
    if partial := len(read_in_part(study, name)):
        facts.append(Cited(f"on only part of {counted(partial, 'text')}"))
    text, references = joined(facts, ", ")
    return Cited(f"{name} ({text})", references)


def prompt_of(layer: Layer) -> str | None:
    """Returns the prompt of a language model's layer."""
    prompt = layer.provenance.get("prompt") or _options(layer.provenance).get("prompt")
    return str(prompt) if prompt else None


def _origin(study: Study, layer: Layer) -> Cited:
    provenance, settings = layer.provenance, stored_settings(layer)
    if layer.is_combined and layer.made_from:
        return Cited(_combination(layer))
    if settings and settings.tagger == LIST.name:
        slips = ", allowing for OCR slips" if settings.options.get("slips") else ""
        names = counted(provenance.get("listed", 0), "name")
        return Cited(f"the longest matches in a list of {names}{slips}")
    if settings and settings.tagger == TRAINED.name:
        return _trained(provenance, settings)
    if layer.kind == "corrected":
        return Cited("a tagger's names as we corrected them")
    if not provenance.get("model"):
        return Cited("annotations" if layer.by_people else "names read from files")
    return _model(study, layer)


def _combination(layer: Layer) -> str:
    provenance = layer.provenance
    members = listed(layer.made_from)
    if provenance.get("lenses"):
        members += f", seen through {listed(provenance['lenses'])}"
    if layer.kind != "combination":
        return f"the names found by at least {provenance.get('at_least')} of {members}"
    learned = provenance["learned"]
    source = "names checked against the reference" if learned["from"] == "gold" else "answers"
    return (
        f"those names of {members} that a regularised logistic model kept, which was fitted to "
        f"{learned['names']:,} {source} and tuned to {measure_name(learned['beta'])}, with what it "
        f"learned from decided by {learned['folds']}-fold cross-validation"
    )


def _trained(provenance: Provenance, settings: Settings) -> Cited:
    options = settings.options
    start = "a new spaCy pipeline" if settings.model == BLANK else model_title(settings.model)
    library = SPACY if "spacy" in provenance.get("libraries", {}) else XLMR
    training = Cited(
        f"{start} trained on {options.get('names')} names in {options.get('passages')} annotated "
        "passages",
        (library.citation, _hub_entry(provenance, revision=None)),
    )
    tested = f"with those passages tagged by {options.get('folds')}-fold cross-validation"
    return joined(
        [training, _architecture(provenance), *_libraries(provenance), Cited(tested)], ", "
    )


def _model(study: Study, layer: Layer) -> Cited:
    provenance, tagger = layer.provenance, tagger_of(study, layer.name)
    # After a plus comes the version of how Tagwise prepares a text.
    revision = re.sub(r"\+\d+$", "", str(provenance.get("revision") or ""))
    if tagger is XLMR:
        kind = _architecture(provenance) if "architecture" in provenance else Cited("a transformer")
    elif tagger and tagger.name == "gpt":
        kind = Cited("a language model")
    else:
        kind = Cited(tagger.title if tagger else "")
    model = str(provenance["model"])
    name = f"{'local ' if is_path(model) else ''}model {model_title(model)}"
    references: tuple[str, ...] = ()
    if tagger:
        references = (_hub_entry(provenance, revision), *_card_entries(provenance), tagger.citation)
    options = {k: v for k, v in _options(provenance).items() if k != "prompt"}
    facts = [
        *_card_facts(provenance),
        *(f"{key} {json.dumps(value, ensure_ascii=False)}" for key, value in options.items()),
        *_requested(provenance),
    ]
    if prompt_of(layer):
        facts.append("with the prompt given below")
    if provenance.get("marks"):
        facts.append(
            "each name that it listed being marked wherever it stood in that piece of text"
        )
    revised = Cited(f"revision {revision}" if revision else "")
    return joined(
        [kind, Cited(name, references), revised, *_libraries(provenance), *map(Cited, facts)], ", "
    )


def _architecture(provenance: Provenance) -> Cited:
    model_type = str(provenance.get("architecture") or "")
    if known := ARCHITECTURES.get(model_type):
        return Cited(f"{known.title} architecture, {known.authors}", (known.reference,))
    return Cited(f"{model_type} architecture" if model_type else "")


def _libraries(provenance: Provenance) -> list[Cited]:
    return [Cited(f"{name} {number}") for name, number in provenance.get("libraries", {}).items()]


def _hub_entry(provenance: Provenance, revision: str | None) -> str:
    model = str(provenance.get("model"))
    public = not is_path(model) and re.fullmatch(r"[\w.-]+/[\w.-]+", model)
    if not (public and provenance.get("tagger") in _ON_THE_HUB):
        return ""
    licences = provenance.get("card", {}).get("license", ())
    facts = ["Model", f"revision {revision}"] if revision else ["Model"]
    facts += [f"licence {licence}" for licence in licences]
    return public_model(model, ", ".join(facts))


def _card_facts(provenance: Provenance) -> list[str]:
    card = provenance.get("card", {})
    stated = [
        f"{words} {listed(card[fact])}"
        for fact, words in (("base_model", "built on"), ("datasets", "trained on"))
        if card.get(fact)
    ]
    return [f"by its card {' and '.join(stated)}"] if stated else []


def _card_entries(provenance: Provenance) -> list[str]:
    """What the model's makers ask to be cited, but for the papers of other architectures."""
    entries = list(provenance.get("card", {}).get("citations", ()))
    if "architecture" not in provenance:
        return entries
    papers = {title_key(architecture.reference) for architecture in ARCHITECTURES.values()}
    return [entry for entry in entries if title_key(entry) not in papers]


def _options(provenance: Provenance) -> Provenance:
    settings = provenance.get("settings")
    return settings.get("options", {}) if isinstance(settings, dict) else {}


def _requested(provenance: Provenance) -> list[str]:
    """The parameters that a language model's service accepted. They can change during a run."""
    used = provenance.get("parameters")
    sets = [each for each in used if isinstance(each, dict)] if isinstance(used, list) else []
    spelled = (listed(f"{name} {value}" for name, value in each.items()) for each in sets)
    facts = [f"requested with {', or with '.join(spelled)}"] if sets else []
    if any("temperature" not in each for each in sets):
        facts.append("at the service's own temperature, so that another run may answer otherwise")
    return facts
