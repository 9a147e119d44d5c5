"""How a verdict was reached, in a paragraph for an article."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

from ner_runners.base import Settings, Tagger
from ner_runners.name_list import LIST
from ner_runners.spacy import SPACY
from ner_runners.trained import BLANK, TRAINED
from ner_runners.xlmr import XLMR
from scoring.spot_check.stopping import MARGIN
from scoring.uncertainty import RESAMPLES
from tagwise import __version__
from tagwise.compare.rankings import measure_name
from tagwise.corpus.layer_descriptions import other_models
from tagwise.corpus.model import Layer
from tagwise.corpus.model_names import is_path, model_title
from tagwise.decide.evidence import majority, standard_comparison
from tagwise.decide.judges import judges_sentence
from tagwise.decide.running_cost import members, tagger_of
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.verdict import Verdict
from tagwise.derived.gold_versions import was_corrected
from tagwise.derived.passage_gold import finished_passages, passage_layer, passage_log
from tagwise.export.report.references import (
    ARCHITECTURES,
    COCHRAN,
    DAZA,
    EFRON,
    HANSEN,
    HOWARD,
    SCIPY,
    TAGWISE,
    WILCOXON,
    Cited,
    joined,
    public_model,
    title_key,
)
from tagwise.jobs.language import is_multilingual, language_counts, texts_in
from tagwise.jobs.models_used import left_out, models_used
from tagwise.jobs.plan import stored_settings
from tagwise.query.catalogue import catalogue, covered_by_all
from tagwise.query.coverage import part_clause, read_in_part
from tagwise.query.study_labels import study_labels
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted, listed

_RULES = {
    "exact": "the same label, start and end",
    "contained": "the same label and lay inside the reference name",
    "partial": "the same label and overlapped the reference name",
    "bag": "the same label and spelling, anywhere in the document",
    "iob": "the same label and tokens",
}
_JUDGED = {
    "exact": "we judged exactly those words to be a name with that label",
    "partial": "we judged it to overlap a name with that label",
    "bag": "we judged exactly those words to be a name with that label, counted once a document",
}
Provenance = Mapping[str, Any]
_ON_THE_HUB = ("flair", XLMR.name, TRAINED.name)


def involved(verdict: Verdict) -> list[str]:
    """Returns the candidates, and the taggers that they are made of."""
    systems = verdict.evidence.estimates.systems
    return list(dict.fromkeys([*systems, *(m for s in systems for m in members(verdict.study, s))]))


def methods(verdict: Verdict, gold_title: str | None = None) -> Cited:
    """Returns the paragraph, and the works that it rests on. `gold_title` hides a gold's name."""
    study, source = verdict.study, verdict.evidence.source
    names = involved(verdict)
    systems = joined((described(study, name) for name in names), "; ")
    several = len(names) > 1
    what = "named-entity taggers" if several else "a named-entity tagger"
    were = "systems were" if several else "system was"
    corpus = counted(len(catalogue(study)), "document")
    if study.selection:
        corpus += f" ({study.selection}), selected from {len(catalogue(study.whole)):,},"
    opening = (
        f"We evaluated {what} for a corpus of {corpus} with "
        f"Tagwise {__version__}, which builds on the method of Daza and Fokkens."
    )
    gold = partial(_gold, title=gold_title or str(verdict.choices.gold))
    evidence: dict[str, Callable[[Verdict], Iterator[Cited]]]
    evidence = {"gold": gold, "answers": _answers, "agreement": _agreement}
    sentences = [
        Cited(opening, (TAGWISE, DAZA)),
        Cited(_languages(study)),
        Cited(f"The {were}: {systems.text}.", systems.references),
        Cited(_counting(verdict)),
        *evidence[source](verdict),
    ]
    return joined(sentences)


def prompts(verdict: Verdict) -> dict[str, str]:
    """Returns the prompt of each tagger that has one."""
    asked = {name: prompt_of(verdict.study.layer(name)) for name in involved(verdict)}
    return {name: prompt for name, prompt in asked.items() if prompt}


def _languages(study: Study) -> str:
    if not is_multilingual(study):
        return ""
    return (
        f"The corpus had {texts_in(language_counts(study), 'document')}, as stated by the files or "
        "by us, or else as detected with py3langid."
    )


