"""Finds what makes a comparison unfair, and the way to mend each thing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from tagwise.compare.offset_audit import Survey, scored_labels, surveyed
from tagwise.corpus.labels import describe
from tagwise.derived.gold_versions import leave_out
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, coverage, covered_by_all, layer_size
from tagwise.query.choices import Choices, label_map, labels_in, save_systems, switch_lens
from tagwise.query.coverage import read_in_part, without_positions
from tagwise.query.versions import revisions
from tagwise.store.study import Study
from tagwise.wording import counted, listed

MISFIT_SHARE = 0.02
TELLING = 50
"""A layer with fewer mentions may lack a label by chance."""
LOST_SHARE = 0.1
"""Lacking or repeating fewer of the documents than this is only worth a note."""


@dataclass(frozen=True, slots=True)
class Mend:
    """What one click can do about a finding."""

    title: str
    apply: Callable[[Study], Any]
    option: str = ""
    """The same on the command line."""
    lens: str | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    """`kind` is offsets, no offsets, stops early, beginnings, labels, lacking or duplicates."""

    kind: str
    message: str
    mend: Mend | None = None
    serious: bool = True

    @property
    def for_terminal(self) -> str:
        if self.mend and self.mend.option:
            return f"{self.message} Try {self.mend.option}."
        return self.message

    @property
    def for_report(self) -> str:
        if self.mend:
            return f"{self.message} To mend that, press “{self.mend.title}” on Verdict."
        return self.message


def findings(study: Study, choices: Choices) -> list[Finding]:
    """Returns what is still amiss under these choices, the serious things first."""
    layers = choices.layers
    if not choices.systems:
        return []
    survey = surveyed(study, choices)
    amiss = [
        *_offsets(study, choices, layers, survey),
        *_stops_early(study, choices, survey),
        *_beginnings(study, choices, layers),
        *_labels(study, choices, layers),
        *_lacking(study, choices),
        *_duplicates(study, choices, layers),
    ]
    return sorted(amiss, key=lambda finding: not finding.serious)


def mostly_misplaced(study: Study, choices: Choices) -> list[str]:
    """Returns the taggers of whose names fewer than half stand where their offsets say."""
    survey = surveyed(study, choices)
    return [name for name in choices.systems if 2 * survey.misfits[name] > survey.mentions[name]]


def _lens(name: str, title: str) -> Mend:
    return Mend(title, partial(switch_lens, name=name, on=True), f"--lens {name}", name)


def _offsets(
    study: Study, choices: Choices, layers: list[str], survey: Survey
) -> Iterator[Finding]:
    if "anchor" in choices.lenses:
        return
    mend = _lens("anchor", "Place names by their text")
    if lists := without_positions(study, layers):
        yield Finding(
            "no offsets",
            f"The names in {listed(lists)} come without positions, so only lists of names can be "
            "compared (bag of names).",
            mend,
        )
    shares = [
        f"{misfits / survey.mentions[name]:.0%} in {name}"
        for name, misfits in survey.misfits.most_common()
        if name not in lists and misfits > MISFIT_SHARE * survey.mentions[name]
    ]
    if shares:
        yield Finding(
            "offsets",
            f"Some names do not stand where their positions (offsets) say: {listed(shares)}.",
            mend,
        )


def _stops_early(study: Study, choices: Choices, survey: Survey) -> Iterator[Finding]:
    if choices.gold is None or "annotated-only" in choices.lenses:
        return
    if not (early := survey.early_ends(scored_labels(study, choices))):
        return
    among = counted(survey.documents, "sampled document" if survey.sampled else "document")
    yield Finding(
        "stops early",
        f"The gold stops early in {early:,} of {among}, and every name found after "
        "that counts as wrong.",
        _lens("annotated-only", "Score only what the gold covers"),
    )


def _beginnings(study: Study, choices: Choices, layers: list[str]) -> Iterator[Finding]:
    """A host with a limit tags only the beginning of a long text."""
    compared = covered_by_all(study, layers)
    cut_short = {n: compared.intersection(list(read_in_part(study, n))) for n in choices.systems}
    if taggers := [name for name, ids in cut_short.items() if len(ids)]:
        texts = counted(len({id_ for ids in cut_short.values() for id_ in ids}), "text")
        yield Finding(
            "beginnings",
            f"{listed(taggers)} read only part of {texts}. The rest counts for no tagger.",
            serious=False,
        )


def _labels(study: Study, choices: Choices, layers: list[str]) -> Iterator[Finding]:
    mapped = label_map(study, choices.label_map)
    used = {name: set(labels_in(study, [name], choices.label_map)) for name in layers}
    wanted = [label for label in choices.labels if any(label in labels for labels in used.values())]
    lacks: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for name in layers:
        stated = study.layer(name).provenance.get("labels")
        possible = used[name] | {mapped[label] for label in stated or ()}
        absent = tuple(label for label in wanted if label not in possible)
        foreign = used[name] and len(absent) == len(wanted)
        if absent and (stated or foreign or layer_size(study, name).mentions >= TELLING):
            ground = "gold" if name == choices.gold else "stated" if stated else "seen"
            lacks.setdefault((ground, absent), []).append(name)
    for (ground, absent), names in lacks.items():
        kinds = listed(map(describe, absent), "or")
        message = {
            "gold": f"The gold marks no {kinds}, so every such name counts as wrong.",
            "stated": f"{listed(names)} cannot find {kinds}, which lowers the overall result.",
            "seen": f"There are no {kinds} in {listed(names)}, which lowers the overall result.",
        }[ground]
        rest = [label for label in wanted if label not in absent]
        if not rest:
            yield Finding("labels", f"{message} Match the labels in the label map, under Lenses.")
            continue
        title, option = f"Leave out {listed(absent)}", f"--labels {','.join(rest)}"
        yield Finding("labels", message, Mend(title, partial(_choose_labels, rest), option))


def _choose_labels(labels: list[str], study: Study) -> None:
    study.settings.labels = labels


def _lacking(study: Study, choices: Choices) -> Iterator[Finding]:
    covers = {name: coverage(study, name).to_numpy() for name in choices.systems}
    expected = (
        coverage(study, choices.gold).to_numpy()
        if choices.gold
        else np.any([*covers.values()], axis=0)
    )
    total = int(expected.sum())
    whose = "of the gold's" if choices.gold else "of the tagged"
    for name, covered in covers.items():
        if lacking := int((expected & ~covered).sum()):
            others = [system for system in choices.systems if system != name]
            mend = Mend("Leave this tagger out", partial(save_systems, systems=others))
            yield Finding(
                "lacking",
                f"{name} lacks {lacking:,} {whose} {counted(total, 'document')}, and taggers are "
                "only compared on documents that all of them have.",
                mend if others else None,
                serious=lacking >= LOST_SHARE * total,
            )


def _duplicates(study: Study, choices: Choices, layers: list[str]) -> Iterator[Finding]:
    def read() -> tuple[list[str], str, int]:
        texts = catalogue(study).loc[np.all([coverage(study, name) for name in layers], axis=0)]
        digests = texts.loc[texts["length"] > 0, "digest"]
        copies = digests.index[digests.duplicated()].tolist()
        original = digests.index[digests == digests[copies[0]]][0] if copies else ""
        return copies, original, len(texts)

    state = revisions(study, layers)
    copies, original, total = get_or_compute("duplicates", state, read)
    if copies:
        mend = Mend("Score each text once", partial(leave_out, documents=copies))
        yield Finding(
            "duplicates",
            f"Repeated texts count more than once: {counted(len(copies), 'copy', 'copies')}, such "
            f"as {copies[0]} (the same as {original}).",
            mend if choices.gold else None,
            serious=len(copies) >= LOST_SHARE * total,
        )
