"""Flipped bits, and a migration that is cut short."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tagwise.corpus.model import Document
from tagwise.errors import TagwiseError
from tagwise.store import database
from tagwise.store.study import ORIGINAL, Study
from tagwise.store.workspace import Workspace
from tests.store.test_saved import SAVED


def everything(path):
    with Study(path) as study:
        layers = study.layers(None)
        return (
            list(study.documents(study.ids(None))),
            layers,
            [(study.annotations(n, study.ids(None)), study.labels(n)) for n in layers],
            [(study.failures(name), study.size(name)) for name in layers],
            {kind: study.records(kind).all() for kind in study.record_kinds()},
            (study.judgements.all(), study.entities.all(), study.entities.kept_apart()),
            study.replies.all(),
            {kind: dict(study.files(kind)) for kind in study.file_kinds()},
        )


@pytest.mark.parametrize("version", [2, 3])
def test_a_flipped_bit_changes_nothing_or_gets_the_plain_message(tmp_path, version):
    sound = (SAVED / f"version-{version}.tagwise").read_bytes()
    (path := tmp_path / "flipped.tagwise").write_bytes(sound)
    expected, refused = everything(path), 0
    used = [at for at, byte in enumerate(sound) if byte]
    chance = random.Random(0)
    for at in [*range(16, 100, 3), *chance.sample(used, 150)]:
        flipped = bytearray(sound)
        flipped[at] ^= 1 << chance.randrange(8)
        path.write_bytes(flipped)
        try:
            assert everything(path) == expected, at
        except TagwiseError as error:
            assert "Tagwise" in str(error), at
            refused += 1
    assert refused > 75


def test_in_a_study_too_large_to_check_whole_each_row_is_checked_when_read(study, monkeypatch):
    monkeypatch.setattr(database, "CHECKED_UP_TO", 0)
    study.add_documents([Document("a", "Anna lived in Delft."), Document("b", "Piet did not.")])
    study.close()
    study.path.write_bytes(study.path.read_bytes().replace(b"Delft", b"Delfu"))
    with Study(study.path) as again:
        assert again.document("b").text == "Piet did not."
        with pytest.raises(TagwiseError, match="damaged"):
            again.document("a")


DYING = """
import os, sys
from tagwise.store import migrations
from tagwise.store.study import Study
real, calls = migrations.to_columns, iter(range(99))
migrations.to_columns = lambda *given: os._exit(9) if next(calls) == 5 else real(*given)
Study(sys.argv[1])
"""


def test_a_kill_during_the_migration_loses_nothing(tmp_path):
    killed, spared = (shutil.copy(SAVED / "version-1.tagwise", tmp_path / n) for n in "ab")
    assert subprocess.run([sys.executable, "-c", DYING, killed]).returncode == 9
    with closing(sqlite3.connect(killed)) as file:
        assert file.execute("PRAGMA user_version").fetchone() == (1,)
    assert everything(killed) == everything(spared)


HALFWAY = """
import os, sys
from tagwise.store.entities import Entities
from tagwise.store.study import Study
Entities.identify = lambda *_: os._exit(9) if sys.argv[2] == "kill" else [][0]
Study(sys.argv[1])
"""


@pytest.mark.parametrize("end", ["kill", "failure"])
def test_a_migration_that_ends_among_the_records_leaves_the_old_study(tmp_path, end):
    saved = SAVED / "project-2.tagwise"
    broken_off, spared = (shutil.copy(saved, tmp_path / name) for name in "ab")
    assert subprocess.run([sys.executable, "-c", HALFWAY, broken_off, end]).returncode
    assert broken_off.read_bytes() == saved.read_bytes()
    assert everything(broken_off) == everything(spared)


def test_an_original_goes_with_its_document(study):
    study.add_documents([Document("a\0", "A"), Document("b", "B")])
    study.files(ORIGINAL).update({"a\0": b"<a/>", "b": b"<b/>"})
    assert [document.id for document in study.documents()] == ["a\0", "b"]
    study.remove_documents(["a\0"])
    assert dict(study.files(ORIGINAL)) == {"b": b"<b/>"}


def test_listing_an_older_study_leaves_it_as_it_is(tmp_path):
    path = shutil.copy(SAVED / "version-1.tagwise", tmp_path / "old.tagwise")
    (listing,) = Workspace(tmp_path).listings()
    assert (listing.title, listing.problem) == ("Letters, as saved", None)
    assert path.read_bytes() == (SAVED / "version-1.tagwise").read_bytes()


def test_an_older_study_that_is_read_only_can_be_read(tmp_path, monkeypatch):
    locked, free = (shutil.copy(SAVED / "version-1.tagwise", tmp_path / n) for n in "ab")
    expected, connect = everything(free), sqlite3.connect

    def read_only(path, **options):  # File permissions do not bind root.
        return connect(f"{path.as_uri()}?mode=ro" if path == locked else path, uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    monkeypatch.setattr(database.os, "access", lambda *_: False)
    assert everything(locked) == expected
    with Study(locked) as study, pytest.raises(TagwiseError, match="read-only"):
        study.settings.mode = "bag"
