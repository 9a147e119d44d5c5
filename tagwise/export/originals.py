"""The user's own TEI files with a layer's names written in, as a zip."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import PurePosixPath
from typing import BinaryIO

from tagwise import __version__
from tagwise.corpus.formats.base import Original
from tagwise.corpus.formats.kit.safe_xml import parse_xml
from tagwise.corpus.formats.kit.tally import Losses
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.tei.edition import Edition
from tagwise.corpus.formats.tei.habits import Habits, Markup
from tagwise.corpus.formats.tei.tags import start_tag
from tagwise.corpus.model import Document, Mention
from tagwise.errors import TagwiseError
from tagwise.export.mentions import ExportedLayers
from tagwise.store.originals import originals_of, stored_fingerprint
from tagwise.store.study import Study
from tagwise.wording import counted, listed, shortened

ADD_AGAIN = "If they came from TEI, add those files again: that attaches them, and keeps your work."


def write_originals(exported: ExportedLayers, out: BinaryIO) -> list[str]:
    """Returns how many names were written, what was left out, and then each name that was not."""
    study, ids = exported.study, exported.study.ids()
    if not (kept := sum(bool(stored_fingerprint(study, id_)) for id_ in ids)):
        raise TagwiseError(f"The study has no original TEI file for any of its texts. {ADD_AGAIN}")
    habits = Habits(exported.label_map)
    for file, *_ in _files(study):
        habits.learn(parse_xml(Source(file.name, file.data, options=file.options)))
    writing = _Writing(exported, habits)
    taken: set[str] = set()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for readings in _files(study):
            archive.writestr(_free_path(readings[0].name, taken), writing.file(readings))
    writing.losses.count(f"Left out {{}} without an original. {ADD_AGAIN}", "text", len(ids) - kept)
    files = counted(len(taken), "file")
    files = f"{writing.changed:,} of {files}" if writing.changed < len(taken) else files
    summary = f"Wrote {counted(writing.added.total(), 'name')} into {files}."
    if writing.present:
        summary += f" {counted(writing.present, 'name was', 'names were')} marked already."
    if writing.refused:
        summary += f" {counted(len(writing.refused), 'name')} could not be written."
    notes = [*_markup_note(writing.added), *writing.losses.sentences()]
    return [summary, *notes, *writing.refused, *writing.unlinked]


def _files(study: Study) -> Iterator[list[Original]]:
    """Yields each file once, with every way in which it was read, such as one for each part."""
    ids_by_content: dict[str | None, list[str]] = {}
    for id_ in study.ids():
        ids_by_content.setdefault(stored_fingerprint(study, id_), []).append(id_)
    for ids in ids_by_content.values():
        readings = sorted(originals_of(study, ids), key=lambda original: original.name)
        for _, same_file in groupby(readings, key=lambda original: original.name):
            yield list(same_file)


def _markup_note(added: Counter[tuple[str, Markup]]) -> list[str]:
    """Says which element each label became."""
    written = [
        f"{label} as {start_tag(element, {'type': type_} if type_ else {})} ({times:,})"
        for (label, (element, type_)), times in added.most_common()
    ]
    return [f"Wrote {listed(written)}."] if written else []


class _Writing:
    """Writes one file after another, and keeps count."""

    def __init__(self, exported: ExportedLayers, habits: Habits) -> None:
        self._exported, self._habits, self._layer = exported, habits, exported.layers[0].name
        self.losses = Losses(["link", "confidence", "metadata"])
        self.added: Counter[tuple[str, Markup]] = Counter()
        self.present = self.changed = 0
        self.refused: list[str] = []
        self.unlinked: list[str] = []

    def file(self, readings: Sequence[Original]) -> bytes:
        edition = Edition(readings[0].data, readings[0].options, self._habits)
        before = self.added.total()
        for original in readings:
            self._add_names(edition, original)
        self.changed += self.added.total() > before
        lenses = ", ".join(self._exported.lenses)
        through = f" through the lenses {lenses}," if lenses else ""
        what = f"Names added with Tagwise {__version__},{through} from the layer"
        return edition.written(what, self._layer)

    def _add_names(self, edition: Edition, original: Original) -> None:
        for document, layers in self._exported.documents(list(original.parts)):
            if self._layer not in layers:
                self.losses.count("Left {} unchanged, which the layer does not cover.", "text")
                continue
            names = list(dict.fromkeys(self.losses.mentions(layers[self._layer])))
            placed = [name for name in names if name.fits(document.text)]
            misplaced = (name for name in names if not name.fits(document.text))
            lost = [(name, "it has no position, or a wrong one") for name in misplaced]
            done = edition.add(original.parts[document.id], document.text, placed, original.options)
            self.added += done.added
            self.present += done.present
            self.refused += (
                f"Not written: {_cited(document, name)}, as {reason}."
                for name, reason in (*done.refused, *lost)
            )
            self.unlinked += (
                f"Already marked, so {name.link} was not added to it: {_cited(document, name)}."
                for name in done.unlinked
            )


def _cited(document: Document, name: Mention) -> str:
    quoted = shortened(" ".join(name.name(document.text).split()), 80)
    place = f" at {name.start}–{name.end}" if name.start >= 0 else ""
    return f"“{quoted}” ({name.label}) in {document.id}{place}"


def _free_path(name: str, taken: set[str]) -> str:
    """Returns the file's path in the upload, kept inside the zip and numbered if it is taken."""
    steps = [step for step in re.split(r"[/\\:]", name) if step.strip(". ")]
    path = first = PurePosixPath(*steps or ["edition.xml"])
    number = 1
    while str(path).lower() in taken:
        number += 1
        path = first.with_stem(f"{first.stem} ({number})")
    taken.add(str(path).lower())
    return str(path)