def _counting(verdict: Verdict) -> str:
    choices, mode = verdict.choices, verdict.evidence.mode
    view = View(verdict.study, choices)
    lenses = [
        f"{lens.name}: {lens.title.lower()}"
        + "".join(
            f", {option} {json.dumps(value, ensure_ascii=False)}"
            for option, value in view.options[lens.name].items()
            if value != lens.defaults.get(option)
        )
        for lens in view.lenses
        if not lens.needs_gold or (choices.gold and verdict.evidence.source != "agreement")
    ]
    measure = "F1" if verdict.evidence.source == "agreement" else verdict.measure
    rules = study_labels(verdict.study).rules(choices.labels)
    labels = listed(f"{x} (our rule: “{rules[x]}”)" if x in rules else x for x in choices.labels)
    if verdict.evidence.source == "answers":
        rule = f"A name was right if {_JUDGED[mode.name]} ({mode.name} matching)."
    else:
        rule = (
            f"A name matched if it had {_RULES[mode.name]} ({mode.name} matching, standard "
            "counting: identical names count once, and every overlooked name is a miss)."
        )
    return (
        f"We scored the {'labels' if len(choices.labels) > 1 else 'label'} {labels}"
        f"{_mapped(verdict, view)}, by micro-averaged {measure}. {rule} "
        + (f"Lenses were applied ({'; '.join(lenses)})." if lenses else "No lenses were applied.")
    )


def _mapped(verdict: Verdict, view: View) -> str:
    """Names the layers' own labels that were counted under another."""
    layers = list(verdict.evidence.estimates.systems)
    if verdict.evidence.source == "gold":
        layers.append(str(verdict.choices.gold))
    used = sorted({label for name in layers for label in verdict.study.labels(name)})
    clauses = [
        f"{listed(others)} as {label}"
        for label in verdict.choices.labels
        if (others := [x for x in used if view.labels[x] == label and x != label])
    ]
    return f" (counting {'; '.join(clauses)})" if clauses else ""


def _text_read(verdict: Verdict, documents: Iterable[str]) -> str:
    return part_clause(verdict.study, verdict.choices.systems, documents)


def _gold(verdict: Verdict, title: str) -> Iterator[Cited]:
    study, evidence, gold = verdict.study, verdict.evidence, str(verdict.choices.gold)
    several = len(evidence.estimates.systems) > 1
    part = _text_read(verdict, standard_comparison(study, verdict.choices).documents)
    yield Cited(
        f"The reference was {title}, with {counted(evidence.names, 'name')} in the "
        f"{counted(evidence.documents, 'document')} that it and "
        f"{'all systems' if several else 'the system'} cover{part}."
    )
    if gold == passage_layer(study) and finished_passages(study):
        yield Cited(_passages(study))
    if was_corrected(study, gold):
        yield Cited("It was corrected after looking at the taggers' output.")
    if not evidence.enough:
        yield Cited("That is too little for dependable intervals or tests.")
        return
    yield Cited(
        f"The 95% intervals come from a {'paired ' if several else ''}bootstrap over "
        f"{evidence.unit}s ({RESAMPLES:,} resamples, seed 0, percentiles widened for the number of "
        "units; Efron and Tibshirani 1993).",
        (EFRON,),
    )
    if any(evidence.estimates.room):
        yield Cited(
            "Cross-validation understates a trained model, so its intervals extend upwards as "
            "if its errors fell with the square root of the amount of training data."
        )
    if evidence.unit == "passage":
        yield Cited("The intervals hold for these texts only.")
    if several:
        yield Cited(
            f"Scores per {evidence.unit} were compared with the two-sided signed-rank test "
            f"(Wilcoxon 1945) of SciPy {version('scipy')} (Virtanen et al. 2020), without "
            "correction for multiple comparisons.",
            (WILCOXON, SCIPY),
        )


def _passages(study: Study) -> str:
    done = finished_passages(study)
    passages, seed = counted(len(done), "passage"), study.settings.seed
    drawn = f"It consists of {passages} drawn at random (seed {seed})"
    clauses = {
        "drawn within groups of documents that had too few": sum(bool(x.drawn_for) for x in done),
        "annotated starting from the taggers' suggestions": sum(x.suggested for x in done),
    }
    stated = [f"{counted(n, 'was', 'were')} {words}" for words, n in clauses.items() if n]
    sentence = f"{drawn}, of which {listed(stated)}." if stated else f"{drawn}."
    if skipped := len(passage_log(study)) - len(done):
        sentence += f" We skipped {counted(skipped, 'other passage')}."
    return sentence


