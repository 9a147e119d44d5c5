"""How a site's names were found, and how far they can be trusted, by the code of the report."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from tagwise.decide.pitfalls import pitfalls
from tagwise.decide.verdict import NoEvidenceError, Verdict
from tagwise.decide.verdict_tables import recall_note
from tagwise.decide.verdict_words import cautions
from tagwise.derived.corrected_layer import correction_count
from tagwise.export.report.methods import described, methods, prompt_of, prompts
from tagwise.export.site.publication import coverage_note, label_title
from tagwise.judgements.answers import saved_answers
from tagwise.names.index import NameIndex
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tagwise.wording import counted, listed

_MEASURES = {
    "precision": "Of the names that it gives, the share that is right (precision)",
    "recall": "Of the real names, the share that it finds (recall)",
}
_FOR_READERS = {
    "duplicates": "Repeated texts count more than once in these figures.",
    "offsets": "Some names do not stand where their source says.",
    "no offsets": "Some names came without positions, so only lists of names were compared.",
}
"""The app's words for these findings name documents and layers, which may not be public."""


@dataclass(slots=True)
class Trust:
    """Sentences, but for the `scores`: each a title, an estimate, and its low and high end."""

    origin: list[str]
    summary: str = "How many names are wrong or missing has not been measured."
    scores: list[tuple[str, float, float, float]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    methods: str = ""
    prompts: dict[str, str] = field(default_factory=dict)
    references: Sequence[str] = ()


def trust_in(index: NameIndex) -> Trust:
    study, layer = index.study, index.study.layer(index.layer)
    source = layer.inputs[0] if layer.kind == "corrected" and layer.inputs else layer.name
    trust = Trust([*_origin(index, source), _grouping(index)])
    if prompt := prompt_of(study.layer(source)):
        trust.prompts = {source: prompt}
    verdict = _verdict_on(study, source)
    if study.selection and not (verdict and verdict.evidence.enough):
        verdict = _verdict_on(study.whole, source)
    if verdict is None:
        return trust
    evidence = verdict.evidence
    paragraph = methods(verdict, "a set of annotations")
    checked = counted(
        evidence.names, "answer" if evidence.source == "answers" else "reference name"
    )
    if not evidence.enough:
        trust.summary = (
            f"The check has only {checked}, too few to say how many names are wrong or missing."
        )
        return trust
    trust.scores = [
        (title, *evidence.estimates.with_range(source, m)) for m, title in _MEASURES.items()
    ]
    (_, right, *_), (_, found, *_) = trust.scores
    among = "the real names" if evidence.of_all_names else "the names that any tagger found"
    if study.selection and not verdict.study.selection:
        checked += " in the whole collection, of which this site is a part"
    where = " in the text that it has read" if coverage_note(index) else ""
    trust.summary = (
        f"By a check with {checked}, about {right:.0f}% of the names from {source} are right, and "
        f"it finds about {found:.0f}% of {among}{where}."
    )
    if evidence.source == "answers":
        trust.notes.append(recall_note(of_all_names=evidence.of_all_names))
    if source != layer.name:
        trust.notes.append("These figures are from before the corrections.")
    if unmeasured := [
        x for x in index.entries["label"].unique().sort() if x not in verdict.choices.labels
    ]:
        trust.notes.append(f"Nothing was measured for: {listed(map(label_title, unmeasured))}.")
    trust.notes += cautions(verdict)
    serious = (finding for finding in pitfalls(verdict) if finding.serious)
    trust.notes += [_FOR_READERS.get(finding.kind, finding.message) for finding in serious]
    trust.methods, trust.references, trust.prompts = *paragraph, prompts(verdict)
    return trust


def _verdict_on(study: Study, layer: str) -> Verdict | None:
    """The verdict that scores this layer against people's judgement, if there is one."""
    choices = Choices.saved(study)
    if layer not in choices.systems:
        if study.layer(layer).by_people or layer == choices.gold:
            return None
        choices = replace(choices, systems=(*choices.systems, layer))
    with suppress(NoEvidenceError):
        verdict = Verdict.of(study, choices)
        return None if verdict.evidence.source == "agreement" else verdict
    return None


def _origin(index: NameIndex, source: str) -> list[str]:
    study = index.study
    is_tagger = not study.layer(source).by_people
    said = ["The names come from annotations of the texts, not from a tagger that was run on them."]
    if is_tagger:
        said = [f"A program found the names: {described(study, source).text}."]
    mentions = counted(int(index.entries["mentions"].sum()), "mention")
    said.append(
        f"The index has {counted(len(index.entries), 'name')} with {mentions}, {index.scope}."
    )
    if source != index.layer:
        work = {
            "correction": correction_count(study),
            "spot-check answer": len(saved_answers(study.whole)),
        }
        done = listed(counted(number, noun) for noun, number in work.items() if number)
        where = " in the whole collection" if study.selection else ""
        said.append(f"They were then changed by people's {done or 'corrections'}{where}.")
    elif is_tagger:
        said.append("They stand as the program gave them, without corrections.")
    if index.choices.lenses:
        said.append(f"They are seen through the lenses {listed(index.choices.lenses)}.")
    return said


def _grouping(index: NameIndex) -> str:
    first = "their references in the sources, or else by " if index.headings.refs else ""
    several = int((index.entries["spellings"].list.len() > 1).sum())
    decided = index.authority.merged or index.authority.moved
    varied = (
        f" {counted(several, 'entry has', 'entries have')} several spellings." if several else ""
    )
    return (
        f"Mentions are gathered by {first}their spelling"
        f"{', and by the decisions of the editors' if decided else ''}.{varied} One person or "
        "place may still have several entries, and namesakes may share one."
    )
