"""Correcting the gold. The first correction makes a new version of it, and the old one stays.

Further corrections go into that version until it is closed, so a sitting makes one version.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from scoring.counting import within
from scoring.lenses.anchor import anchor
from scoring.lenses.base import Scene
from tagwise.corpus.edits import Edit
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.errors import TagwiseError
from tagwise.query.choices import Choices, label_map, own_spellings, versions
from tagwise.store.judgements import Judgement
from tagwise.store.study import Study

_VERSION = re.compile(r" \(version \d+\)$")


def correct(
    study: Study, document: str, *, remove: Sequence[Mention] = (), add: Sequence[Mention] = ()
) -> str:
    """Changes the gold's mentions in one document, and returns the name of the gold from now on.

    Those to remove are mentions as stored. Those to add have labels as the pages show them.
    """
    study = study.whole
    with study.transaction():
        choices = Choices.saved(study)
        gold = _required(choices)
        stored = study.annotations(gold, [document]).get(document)
        if stored is None:
            raise TagwiseError("The gold does not cover this document, so it cannot be corrected.")
        if not set(remove) <= set(stored.mentions):
            raise TagwiseError("The gold has changed in the meantime. Look at this name again.")
        text = study.document(document).text
        if not all(mention.inside(text) for mention in add):
            raise TagwiseError("That name does not lie in the text.")
        if len(within(add, stored.regions)) < len(add):
            raise TagwiseError("That name lies outside the passages that the gold covers.")
        mapped = label_map(study, choices.label_map)
        spelling = own_spellings(study, gold, mapped)
        kept = [mention for mention in stored.mentions if mention not in remove]
        there = {(m.start, m.end, mapped[m.label]) for m in kept}
        new = [m._replace(label=spelling.get(m.label, m.label)) for m in add if m.key not in there]
        if {m.key for m in kept + new} == {m.key for m in stored.mentions}:
            return gold
        version = gold if is_open(study, gold) else _new_version(study, gold)
        _write(study, version, document, stored, kept + new)
        says = {"removed": list(remove), "added": new}
        study.judgements.add(Judgement("gold correction", document, says=says, layer=version))
        _note(study, version, corrections=correction_count(study, version))
        return version


def put_in_place(study: Study, document: str, new: Mention) -> str:
    """Adds a name to the gold, in place of the names there that it overlaps.

    Where those are nested, it replaces the one most like it, and the others stay.
    """
    with study.transaction():
        stored = as_stored(study, Choices.saved(study), study.document(document))
        near = [m for m in stored if m.start < new.end and new.start < m.end]
        near.sort(key=lambda m: (abs(m.start - new.start) + abs(m.end - new.end), m != new, m))
        old = near[:1] + [m for m in near[1:] if m.end <= near[0].start or near[0].end <= m.start]
        if len(old) == 1:
            new = new._replace(link=stored[old[0]][0].link)
        return correct(study, document, remove=[m for key in old for m in stored[key]], add=[new])


def make_edit(study: Study, document: str, edit: Edit) -> str:
    """Makes an edit from the editor in the gold, and returns the name of the gold from now on."""
    with study.transaction():
        stored = as_stored(study, Choices.saved(study), study.document(document))
        old = [mention for key in edit.replaced(stored) for mention in stored[key]]
        link = old[0].link if len(old) == 1 else None
        new = [] if edit.label is None else [Mention(edit.start, edit.end, edit.label, link=link)]
        return correct(study, document, remove=old, add=new)


def as_stored(
    study: Study, choices: Choices, document: Document
) -> dict[Mention, tuple[Mention, ...]]:
    """Returns each span and mapped label of the gold, with the stored mentions behind it.

    Of the lenses only `anchor` is applied, since the others do not keep mentions one for one.
    """
    annotations = study.annotations(_required(choices), [document.id])
    mentions = annotations.get(document.id, Annotation()).mentions
    numbered = [m._replace(slot=str(number)) for number, m in enumerate(mentions)]
    placed = anchor(numbered, Scene(document.text)) if "anchor" in choices.lenses else numbered
    mapped = label_map(study, choices.label_map)
    behind: dict[Mention, tuple[Mention, ...]] = {}
    for m in placed:
        if m.inside(document.text):
            key = Mention(m.start, m.end, mapped[m.label])
            behind[key] = (*behind.get(key, ()), mentions[int(str(m.slot))])
    return behind


def leave_out(study: Study, documents: Sequence[str]) -> str:
    """Makes a closed version of the gold that no longer covers these documents."""
    study = study.whole
    with study.transaction():
        version = _new_version(study, _required(Choices.saved(study)))
        study.uncover(version, documents)
        _note(study, version, open=False, left_out=len(documents))
        return version


def revert_gold_correction(study: Study, correction: Judgement) -> None:
    """Takes a correction out of its version. With the only one goes the version itself."""
    version, document = str(correction.layer), str(correction.document)
    if stored := study.annotations(version, [document]).get(document):
        added, removed = ([Mention(*m) for m in correction.says[k]] for k in ("added", "removed"))
        mentions = [m for m in stored.mentions if m not in added]
        mentions += [m for m in within(removed, stored.regions) if m not in mentions]
        _write(study, version, document, stored, mentions)
    _note(study, version, corrections=correction_count(study, version))
    for parent in study.layer(version).inputs:
        if not correction_count(study, version) and _same(study, version, parent):
            if study.settings.gold == version:
                study.settings.gold = parent
            study.remove_layer(version)


def close_version(study: Study, name: str) -> None:
    """Keeps this version as it is: the next correction makes another."""
    _note(study, name, open=False)


def is_open(study: Study, name: str) -> bool:
    """Says whether this is a version that still takes corrections."""
    return bool(study.layer(name).provenance.get("open") and correction_count(study, name))


def correction_count(study: Study, name: str) -> int:
    """Returns by how many corrections a version differs from the one before it."""
    return study.judgements.count("gold correction", name)


def was_corrected(study: Study, name: str) -> bool:
    """Says whether a correction that was not undone lies between a gold and its first version."""
    return any(study.layer(x).provenance.get("corrections") for x in versions(study, name))


def _required(choices: Choices) -> str:
    if choices.gold is None:
        raise TagwiseError("There is no gold to correct. Choose one first.")
    return choices.gold


def _new_version(study: Study, parent: str) -> str:
    stem, taken = _VERSION.sub("", parent), study.layers(None)
    numbers = range(len(versions(study, parent)) + 1, 2 * len(taken) + 3)
    name = next(new for n in numbers if (new := f"{stem} (version {n})") not in taken)
    if is_open(study, parent):
        close_version(study, parent)
    kind_of_file = {k: v for k, v in study.layer(parent).provenance.items() if k == "format"}
    study.save_layer(Layer(name, "version", {"open": True, **kind_of_file}, inputs=(parent,)))
    study.copy_annotations(parent, name)
    study.settings.gold = name
    if parent in (shown := study.settings.shown):
        study.settings.shown = shown | {parent: False}
    return name


def _write(
    study: Study, version: str, document: str, stored: Annotation, mentions: list[Mention]
) -> None:
    ordered = tuple(sorted(mentions, key=lambda mention: mention.key))
    study.put(version, {document: replace(stored, mentions=ordered)})


def _note(study: Study, name: str, **facts: object) -> None:
    study = study.whole
    layer = study.layer(name)
    study.save_layer(replace(layer, provenance={**layer.provenance, **facts}))


def _same(study: Study, version: str, parent: str) -> bool:
    """Whether nothing else, such as more annotation, has gone into a version."""
    written = sorted(study.covered(version, after=0))
    corrected, earlier = (
        {i: (set(a.mentions), a.regions) for i, a in study.annotations(name, written).items()}
        for name in (version, parent)
    )
    return corrected == earlier
