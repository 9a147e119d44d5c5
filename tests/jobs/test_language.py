import pytest

from ner_runners.base import Settings
from tagwise.corpus.model import Document
from tagwise.jobs.language import language, language_counts, set_language
from tagwise.jobs.routing import language_warning

DUTCH = "Hij werd te Delft geboren, als zoon van een bakker."


def test_a_studys_language_is_that_of_most_of_its_texts(study):
    assert language(study) == "en"
    codes = ["fr", "nl", "nl", ""]
    study.add_documents(Document(f"d{n}", DUTCH, language=code) for n, code in enumerate(codes))
    assert (language(study), language_counts(study)) == ("nl", {"nl": 3, "fr": 1})
    set_language(study, "de")
    assert language_counts(study) == {"de": 4}


@pytest.mark.parametrize(
    ("tagger", "model", "code", "said"),
    [
        ("xlmr", "dslim/distilbert-NER", "nl", "trained on English, not on Dutch."),
        ("spacy", "de_core_news_md", "nl", "trained on German, not on Dutch."),
        ("flair", "flair/ner-english-large", "la", "trained on English, not on Latin."),
        ("xlmr", "Davlan/xlm-roberta-base-ner-hrl", "sv", "on 10 languages, not on Swedish."),
        ("stanza", "default", "en", "not on Dutch, which these texts seem to be in."),
        ("stanza", "default", "nl", None),
        ("xlmr", "Davlan/xlm-roberta-base-ner-hrl", "nl-BE", None),
        ("xlmr", "someone/unknown", "nl", None),
    ],
)
def test_a_model_for_another_language_gets_a_warning(study, tagger, model, code, said):
    study.add_documents([Document("a", DUTCH, language="nl")])
    warning = language_warning(study, Settings(tagger, model, code))
    assert said in warning if said else warning is None


def test_the_command_warns_too(study, cli, probe):
    study.add_documents([Document("a", "Er wurde in Köln geboren und zog mit der Mutter um.")])
    done = cli("tag", study.path, "--tagger", "probe", "--model", "probe-english")
    assert done.code == 0 and "trained on English, not on German" in done.err
