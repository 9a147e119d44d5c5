"""Writes an archive. The same content gives the same id, on any machine."""

import hashlib
import json
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from tagwise import __version__
from tagwise.corpus.model import Annotation, Mention
from tagwise.corpus.model_names import shareable, without_path
from tagwise.export.archive import cipher, layout
from tagwise.export.archive.work import work_lines
from tagwise.query.view import BATCH
from tagwise.store.study import Study


def pack(study: Study, out: BinaryIO, password: str | None = None) -> str:
    """Writes the archive and returns its id. It packs a snapshot, so tagging can go on."""
    with (
        Study(study.path, check=False) as separate,
        separate.snapshot(),
        cipher.locked(out, password) if password else nullcontext(out) as stream,
    ):
        return _write(separate, stream)


def lock(packed: Path, password: str) -> bytes:
    """Returns an archive that was packed without a password, with one."""
    out = BytesIO()
    with packed.open("rb") as plain, cipher.locked(out, password) as stream:
        shutil.copyfileobj(plain, stream)
    return out.getvalue()


def _write(study: Study, out: BinaryIO) -> str:
    digest = hashlib.sha256()
    parts = dict(
        zip(layout.PARTS, (_layers(study), _documents(study), work_lines(study)), strict=True)
    )
    with zipfile.ZipFile(out, "w") as archive:
        if files := _write_files(study, archive):
            parts[layout.FILES] = iter(files)
        for name, entries in parts.items():
            with archive.open(_member(name), "w", force_zip64=True) as part:
                for entry in entries:
                    line = json.dumps(entry, separators=(",", ":")).encode() + b"\n"
                    digest.update(line)
                    part.write(line)
        id_ = digest.hexdigest()[: layout.ID_LENGTH]
        manifest = {"format": layout.FORMAT, "version": layout.VERSION, "id": id_}
        about = {"title": study.title, "tagwise": __version__}
        archive.writestr(_member(layout.MANIFEST), json.dumps(manifest | about, indent=2))
    return id_


def _member(name: str) -> zipfile.ZipInfo:
    """Without the time of packing."""
    member = zipfile.ZipInfo(name)
    member.compress_type = zipfile.ZIP_DEFLATED
    member.external_attr = 0o644 << 16
    return member


def _layers(study: Study) -> Iterator[dict[str, Any]]:
    for layer in study.layers(None).values():
        yield {field: value for field, value in asdict(shareable(layer)).items() if field != "id"}


def _documents(study: Study) -> Iterator[dict[str, Any]]:
    ids, names = study.ids(None), list(study.layers(None))
    failures = {name: _failures(study, name) for name in names}
    for first in range(0, len(ids), BATCH):
        batch = ids[first : first + BATCH]
        layers = {name: study.annotations(name, batch) for name in names}
        for document in study.documents(batch):
            id_ = document.id
            yield {
                **asdict(document),
                "layers": {
                    n: _annotation(by_id[id_]) for n, by_id in layers.items() if id_ in by_id
                },
                "failures": {name: by_id[id_] for name, by_id in failures.items() if id_ in by_id},
            }


def _failures(study: Study, layer: str) -> dict[str, str]:
    model = str(study.layer(layer).provenance.get("model"))
    return {id_: without_path(reason, model) for id_, reason in study.failures(layer).items()}


def _annotation(annotation: Annotation) -> dict[str, Any]:
    """Mentions go as a list for each field that any of them has."""
    columns = zip(Mention._fields, zip(*annotation.mentions, strict=True), strict=False)
    return {
        "mentions": {field: x for field, x in columns if x.count(None) < len(x)},
        "regions": annotation.regions,
        "tokens": annotation.tokens,
        "extra": annotation.extra,
    }


def _write_files(study: Study, archive: zipfile.ZipFile) -> list[dict[str, Any]]:
    """Returns the list of them."""
    entries, written = [], set()
    for kind in sorted(study.file_kinds()):
        for key, data in study.files(kind).items():
            mark = hashlib.sha256(data).hexdigest()
            entries.append({"kind": kind, "key": key, "sha256": mark})
            if mark not in written:
                archive.writestr(_member(f"files/{mark}"), data)
                written.add(mark)
    return entries