def _answers(verdict: Verdict) -> Iterator[Cited]:
    check, several = SpotCheck(verdict.study, verdict.choices), len(verdict.choices.systems) > 1
    sample = check.sample()
    judged = sample.drawn - sample.words_drawn
    pool = counted(len(check.design.pool.candidates) if check.design else 0, "name")
    documents = counted(len(check.documents), "document") + _text_read(verdict, check.documents)
    finders = "some system" if several else "the system"
    yield Cited(
        f"In place of a gold standard we judged {judged:,} of the {pool} that {finders} "
        f"found in {documents}{', without seeing which' if several else ''}."
    )
    if unsure := judged - len(sample.counted):
        yield Cited(f"We left out {counted(unsure, 'name')} of which we were unsure.")
    strata, aim = "label, overlap and frequent spellings", "the interval of its precision"
    if several:
        strata = "label, finders, overlap, word shape and frequent spellings"
        aim = "the differences between the systems and the intervals of their precision"
    yield Cited(
        f"Names were drawn at random (seed {verdict.study.settings.seed}) within strata of "
        f"{strata} (Cochran 1977), allocated adaptively to narrow {aim}. Each stratum's share of "
        "right names was estimated with a hierarchical logistic model and weighted by the "
        "stratum's size; intervals are 95% credible intervals.",
        (COCHRAN,),
    )
    if sample.of_all_names:
        yield Cited(
            f"Recall is of all names. Those that no system found were estimated from the names "
            f"that we put right, and from {counted(len(sample.words), 'unmarked word')} drawn with "
            "known probabilities that lean toward likely names (Hansen and Hurwitz 1943).",
            (HANSEN,),
        )
    elif several:
        yield Cited("Recall is of the names that any tagger found, and so overstates true recall.")
    else:
        yield Cited("Names that the system missed did not come up, so recall was not measured.")
    if several and sample.choice_settled:
        yield Cited(
            f"By a 95% confidence sequence, which allows for looking after every answer (Howard et "
            f"al. 2021), no system beats the chosen one by more than {MARGIN:.0f} points.",
            (HOWARD,),
        )
    elif several:
        yield Cited("We stopped before the answers could show that no other system is better.")
    yield Cited(judges_sentence(verdict.study, by_name=False))


def _agreement(verdict: Verdict) -> Iterator[Cited]:
    evidence, systems = verdict.evidence, verdict.evidence.estimates.systems
    part = _text_read(verdict, covered_by_all(verdict.study, systems))
    reference = (
        "No reference annotation could be used."
        if verdict.choices.gold
        else "There was no reference annotation."
    )
    yield Cited(
        f"{reference} We measured agreement, which does not show which system is right: each "
        f"system's F1 against the names found by at least {majority(len(systems))} systems, in "
        f"{counted(evidence.documents, 'document')}{part}, with 95% intervals from a "
        f"bootstrap over documents ({RESAMPLES:,} resamples, seed 0; Efron and Tibshirani 1993).",
        (EFRON,),
    )


def described(study: Study, name: str) -> Cited:
    """Returns a layer's name, with how it was made in brackets."""
    facts = [_origin(study, study.layer(name))]
    if in_part := len(read_in_part(study, name)):
        facts.append(Cited(f"on only part of {counted(in_part, 'text')}"))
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
    return _models(study, layer)


def _models(study: Study, layer: Layer) -> Cited:
    """Returns each model that has read a document, with its languages where there are several."""
    tagger = tagger_of(study, layer.name)
    lacking = left_out(study, layer)
    by_language = "reach" in layer.provenance and is_multilingual(study)
    if not (by_language or other_models(layer) or lacking):
        return _model(layer, tagger)
    parts = []
    for use in models_used(study, layer):
        text, references = _model(replace(layer, provenance=use.provenance), tagger)
        parts.append(Cited(f"for {texts_in(use.texts, 'document')}: {text}", references))
    if lacking:
        documents = texts_in(lacking.counts, "document")
        parts.append(Cited(f"leaving out {documents}, for want of a model"))
    return joined(parts, "; ")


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


def _model(layer: Layer, tagger: Tagger | None) -> Cited:
    provenance = layer.provenance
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
