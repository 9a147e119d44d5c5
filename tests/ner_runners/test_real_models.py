"""Downloaded models, and Flair's use of context.

TAGWISE_TEST_DEFAULTS=nl,en also runs the defaults for those languages, which takes gigabytes.
"""

import os
import unicodedata

import pytest

from ner_runners import taggers
from ner_runners.base import Passage
from tagwise.corpus.labels import LabelMap
from tagwise.importing.example import biographies, open_example
from tagwise.store.workspace import Workspace
from tests.ner_runners.helpers import load, names, spans
from tests.ner_runners.test_suggestions import ONTONOTES
from tests.support.real_models import require_spacy_english

SENTENCES = {
    "nl": "De schilder Johannes Vermeer woonde in Delft.",
    "en": "The painter Johannes Vermeer lived in Amsterdam.",
    "de": "Der Maler Albrecht Dürer lebte in Nürnberg.",
    "fr": "Le peintre Claude Monet a vécu à Paris.",
    "es": "El pintor Diego Velázquez vivió en Madrid.",
}


@pytest.fixture(scope="module")
def distilbert():
    return load("xlmr", "dslim/distilbert-NER", "en")


@pytest.fixture(scope="module", params=["distilbert", "en_core_web_sm"])
def english(request):
    if request.param == "distilbert":
        return request.getfixturevalue("distilbert")
    require_spacy_english()
    return load("spacy", "en_core_web_sm", "en")


def test_a_real_model_on_awkward_text(distilbert):
    text = "He died.\n\n   \ufeffJohn Smith's ship left\nSchiedam, for \u02bcLondon."
    assert names(distilbert, text) == [
        ("John Smith", "PER"),
        ("Schiedam", "LOC"),
        ("London", "LOC"),
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("heading", "entries", "label"),
    [
        ("Crew\n", ["Ann Pike", "George Soule", "Ellen More", "Henry Samson", "John Alden"], "PER"),
        ("", ["Paris", "Lyon", "Geneva", "Vienna", "Prague", "Warsaw"], "LOC"),
    ],
)
def test_a_list_with_one_name_a_line(english, heading, entries, label, line_end):
    text = (heading + "\n".join(entries)).replace("\n", line_end)
    found = names(english, text)
    assert not [name for name, _ in found if "\n" in name]
    assert {(name, LabelMap()[tag]) for name, tag in found} >= {(name, label) for name in entries}


def test_names_that_run_over_a_line_end_in_prose(english):
    text = (
        "Late in the autumn the widow of the printer, a certain Margaret\n"
        "Fell, went with her two sons by way of the river from New\n"
        "York to a farm in Penn¬ sylvania, and some years later to Amster-\n"
        "dam, where she died."
    )
    found = [name for name, _ in names(english, text)]
    assert {"Margaret\nFell", "New\nYork", "Penn¬ sylvania", "Amster-\ndam"} <= set(found)


def test_spacy_s_english_model_gives_what_spacy_itself_gives():
    require_spacy_english()
    runner = load("spacy", "en_core_web_sm", "en")
    texts = [" ".join(document.text.split()) for document, _ in biographies()]
    own = [
        [(e.start_char, e.end_char, e.label_) for e in runner.engine._nlp(t).ents] for t in texts
    ]
    assert spans(runner, *texts) == own and sum(map(len, own)) > 100
    assert runner.provenance["labels"] == ONTONOTES.split()


def test_a_real_model_reads_past_512_subwords(distilbert):
    text = "and it rained " * 200 + "when John Smith came home"
    assert names(distilbert, text) == [("John Smith", "PER")]


def test_the_example_is_what_the_model_gives_batched_or_not(distilbert, monkeypatch):
    documents = [document for document, _ in biographies()[:3]]
    with open_example(Workspace.default()) as study:
        layer, stored = (
            study.layer("distilbert-NER"),
            study.annotations("distilbert-NER", study.ids()),
        )
    together = spans(distilbert, *(document.text for document in documents))
    monkeypatch.setattr(distilbert, "batch", 0)
    assert together == [spans(distilbert, document.text)[0] for document in documents]
    if not distilbert.provenance["revision"].startswith(layer.provenance["revision"]):
        pytest.skip("the model has changed since the example was recorded")
    assert together == [[m[:3] for m in stored[document.id].mentions] for document in documents]


def test_flair_reads_a_text_s_own_neighbours_and_no_other_s(with_context, monkeypatch):
    runner, read = load("flair", with_context), set()
    embeddings = runner.engine.tagger.embeddings
    expand = embeddings._expand_sentence_with_context

    def watched(sentence):
        tokens, offset = expand(sentence)
        read.add((sentence.to_tokenized_string(), " ".join(token.text for token in tokens)))
        return tokens, offset

    monkeypatch.setattr(embeddings, "_expand_sentence_with_context", watched)
    results = runner.tag([Passage(t) for t in ("Piet bleef.", "Hij stierf. Anna bleef.", "Maria")])
    assert read == {
        ("Piet bleef .", "Piet bleef ."),
        ("Hij stierf .", "Hij stierf . Anna bleef ."),
        ("Anna bleef .", "Hij stierf . Anna bleef ."),
        ("Maria", "Maria"),
    }
    assert [m[:3] for m in results[1].mentions] == [(12, 16, "PER")]


@pytest.mark.timeout(3600)
@pytest.mark.skipif(not os.environ.get("TAGWISE_TEST_DEFAULTS"), reason="set TAGWISE_TEST_DEFAULTS")
def test_the_defaults(tagger):
    for language in os.environ["TAGWISE_TEST_DEFAULTS"].split(","):
        text, model = SENTENCES[language], taggers()[tagger].models(language)[0].name
        found = {name: LabelMap()[tag] for name, tag in names(load(tagger, model, language), text)}
        words = text.rstrip(".").split()
        assert found == {" ".join(words[2:4]): "PER", words[-1]: "LOC"}, model


def test_old_print_gives_the_names_that_modern_print_gives(distilbert):
    old = "Miſs Suſanna Weſley went from Boſton to Sheﬃeld, and ſaw Joſeph Prieſtley at Ratcliﬀ."
    modern = unicodedata.normalize("NFKC", old)
    found = [(unicodedata.normalize("NFKC", name), label) for name, label in names(distilbert, old)]
    assert found == names(distilbert, modern) and len(found) == 5


def test_a_model_says_what_it_is(distilbert):
    assert distilbert.provenance["architecture"] == "distilbert"
