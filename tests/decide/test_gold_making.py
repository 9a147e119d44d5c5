from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus.model import Document, Mention
from tagwise.decide import gold_making
from tagwise.decide.passages import LENGTH, passages
from tagwise.decide.verdict import Verdict
from tagwise.derived.gold_versions import correct
from tagwise.derived.passage_gold import finished_passages
from tagwise.errors import TagwiseError
from tagwise.explain.changes import Changes
from tagwise.export.report.methods import methods
from tagwise.query.choices import Choices
from tests.decide.letters import add_letters
from tests.support.studies import fill, undo_last

LABELS = ["PER", "LOC", "ORG"]


def current(study, suggest=False):
    return gold_making.current_passage(study, Choices.saved(study), suggest=suggest)


def place(passage):
    return passage.document, passage.slot


def annotate(study, truth, number):
    for _ in range(number):
        passage = current(study)
        own = [m for m in truth[passage.document] if passage.start <= m.start < passage.end]
        marks = [(m.start - passage.start, m.end - passage.start, m.label) for m in own]
        gold_making.finish(study, passage, marks, LABELS)


@given(st.lists(st.sampled_from(["Anna kwam. " * 30, "en " * 500, "\n\n", "😀", " "]), max_size=8))
def test_passages_cover_the_text_once_and_stay_short(parts):
    text = "".join(parts)
    spans = list(passages(Document("d", text)).values())
    assert all(a[1] == b[0] for a, b in pairwise(spans))
    assert "".join(text[a:b] for a, b in spans) == text.lstrip()
    assert all(b - a <= 3 * LENGTH + 20 for a, b in spans)


def test_finished_passages_are_the_golds_regions_and_only_they_are_scored(study):
    annotate(study, add_letters(study, range(40), {"perfect": 0, "fair": 0.35}, sentences=40), 25)
    verdict = Verdict.of(study, Choices.saved(study))
    stored = study.annotations("my gold", study.ids())
    assert study.layer("my gold").kind == "passages" and verdict.choices.gold == "my gold"
    assert sum(len(own.regions) for own in stored.values()) == 25
    assert len(verdict.evidence.units) == len(stored) < 25
    assert verdict.evidence.estimates.f("perfect") == 100
    assert "About 75 more passages would halve" in gold_making.progress(study, verdict.choices)
    assert "25 passages drawn at random (seed 1). The 95%" in methods(verdict).text


def test_suggestions_are_the_majoritys_and_a_draft_is_kept(study):
    texts = [
        "[Jan de Witt|PER] te [Delft|LOC]",
        "[Jan de Witt|PER] te Delft",
        "[Jan|PER] de Witt te Delft",
    ]
    fill(study, {name: {"d": text} for name, text in zip("abc", texts, strict=True)})
    assert current(study).mentions == ()
    assert current(study, suggest=True).mentions == (Mention(0, 11, "PER"),)
    gold_making.save_draft(study, current(study), [[15, 20, "LOC"]])
    assert current(study, suggest=True).mentions == (Mention(15, 20, "LOC"),)
    with pytest.raises(TagwiseError):
        gold_making.finish(study, current(study), [[15, 21, "LOC"]], LABELS)


def test_reopening_and_skipping(study):
    truth = add_letters(study, [0], sentences=20)
    first = current(study)
    annotate(study, truth, 1)
    marked = study.annotations("my gold", ["letter 0"])["letter 0"].mentions
    undo_last(study, "passage")
    assert (place(current(study)), current(study).mentions) == (place(first), marked)
    assert not study.covered("my gold")
    gold_making.skip(study, current(study))
    annotate(study, truth, 1)
    assert current(study) is None
    assert (first.start, first.end) not in study.annotations("my gold", ["letter 0"])[
        "letter 0"
    ].regions


def test_passages_go_into_the_corrected_version(study):
    truth = add_letters(study, range(5))
    annotate(study, truth, 1)
    (done,) = study.covered("my gold")
    version = correct(study, done, remove=truth[done][:1])
    annotate(study, truth, 2)
    assert (Choices.saved(study).gold, len(study.covered(version))) == (version, 3)


def test_an_uploaded_gold_stays_the_gold_and_unmarked_labels_are_noticed(study):
    annotate(study, add_letters(study, range(3), gold=True), 1)
    assert Choices.saved(study).gold == "gold"
    assert gold_making.unmarked_labels(study, Choices("my gold", labels=("PER", "TIME"))) == [
        "TIME"
    ]


def test_marks_are_kept_over_reopening_earlier_passages(study):
    study.add_documents(Document(str(n), f"Anna {n}") for n in range(4))
    for _ in range(2):
        gold_making.finish(study, current(study), [], LABELS)
    third = current(study)
    gold_making.save_draft(study, third, [[0, 4, "PER"]])
    undo_last(study, "passage")
    second = current(study)
    gold_making.save_draft(study, second, [[5, 6, "LOC"]])
    undo_last(study, "passage")
    gold_making.finish(study, current(study), [], LABELS)
    assert current(study) == replace(second, mentions=(Mention(5, 6, "LOC"),))
    gold_making.skip(study, current(study))
    assert current(study) == replace(third, mentions=(Mention(0, 4, "PER"),))
    undo_last(study, "passage")
    assert current(study).mentions == (Mention(5, 6, "LOC"),)


def test_a_later_passage_is_no_part_of_what_a_correction_did(study):
    fill(study, {"tagger": {"a": "[Anna|PER] [Els|PER]", "b": "[Anna|PER] [Els|PER]"}})
    first = current(study)
    gold_making.finish(study, first, [[0, 4, "PER"]], LABELS)
    version = correct(study, first.document, add=[Mention(5, 8, "PER")])
    gold_making.finish(study, current(study), [], LABELS)
    changes = Changes(study, Choices.saved(study), "my gold", version)
    assert changes.sentence().endswith("adds 1 name.")
    # Of the four names that the tagger has in both passages, one was right, and now two are.
    assert changes.effect().select_dtypes(float).round().to_numpy()[0, :2].tolist() == [40, 67]
    assert "It was corrected" in methods(Verdict.of(study, Choices.saved(study))).text
    undo_last(study, "gold correction")
    assert (list(study.layers()), len(finished_passages(study))) == (["tagger", "my gold"], 2)
    assert "corrected" not in methods(Verdict.of(study, Choices.saved(study))).text
