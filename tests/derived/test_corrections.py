import itertools
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Answer
from tagwise.corpus.edits import Edit, occurrences
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.derived import corrected_layer as storing
from tagwise.derived.corrected_layer import last_correction, saved_corrections
from tagwise.derived.rule_preview import RulePreview
from tagwise.editing.changes import layer_losses, remove_layer
from tagwise.judgements.answers import save_answers, start_over
from tagwise.judgements.corrections import Correction
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tagwise.undo import undo
from tests.support.studies import corrected, fill, working

TAGGED = {
    "a": "[Delft|PER] ligt bij [de VOC|ORG].",
    "b": "Uit Delft, [Delft|PER] en Delfts: [Bank van Delft|ORG], [de\nVOC|ORG].",
}
CORRECTED = "corrected names"


@pytest.fixture
def tagged(study):
    return fill(study, {"tagger": TAGGED})


def names(study, id_):
    text = study.document(id_).text
    layer = study.annotations(working(study), [id_])[id_]
    return [f"{m.name(text)}|{m.label}" for m in layer.mentions]


def everywhere(study, id_, edit):
    layer = corrected(study)
    layer.correct(id_, edit)
    preview = RulePreview.of(layer, Correction.of(last_correction(study)))
    layer.add(preview.rule)
    return preview


def answer(study, name, judgement, fix=None):
    save_answers(study, {PooledName(*name): Answer(judgement, fix and Mention(*fix))})


def test_the_corrected_names_are_used_but_are_neither_the_gold_nor_a_tagger(tagged):
    assert working(tagged) == "tagger"
    corrected(tagged).correct("a", Edit(0, 5, "LOC"))
    assert (working(tagged), names(tagged, "a")) == (CORRECTED, ["Delft|LOC", "de VOC|ORG"])
    assert tagged.annotations("tagger", ["a"])["a"].mentions[0].label == "PER"
    tagged.rename_layer(CORRECTED, "my gold")
    assert (Choices.saved(tagged).gold, Choices.saved(tagged).systems) == (None, ("tagger",))


@pytest.mark.parametrize(
    ("edit", "places", "expected"),
    [
        (Edit(0, 5, "LOC"), 2, ["Delft|LOC", "Delft|LOC", "Bank van Delft|ORG", "de\nVOC|ORG"]),
        (Edit(0, 5, None), 1, ["Bank van Delft|ORG", "de\nVOC|ORG"]),
        (Edit(18, 21, "ORG"), 1, ["Delft|PER", "Bank van Delft|ORG", "VOC|ORG"]),
    ],
)
def test_a_change_applies_to_all_occurrences_as_previewed(tagged, edit, places, expected):
    assert len(everywhere(tagged, "a", edit).places) == places
    assert names(tagged, "b") == expected


def test_a_place_that_was_unticked_is_spared(tagged):
    layer = corrected(tagged)
    layer.correct("a", Edit(0, 5, "LOC"))
    preview = RulePreview.of(layer, Correction.of(last_correction(tagged)))
    assert preview.places[0].context[:2] == ("Uit ", "Delft")
    layer.add(preview.sparing(preview.places[1:]))
    assert names(tagged, "b")[:2] == ["Delft|LOC", "Delft|PER"]


@pytest.mark.parametrize("copy_above", [0, 2_000])
def test_a_rule_holds_for_texts_that_are_tagged_later(tagged, monkeypatch, copy_above):
    monkeypatch.setattr(storing, "_COPY_ABOVE", copy_above)
    everywhere(tagged, "a", Edit(0, 5, "LOC"))
    fill(tagged, {"tagger": {"c": "[Anna|PER] te [Delft|PER]", "d": "[Els|PER]"}})
    assert (names(tagged, "c"), names(tagged, "d")) == (["Anna|PER", "Delft|LOC"], ["Els|PER"])
    tagged.remove_documents(["a"])
    tagged.uncover("tagger", ["d"])
    assert names(tagged, "c") == ["Anna|PER", "Delft|LOC"]
    assert tagged.covered(CORRECTED) == {"b", "c"}


def test_any_correction_can_be_undone_and_the_last_leaves_no_trace(tagged):
    before = names(tagged, "b")
    everywhere(tagged, "a", Edit(0, 5, "LOC"))
    corrected(tagged).correct("a", Edit(15, 21, None))
    first, rule, last = saved_corrections(tagged)
    undo(tagged, rule)
    assert (names(tagged, "a"), names(tagged, "b")) == (["Delft|LOC"], before)
    for correction in (last, last, first):  # A double click takes back only one.
        assert CORRECTED in tagged.layers()
        undo(tagged, correction)
    assert list(tagged.layers()) == ["tagger"]


def test_answers_are_carried_in_and_taken_out_again(tagged):
    answer(tagged, ["a", 0, 5, "PER"], "wrong")
    answer(tagged, ["a", 15, 21, "ORG"], "extent", [18, 21, "ORG"])
    answer(tagged, ["b", 4, 9, "LOC"], "right")
    answer(tagged, ["b", 11, 16, "PER"], "unsure")
    assert names(tagged, "a") == ["VOC|ORG"]
    assert names(tagged, "b")[:2] == ["Delft|LOC", "Delft|PER"]
    undo(tagged, tagged.judgements.of("answer")[0])
    assert names(tagged, "a") == ["Delft|PER", "VOC|ORG"]
    start_over(tagged)
    assert working(tagged) == "tagger"


