"""How a verdict was reached, in a paragraph for an article."""

import json
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from scoring.uncertainty import RESAMPLES
from tagwise import __version__
from tagwise.compare.gold_versions import was_corrected
from tagwise.decide.evidence import majority
from tagwise.decide.gold_making import finished, own_layer
from tagwise.decide.running_cost import members, tagger_of
from tagwise.decide.spot_check import SpotCheck, seed
from tagwise.decide.verdict import Verdict
from tagwise.export.report.own_taggers import own_tagger
from tagwise.jobs.character_limit import CUT_AT
from tagwise.query.catalogue import catalogue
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


def involved(verdict: Verdict) -> list[str]:
    """Returns the candidates, and the taggers that they are made of."""
    systems = verdict.evidence.estimates.systems
    return list(dict.fromkeys([*systems, *(m for s in systems for m in members(verdict.study, s))]))


def methods(verdict: Verdict) -> str:
    study, source = verdict.study, verdict.evidence.source
    described = "; ".join(_described(study, name) for name in involved(verdict))
    opening = (
        f"We evaluated named-entity taggers on a corpus of "
        f"{counted(len(catalogue(study)), 'document')} with Tagwise {__version__}, which builds on "
        f"the method of Daza and Fokkens. The systems were: {described}."
    )
    evidence = {"gold": _gold, "answers": _answers, "agreement": _agreement}[source](verdict)
    return f"{opening} {_counting(verdict)} {evidence}"


def prompts(verdict: Verdict) -> dict[str, str]:
    """Returns the prompt of each tagger that has one."""
    found = {}
    for name in involved(verdict):
        how = verdict.study.layer(name).provenance
        if prompt := how.get("prompt") or _options(how).get("prompt"):
            found[name] = str(prompt)
    return found


def _options(provenance: Mapping[str, Any]) -> Mapping[str, Any]:
    settings = provenance.get("settings")
    return settings.get("options", {}) if isinstance(settings, dict) else {}


def _described(study: Study, name: str) -> str:
    layer = study.layer(name)
    how = layer.provenance
    if own := own_tagger(layer):
        return f"{name} ({own})"
    if layer.kind == "vote" and "members" in how:
        seen = f", seen through {listed(how['lenses'])}" if how.get("lenses") else ""
        rule = f"at least {how.get('at_least')} of {listed(how['members'])}"
        return f"{name} (the names found by {rule}{seen})"
    if not how.get("model"):
        return f"{name} ({'annotations' if layer.kind == 'human' else 'imported output'})"
    tagger, options = tagger_of(study, name), _options(how)
    facts = [
        tagger.title if tagger else None,
        f"model {how['model']}",
        how.get("revision") and f"revision {how['revision']}",
        *(f"{library} {number}" for library, number in how.get("libraries", {}).items()),
        *(f"{k} {json.dumps(v, ensure_ascii=False)}" for k, v in options.items() if k != "prompt"),
        *_requested(how),
        how.get(CUT_AT) and f"on at most the first {how[CUT_AT]:,} characters of each text",
        (how.get("prompt") or options.get("prompt")) and "with the prompt given below",
    ]
    return f"{name} ({', '.join(filter(None, facts))})"


def _requested(provenance: Mapping[str, Any]) -> list[str]:
    """The parameters that a language model's service accepted. They can change during a run."""
    used = provenance.get("parameters")
    sets = [each for each in used if isinstance(each, dict)] if isinstance(used, list) else []
    described = (listed(f"{name} {value}" for name, value in each.items()) for each in sets)
    facts = [f"requested with {', or with '.join(described)}"] if sets else []
    if any("temperature" not in each for each in sets):
        facts.append("at the service's own temperature, so that another run may answer otherwise")
    return facts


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
    edits = [f"{label} as {to}" for label, to in choices.label_map.items()]
    measure = "F1" if verdict.evidence.source == "agreement" else verdict.measure
    rules = study_labels(verdict.study).rules(choices.labels)
    labels = (f"{x} (our rule: “{rules[x]}”)" if x in rules else x for x in choices.labels)
    return (
        f"We scored the labels {listed(labels)}"
        + (f", counting {listed(edits)}" if edits else "")
        + f", by micro-averaged {measure}. A name matched if it had {_RULES[mode.name]} "
        f"({mode.name} matching, standard counting: identical names count once, and every "
        "overlooked name is a miss). "
        + (f"Lenses were applied ({'; '.join(lenses)})." if lenses else "No lenses were applied.")
    )


def _gold(verdict: Verdict) -> str:
    study, evidence, gold = verdict.study, verdict.evidence, str(verdict.choices.gold)
    text = (
        f"The reference was {gold}, with {counted(evidence.names, 'name')} in the "
        f"{counted(evidence.documents, 'document')} that it and all systems cover."
    )
    if gold == own_layer(study) and (done := finished(study)):
        suggested = sum(entry["suggested"] for entry in done)
        text += (
            f" It consists of {counted(len(done), 'passage')} drawn at random "
            f"(seed {seed(study)}), of which {suggested} were annotated starting from the "
            "taggers' suggestions."
        )
    if was_corrected(study, gold):
        text += " It was corrected after looking at the taggers' output."
    if not evidence.enough:
        return f"{text} That is too little for dependable intervals or tests."
    text += (
        f" The 95% intervals come from a paired bootstrap over {evidence.unit}s ({RESAMPLES:,} "
        "resamples, seed 0, percentiles widened for the number of units; "
        "Efron and Tibshirani 1993)."
    )
    if any(evidence.estimates.room):
        text += (
            " Cross-validation understates a trained model, so its intervals extend upwards as "
            "if its errors fell with the square root of the amount of training data."
        )
    if evidence.unit == "passage":
        text += " They hold for these texts only."
    if len(evidence.estimates.systems) > 1:
        text += (
            f" Scores per {evidence.unit} were compared with the two-sided signed-rank test "
            f"(Wilcoxon 1945) of SciPy {version('scipy')} (Virtanen et al. 2020), without "
            "correction for multiple comparisons."
        )
    return text


def _answers(verdict: Verdict) -> str:
    check = SpotCheck(verdict.study, verdict.choices)
    sample = check.sample()
    pool = len(check.design.pool.candidates) if check.design else 0
    return (
        f"In place of a gold standard we judged {sample.drawn:,} of the {counted(pool, 'name')} "
        f"that some system found in {counted(len(check.documents), 'document')}, without seeing "
        f"which ({sample.drawn - len(sample.counted)} judged unsure were left out). Names were "
        f"drawn at random (seed {seed(verdict.study)}) within strata of label, finders, overlap, "
        "word shape and frequent spellings (Cochran 1977), allocated adaptively to narrow the "
        "differences between the systems and the intervals of their precision. Each stratum's "
        "share of right names was estimated with a hierarchical logistic model and weighted by the "
        "stratum's size; intervals are 95% credible intervals. Recall is relative to the names "
        "that some system found, and so overstates true recall."
    )


def _agreement(verdict: Verdict) -> str:
    evidence = verdict.evidence
    return (
        "There was no reference annotation. We measured agreement, which does not show which "
        "system is right: each system's F1 against the names found by at least "
        f"{majority(len(evidence.estimates.systems))} systems, in "
        f"{counted(evidence.documents, 'document')}, with 95% intervals from a bootstrap over "
        f"documents ({RESAMPLES:,} resamples, seed 0; Efron and Tibshirani 1993)."
    )
