from dataclasses import replace

from tagwise.compare.checkup import findings
from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tests.support.studies import fill


def check(study):
    return findings(study, Choices.saved(study))


def mended(study, kind):
    """The one finding, which must be gone after its mend."""
    (finding,) = check(study)
    assert finding.kind == kind
    finding.mend.apply(study)
    assert check(study) == []
    return finding.message


def test_a_fair_comparison_raises_nothing(letters):
    assert check(letters) == []


def test_offsets_that_do_not_fit(letters):
    letters.put("first", {"a": Annotation((Mention(0, 5, "LOC", "Delft"),))})
    assert len(findings(letters, replace(Choices.saved(letters), gold=None))) == 1
    assert "14% in first" in mended(letters, "offsets")


def test_names_without_offsets(letters):
    letters.put("first", dict.fromkeys("abc", Annotation((Mention(-1, -1, "LOC", "Delft"),))))
    assert "first come without positions" in mended(letters, "no offsets")


def test_a_gold_that_stops_early_unless_it_says_so(study):
    tail = " [Piet|PER]" * 5
    fill(study, {"gold": {"a": "[Anna|PER]" + " Piet" * 5}, "tagger": {"a": "[Anna|PER]" + tail}})
    assert "1 of 1 document" in mended(study, "stops early")
    study.settings.lenses = []
    study.put("gold", {"a": Annotation((Mention(0, 4, "PER"),), regions=((0, 29),))})
    assert check(study) == []


def test_a_label_that_a_tagger_cannot_produce(study):
    fill(study, {"gold": {"a": "[Anna|PER], [VOC|ORG]"}, "tagger": {"a": "[Anna|PER], VOC"}})
    assert check(study) == []
    study.save_layer(Layer("tagger", "tagger", {"labels": ["PERSON", "GPE"]}))
    assert "tagger cannot find Organisations (ORG)" in mended(study, "labels")


def test_a_label_that_the_gold_never_marks(study):
    gold, found = "Delft " + "[An|PER] " * 50, "[Delft|LOC] " + "[An|PER] " * 50
    fill(study, {"gold": {"a": gold}, "tagger": {"a": found}})
    assert "The gold marks no Places (LOC)" in mended(study, "labels")


def test_labels_that_match_none_point_to_the_label_map(study):
    fill(study, {"gold": {"a": "[Anna|PER]"}, "tagger": {"a": "[Anna|MENS]"}})
    (finding,) = check(study)
    assert "label map" in finding.message


def test_documents_that_a_tagger_lacks(letters):
    letters.uncover("first", ["a"])
    assert "first lacks 1 of the gold's 3 documents" in mended(letters, "lacking")


def test_duplicates_are_scored_once_and_nothing_is_lost(study, compare):
    fill(study, {name: dict.fromkeys("ab", "[Anna|PER]") for name in ("gold", "tagger")})
    assert "b (the same as a)" in mended(study, "duplicates")
    assert compare(study).documents.tolist() == ["a"]
    assert study.covered("gold") == {"a", "b"}


def test_the_biographies_raise_offsets_and_an_early_stop(biographies):
    assert [f.kind for f in check(biographies) if f.serious] == ["offsets", "stops early"]


def test_the_hipe_gold_raises_no_false_alarm(data, cli, tmp_path):
    folder, path = data / "hipe/hipe2020-en", tmp_path / "hipe.tagwise"
    assert cli("add", path, *(folder / "gold").iterdir(), "--as", "gold").code == 0
    for file in sorted((folder / "submissions").iterdir()):
        assert cli("add", path, file, "--as", file.stem).code == 0
    with Study(path) as study:
        choices = Choices.saved(study)
        assert len(choices.systems) >= 4
        for systems in (choices.systems, *zip(choices.systems, strict=True)):
            assert findings(study, replace(choices, systems=systems)) == []


def test_a_taggers_usual_false_alarms_do_not_make_a_gold_stop_early(study):
    wrong = " [Haus|PER]" * 6
    gold = "Haus " * 6 + "[Anna|PER]" + " Haus" * 6
    fill(study, {"gold": {"a": gold}, "tagger": {"a": f"{wrong[1:]} [Anna|PER]{wrong}"}})
    assert check(study) == []