def test_an_answer_given_through_a_lens_finds_its_name(study):
    fill(study, {"tagger": {"a": "[Anna,|PER] [Els|PER]"}}).settings.lenses = ["trim"]
    answer(study, ["a", 0, 4, "PER"], "wrong")
    assert names(study, "a") == ["Els|PER"]


def test_the_winner_is_used_until_the_user_corrects_or_chooses_another(letters):
    assert working(letters) == "second"
    corrected(letters).correct("a", Edit(0, 11, None))
    letters.put("first", letters.annotations("gold", letters.ids()))
    assert names(letters, "a") == ["Delft|LOC"]
    letters.settings.chosen_layer = "first"
    assert names(letters, "a") == ["Delft|LOC", "Leiden|LOC"]


def test_removing_the_tagger_loses_no_corrected_name(tagged):
    corrected(tagged).correct("a", Edit(0, 5, "LOC"))
    remove_layer(tagged, "tagger")
    corrected(tagged).correct("a", Edit(6, 10, "PER"))
    assert names(tagged, "a") == ["Delft|LOC", "ligt|PER", "de VOC|ORG"]
    assert Choices.saved(tagged).gold is None


def test_names_marked_before_any_tagger_has_run_are_kept_when_one_does(study):
    study.add_documents([Document("a", "Anna te Delft")])
    corrected(study).correct("a", Edit(0, 4, "PER"))
    assert names(study, "a") == ["Anna|PER"]
    study.save_layer(Layer("gpt", "tagger"))
    loose = Mention(-1, -1, "PERSON", "Delft"), Mention(-1, -1, "ORG", "Anna")
    study.put("gpt", {"a": Annotation(loose)})
    assert names(study, "a") == ["Anna|PERSON", "Delft|PERSON"]


@pytest.mark.parametrize("archive", [False, True])
def test_corrected_names_travel_to_another_study(tagged, cli, tmp_path, archive):
    everywhere(tagged, "a", Edit(0, 5, "LOC"))
    file, copy = tmp_path / ("names.tagpack" if archive else "names.jsonl"), tmp_path / "c.tagwise"
    if archive:
        assert cli("pack", tagged.path, "--output", file).code == 0
        assert cli("unpack", file, copy).code == 0
    else:
        assert cli("export", tagged.path, "--format", "jsonl", "--output", file).code == 0
        assert cli("add", copy, file).code == 0
    with Study(copy) as other:
        assert len(saved_corrections(other)) == (2 if archive else 0)
        assert other.annotations(CORRECTED, ["b"]) == tagged.annotations(CORRECTED, ["b"])
        assert Choices.saved(other).gold is None


def test_occurrences_are_whole_words_in_either_unicode_form():
    assert occurrences("Zoë Zoe\u0308 zoë Zoëtje (Zoë)", "Zoë") == [(0, 3), (4, 8), (21, 24)]
    assert occurrences("他在北京住", "北京") == [(2, 4)]


SPANS = st.tuples(st.integers(0, 9), st.integers(1, 4)).map(lambda s: (s[0], s[0] + s[1]))


@given(st.lists(st.tuples(SPANS, st.sampled_from(["PER", "LOC", None]))))
def test_edits_never_make_names_overlap(edits):
    mentions = []
    for span, label in edits:
        mentions = Edit(*span, label).applied(mentions)
        assert (Mention(*span, label) in mentions) == (label is not None)
        assert all(a.end <= b.start for a, b in itertools.pairwise(mentions))


edits = st.tuples(
    st.integers(0, 11), st.integers(0, 3), st.sampled_from(["PER", "LOC", None]), st.booleans()
)


@settings(max_examples=15)
@given(st.lists(edits, max_size=8))
def test_corrections_made_one_by_one_equal_those_made_again_at_once(steps):
    markup = "[Anna|PER] te [Den Haag|LOC] en Anna te Delft met [Haag|PER] en Delft"
    with TemporaryDirectory() as folder, Study(Path(folder, "a.tagwise"), create=True) as study:
        fill(study, {"tagger": {"a": markup, "b": markup}})
        document = study.document("a")
        words = [match.span() for match in re.finditer(r"\w+", document.text)]
        for first, more, label, everywhere in steps:
            layer = corrected(study)
            edit = Edit(words[first][0], words[min(first + more, 11)][1], label)
            made = Correction.made(document, layer.mentions("a"), edit)
            if made.names:
                layer.add(replace(made, document=None) if everywhere else made)
        one_by_one = list(corrected(study).each(["a", "b"]))
        for name in {CORRECTED}.intersection(study.layers()):
            study.save_note(name, "made at", None)
        assert list(corrected(study).each(["a", "b"])) == one_by_one


@pytest.mark.parametrize("corrections", [0, 1])
def test_removing_the_tagger_leaves_no_second_layer_of_corrected_names(tagged, corrections):
    fill(tagged, {"other": TAGGED}).settings.chosen_layer = "tagger"
    answer(tagged, ["a", 0, 5, "PER"], "right")
    for _ in range(corrections):
        corrected(tagged).correct("a", Edit(0, 5, None))
    before = names(tagged, "a")
    assert bool(layer_losses(tagged, "tagger")) == bool(corrections)
    remove_layer(tagged, "tagger")
    assert names(tagged, "a") == before
    assert list(tagged.layers()) == ["other", CORRECTED]
