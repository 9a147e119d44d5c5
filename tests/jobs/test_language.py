import pytest

from ner_runners.base import Settings
from tagwise.corpus.model import Document
from tagwise.jobs.language import guess_language, language, language_warning

DUTCH = "Hij werd te Delft geboren, als zoon van een bakker."


def test_the_language_is_guessed_until_it_is_chosen(study):
    assert language(study) == "en"
    study.add_documents([Document("a", DUTCH)])
    assert language(study) == "nl"
    study.settings.language = "de"
    assert language(study) == "de"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "She was born in Hull, and went to sea with her father."),
        ("de", "Er wurde in Köln geboren und zog mit der Mutter nach Bonn."),
        ("fr", "Il est né à Lyon et fut envoyé dans une école de la ville."),
        ("es", "Nació en Sevilla y fue enviado por su padre a la corte del rey."),
        ("it", "Nato a Pisa, fu mandato dal padre nel collegio della città."),
        ("la", "Anno domini obiit Petrus, qui abbas fuit, et cum patre eius sepultus est."),
        ("sv", "Han föddes i Lund och flyttade som ung till Uppsala för att läsa."),
        ("da", "Han blev født i Ribe og rejste efter faderens død til Odense."),
        ("pl", "Urodził się w Krakowie i przez wiele lat był kupcem."),
        ("ru", "Он родился в Москве и в том же году был увезён из города."),
        ("el", "Γεννήθηκε στην Αθήνα."),
        ("ja", "彼は東京で生まれた。"),
        ("zh", "他出生于北京。"),
        (None, "Paris\nLyon\nGeneva"),
        (None, ""),
    ],
)
def test_guesses(code, text):
    assert guess_language(text) == code


def test_the_biographies_are_dutch_one_by_one(biographies):
    guesses = [guess_language(document.text[:2000]) for document in biographies.documents()]
    assert guesses.count("nl") > 0.95 * len(guesses)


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
    study.add_documents([Document("a", DUTCH)])
    warning = language_warning(study, Settings(tagger, model, code))
    assert said in warning if said else warning is None


def test_the_command_warns_too(study, cli, probe):
    study.add_documents([Document("a", "Er wurde in Köln geboren und zog mit der Mutter um.")])
    done = cli("tag", study.path, "--tagger", "probe", "--model", "probe-english")
    assert done.code == 0 and "trained on English, not on German" in done.err
