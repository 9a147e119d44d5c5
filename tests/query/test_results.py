import shutil
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.lenses.annotated_only import annotated, annotated_only
from scoring.lenses.base import Scene
from scoring.table import tabulate
from tagwise.corpus.columns import pack
from tagwise.corpus.model import Annotation, Mention
from tagwise.query import results
from tagwise.query.choices import Choices
from tagwise.query.versions import documents
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace, results_folder
from tests.support.studies import fill


@pytest.fixture
def names(study, monkeypatch):
    """Counts the names of five documents in three blocks, and notes which it had to read."""
    monkeypatch.setattr(results, "BLOCK", 2)
    fill(study, {"gold": dict.fromkeys("abcde", "[Anna|PER] te Delft")})

    def count(of=study):
        view, read = View(of, Choices()), []

        def compute(batch):
            read.extend(batch.index)
            return pl.DataFrame({"document": view.tables(["gold"], batch)[0].document})

        return view.stored("names", ["gold"], compute).collect().height, "".join(read)

    assert count() == (5, "abcde")
    return count


def test_results_outlast_a_restart_and_only_changed_documents_are_read_again(study, names):
    with Study(study.path) as again:
        assert names(again) == (5, "")
    fill(study, {"gold": {"c": "[Anna|PER] te [Delft|LOC]"}})
    assert names() == (6, "c")
    study.remove_documents(["b"])
    study.uncover("gold", ["e"])
    assert names() == (4, "")


def test_results_can_be_damaged_or_deleted(study, names):
    file = next(results_folder(study.path).glob("*/1-*"))
    file.write_bytes(file.read_bytes().replace(b"PAR1", b"PAR2"))
    assert names() == (5, "bc")
    shutil.rmtree(results_folder(study.path))
    assert names() == (5, "abcde")


def test_other_code_counts_again(names, monkeypatch):
    monkeypatch.setattr(results, "code_version", lambda: "next")
    assert names() == (5, "abcde")


def test_a_backup_put_back_gets_its_own_counts(study, names, tmp_path):
    study.copy_to(tmp_path / "backup")
    fill(study, {"gold": {"a": "Anna te Delft"}})
    assert names() == (4, "a")
    study.close()
    shutil.copy(tmp_path / "backup", study.path)
    with Study(study.path) as restored:
        fill(restored, {"gold": {"a": "[Anna|PER] te [Delft|LOC]"}})  # The same revision.
        assert names(restored) == (6, "a")


def test_a_full_disk_costs_only_time(study, names, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    fill(study, {"gold": {"c": "Anna te Delft"}})
    assert [names(), names()] == [(4, "c")] * 2


@pytest.mark.parametrize("block", [2, 5])
def test_a_summary_is_made_once_for_each_state(study, names, monkeypatch, block):
    monkeypatch.setattr(results, "BLOCK", block)
    made = []

    def summary(state):
        def make():
            made.append(state)
            return pl.DataFrame({"state": [state]})

        return results.stored_summary(study, "state", state, make).collect().item()

    assert [summary(1), summary(2), summary(1)] == [1, 2, 1]
    assert made == [1, 2]
    files = list(results_folder(study.path).glob("*/summary-*"))
    assert len(files) == (2 if block < 5 else 0)
    for file in files:
        file.write_bytes(b"damaged")
    assert summary(1) == 1


def test_grouping_in_parts_keeps_equal_names_together(monkeypatch):
    monkeypatch.setattr(results, "_GROUPED_AT_ONCE", 4)
    rows = pl.LazyFrame({"name": list("abcdefg" * 3)})
    counts = results.summarise_in_parts(rows, "name", lambda part: part.group_by("name").len())
    assert sorted(counts.rows()) == [(name, 3) for name in "abcdefg"]


def test_results_are_no_part_of_an_archive_and_go_with_their_study(study, names, cli, tmp_path):
    with_results = cli("pack", study.path, "--output", tmp_path / "a.tagpack")
    kept = shutil.move(results_folder(study.path), tmp_path / "kept")
    assert (
        cli("pack", study.path, "--output", tmp_path / "b.tagpack").code == with_results.code == 0
    )
    assert (tmp_path / "a.tagpack").read_bytes() == (tmp_path / "b.tagpack").read_bytes()
    shutil.move(kept, results_folder(study.path))
    study.close()
    Workspace.default().delete(study.path.stem)
    assert not list(study.path.parent.iterdir())


offsets = st.integers(-2, 12)
mentions = st.lists(st.builds(Mention, offsets, offsets, st.just("PER")), max_size=5).map(tuple)
regions = st.none() | st.lists(st.tuples(st.integers(0, 12), offsets), max_size=3).map(tuple)


@given(st.lists(st.tuples(st.builds(Annotation, mentions, regions), mentions), max_size=3))
def test_the_lens_on_columns_keeps_what_it_keeps_one_by_one(cases):
    gold = [pack("", own) for own, _ in cases]
    found, gold = tabulate([pack("", Annotation(own)) for _, own in cases], gold)
    kept = found.only(annotated(found, gold))
    assert list(zip(kept.document, kept.start, kept.end, strict=True)) == [
        (number, *mention[:2])
        for number, (own, given) in enumerate(cases)
        for mention in annotated_only(given, Scene("", gold=own))
    ]


def test_columns_are_seen_through_the_lenses_as_annotations_are(study):
    fill(
        study,
        {"gold": {"a": "[Dr. Anna|PER], te Delft"}, "one": {"a": "Dr. [Anna,|PER] te [Delft|LOC]"}},
    )
    chosen = replace(Choices.saved(study), lenses=("trim", "titles", "annotated-only"))
    tables = View(study, chosen).tables(["gold", "one"], documents(study))
    assert [(table.shown_names.to_list(), list(table.start)) for table in tables] == [
        (["Anna"], [4])
    ] * 2
