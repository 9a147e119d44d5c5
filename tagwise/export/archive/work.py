"""The lines of an archive's `records.jsonl`: settings, judgements, entities, replies and records.

Layers and documents are named in them, since a study gives out its own keys.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any, get_args

from tagwise.decide.spot_check import MOST_CHARACTERS
from tagwise.errors import TagwiseError
from tagwise.export.archive.layout import LOCAL_RECORDS
from tagwise.export.setting_rules import check_setting
from tagwise.store.entities import Entity
from tagwise.store.judgements import Judgement, JudgementKind
from tagwise.store.older_records import adopt_older_records
from tagwise.store.replies import SavedReply
from tagwise.store.settings import Saved, declaration
from tagwise.store.study import Study

Line = dict[str, Any]


def work_lines(study: Study) -> Iterator[Line]:
    """Yields all that a study holds besides its documents, layers and files."""
    for name, value in content_settings(study).items():
        yield {"kind": "setting", "key": name, "value": value}
    for judgement in study.judgements.all():
        if judgement.kind not in ("description", "naming"):  # They hold only what was replaced.
            yield {"kind": "judgement", "value": judgement._replace(id=0)._asdict()}
    for entity in study.entities.all():
        yield {"kind": "entity", "value": asdict(entity)}
    for refusal in study.entities.kept_apart():
        yield {"kind": "distinct names", "value": refusal}
    for reply in study.replies.all():
        yield {"kind": "reply", "value": reply._asdict()}
    for kind in sorted(set(study.record_kinds()) - {"setting", *LOCAL_RECORDS}):
        for key, value in study.records(kind).all().items():
            yield {"kind": kind, "key": key, "value": value}


def content_settings(study: Study) -> dict[str, object]:
    """Returns the settings that are part of a study's content, by name and in order."""
    stated = {s.name: value for s, value in study.settings.stated().items() if s.travels}
    if not _seed_matters(study):
        stated.pop(Saved.seed.name, None)
    return dict(sorted((stated | {Saved.title.name: study.title}).items()))


def _seed_matters(study: Study) -> bool:
    """Every study has a seed of its own. It counts once work or a sample rests on it."""
    drawn: tuple[JudgementKind, ...] = ("answer", "passage", "draft")
    return (
        any(map(study.judgements.count, drawn))
        or study.settings.spot_check_handed_out
        or sum(row[-1] for row in study.document_checksums()) > MOST_CHARACTERS
    )


def restore_work(study: Study, lines: Iterable[Line]) -> None:
    """Saves what `work_lines` gave, in a study that has the documents and layers."""
    judgements = []
    for line in lines:
        kind, value = str(line["kind"]), line["value"]
        if kind == "judgement":
            judgements.append(Judgement(**value))
            if value["kind"] not in get_args(JudgementKind) or not isinstance(value["says"], dict):
                raise ValueError("Not a judgement.")
        elif kind == "entity":
            study.entities.save(Entity(**value))
        elif kind == "distinct names":
            study.entities.keep_apart(*value)
        elif kind == "reply":
            study.replies.add(SavedReply(**value))
        elif kind == "setting":
            if (setting := declaration(line["key"])) and _is_sound(line):
                study.settings[setting] = value
        elif kind not in LOCAL_RECORDS:
            study.records(kind)[str(line["key"])] = value
    study.judgements.restore(judgements)


def restore_older_work(study: Study, lines: Iterable[Line]) -> None:
    """Does the same for an archive of version 1 or 2, in which every line is a record."""
    for line in lines:
        if line["kind"] not in LOCAL_RECORDS and (line["kind"] != "setting" or _is_sound(line)):
            study.records(str(line["kind"]))[str(line["key"])] = line["value"]
    adopt_older_records(study)


def _is_sound(line: Line) -> bool:
    """A setting that decides no score is only left out if it is wrong. For any other it raises."""
    if setting := declaration(line["key"]):
        try:
            check_setting(setting, line["value"])
        except TagwiseError:
            if setting.expects:
                raise
            return False
    return True
