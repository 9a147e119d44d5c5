import json

import pytest

from ner_runners.local import model_card
from tagwise.corpus.model import Layer
from tagwise.decide.verdict import Verdict
from tagwise.export.report import report_html
from tagwise.export.report.methods import methods
from tagwise.query.choices import Choices
from tagwise.query.study_labels import add_label
from tests.decide.letters import add_letters, answer


def test_the_paragraph_gives_the_parameters_that_a_service_accepted(study):
    add_letters(study, range(3), {"steady": 0, "free": 0.3}, gold=True)
    for name, how in {
        "steady": {"parameters": [{"temperature": 0, "reasoning_effort": "none"}]},
        "free": {"parameters": [{"max_completion_tokens": 32768}]},
    }.items():
        study.save_layer(Layer(name, "tagger", {"tagger": "gpt", "model": name, **how}))
    paragraph = methods(Verdict.of(study, Choices.saved(study))).text
    assert "model steady, requested with temperature 0 and reasoning_effort none)" in paragraph
    assert (
        "requested with max_completion_tokens 32768, at the service's own temperature, so that "
        "another run may answer otherwise)"
    ) in paragraph


def test_the_paragraph_quotes_the_rules_of_the_labels(study):
    add_letters(study, range(3), gold=True)
    add_label(study, "PER", "no titles")
    assert (
        "PER (our rule: “no titles”), LOC" in methods(Verdict.of(study, Choices.saved(study))).text
    )


CARD = """---
base_model: distilbert-base-cased
datasets:
- conll2003
license: mit
---
Write to someone@example{1}. Cite:
@article{a, title={DistilBERT, a distilled version of BERT: smaller, faster, cheaper and lighter}}
@article{b, author={Devlin}, title = {{BERT:} Pre-training of Deep Bidirectional Transformers for
  Language Understanding}, year = {2018}}
@article{c, title = "The {L}etters Corpus", year = "2020"}
"""


def report_of(study, **provenance):
    add_letters(study, range(12), {"only": 0.1}, gold=True)
    study.save_layer(Layer("only", "tagger", provenance))
    return report_html(Verdict.of(study, Choices.saved(study)))


def test_a_transformer_is_named_and_cited_from_its_configuration_and_card(study, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "distilbert"}))
    (tmp_path / "README.md").write_text(CARD)
    about = model_card.about(tmp_path)
    report = report_of(study, tagger="xlmr", model="lab/letters", revision="abc+3", **about)
    assert (
        "only (DistilBERT architecture, Sanh et al. 2019, model lab/letters, revision abc, by its "
        "card built on distilbert-base-cased and trained on conll2003)"
    ) in report
    assert report.count("smaller, faster") == 1
    assert "huggingface.co/lab/letters" in report and "{L}etters Corpus" in report
    assert not [word for word in ("XLM", "Conneau", "Devlin", "example{") if word in report]


@pytest.mark.parametrize(
    ("provenance", "said"),
    [
        ({"tagger": "xlmr", "model": "lab/old"}, "(a transformer, model lab/old)"),
        ({"tagger": "xlmr", "model": "a/b", "architecture": "deberta"}, "(deberta architecture,"),
        ({"tagger": "gpt", "model": "llama3"}, "(a language model, model llama3)"),
    ],
)
def test_no_paper_is_cited_for_a_model_that_did_not_run(study, provenance, said):
    report = report_of(study, **provenance)
    assert said in report
    assert not [word for word in ("XLM", "Conneau", "GPT", "Brown") if word in report]


def test_an_imported_layer_is_not_cited_by_its_name(study):
    add_letters(study, range(12), {"flair_output": 0.1}, gold=True)
    study.save_layer(Layer("flair_output"))
    assert "Akbik" not in report_html(Verdict.of(study, Choices.saved(study)))


@pytest.mark.parametrize(
    ("letters", "taggers", "cited"),
    [(2, 2, []), (12, 1, ["Efron"]), (12, 2, ["Efron", "Wilcoxon", "Virtanen"])],
)
def test_only_the_statistics_that_were_used_are_cited(study, letters, taggers, cited):
    add_letters(study, range(letters), dict.fromkeys("ab"[:taggers], 0.2), gold=True)
    text, references = methods(Verdict.of(study, Choices.saved(study)))
    for where in (text, " ".join(references)):
        assert [name for name in ("Efron", "Wilcoxon", "Virtanen") if name in where] == cited
    assert ("paired" in text) == ("Wilcoxon" in cited)


def test_a_spot_check_of_one_tagger_claims_no_comparison(study):
    answer(study, add_letters(study, range(12), {"only": 0.3}), 25)
    text = methods(Verdict.of(study, Choices.saved(study))).text
    assert "Recall is of all names" in text
    assert not [words for words in ("between the systems", "is a miss", "unsure") if words in text]


def test_the_paragraph_names_the_labels_that_were_counted_as_another(letters):
    letters.settings.label_map = {"MISC": "PER", "SHIP": "ORG"}
    assert "(counting MISC as PER)" in methods(Verdict.of(letters, Choices.saved(letters))).text
