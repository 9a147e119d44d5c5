import shutil
from collections import Counter

import pytest

from tagwise.corpus.model import Document
from tagwise.importing.document_languages import PendingLanguages, language_in
from tagwise.importing.plan import ImportPlan
from tagwise.refresh import refresh
from tagwise.store.study import Study
from tests.support.app import ROOT

GERMAN = "Er wurde in Köln geboren und zog mit der Mutter nach Bonn."
FRENCH = "Il est né à Lyon et fut envoyé dans une école de la ville."


def add(study, **files):
    with ImportPlan(study) as plan:
        plan.read((name.replace("_", "."), text.encode()) for name, text in files.items())
        plan.save(study)


def languages(study):
    return {entry.id: entry.language for entry in study.entries()}


def test_each_upload_gets_its_languages_and_a_doubtful_one_the_studys(study):
    add(study, a_txt=GERMAN, b_txt=f"{GERMAN} Dort blieb er.", c_txt=FRENCH)
    add(study, d_txt="Anna Maria, 1802")
    assert languages(study) == {"a": "de", "b": "de", "c": "fr", "d": "de"}


def test_a_column_states_the_language_and_an_empty_cell_does_not(study):
    add(study, texts_csv=f"id,text,Taal\na,{GERMAN},Latijn\nb,{FRENCH},\n")
    assert languages(study) == {"a": "la", "b": "fr"}


def test_a_sheet_that_is_joined_later_states_it_once(study):
    add(study, a_txt=GERMAN, b_txt=FRENCH)
    add(study, facts_csv="id,lang\na,dut\nb,unknown\n")
    assert languages(study) == {"a": "nl", "b": "fr"}
    study.set_languages({"a": "da"})
    add(study, facts_csv="id,lang,year\na,dut,1802\nb,unknown,1803\n")
    assert languages(study) == {"a": "da", "b": "fr"}


def test_what_a_reader_states_comes_first_unless_it_is_no_language():
    pending = PendingLanguages()
    pending.add("a", Document("a", GERMAN, {"language": "fr"}, language="lat"))
    pending.add("b", Document("b", GERMAN, language="und"))
    pending.add("page", Document("page", GERMAN, kind="html"))
    assert pending.settled() == {"a": "la", "b": "de"}


@pytest.mark.parametrize(
    ("metadata", "code"),
    [
        ({"Sprache": "Deutsch"}, "de"),
        ({"dc.language.iso": "fre"}, "fr"),
        ({"language_code": ["la", "de"]}, "la"),
        ({"original language": "de", "slang": "en", "lang": 12}, None),
    ],
)
def test_fields_that_state_a_language(metadata, code):
    assert language_in(metadata) == code


@pytest.mark.parametrize(("chosen", "codes"), [(None, ["de", "fr"]), ("nl", ["nl", "nl"])])
def test_older_texts_get_a_language_once_and_the_users_choice_holds(study, chosen, codes):
    study.add_documents([Document("a", GERMAN), Document("b", FRENCH)])
    study.settings.language = chosen
    refresh(study)
    revision = study.corpus_revision
    refresh(study)
    assert (list(languages(study).values()), study.corpus_revision) == (codes, revision)


def test_a_text_without_a_sign_is_not_looked_at_again(study):
    study.add_documents([Document("a", "1802")])
    refresh(study)
    assert languages(study) == {"a": ""}


def test_texts_that_came_in_without_the_detector_get_their_language_later(study, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("tagwise.corpus.language_detection.guess", full_disk)
        add(study, a_txt=GERMAN)
        refresh(study)
    assert languages(study) == {"a": None}
    refresh(study)
    assert languages(study) == {"a": "de"}


def test_a_released_versions_study_gets_languages(tmp_path):
    with Study(shutil.copy(ROOT / "tests/store/saved/project-2.tagwise", tmp_path)) as study:
        refresh(study)
        assert None not in languages(study).values()


def test_the_biographies_are_all_dutch(biographies):
    assert set(languages(biographies).values()) == {"nl"}


def test_humboldt_writes_german_and_some_french(study, data):
    file = data / "editions/humboldt-letters.zip"
    with ImportPlan(study) as plan:
        plan.read([(file.name, file.read_bytes())])
        plan.save(study)
    assert [code for code, _ in Counter(languages(study).values()).most_common(2)] == ["de", "fr"]
