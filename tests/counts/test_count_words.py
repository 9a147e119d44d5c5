from tagwise.corpus.edits import Edit
from tagwise.counts import count_words
from tagwise.decide.working_layer import corrected_layer, working_layer
from tagwise.query.choices import Choices
from tagwise.refresh import refresh
from tests.decide.letters import add_letters, answer


def said(study):
    refresh(study, final_names=True)
    counts = count_words.counts_of(study, Choices.saved(study), working_layer(study), None)
    table = counts.table()
    return " ".join(
        [
            count_words.headline(counts, table[table["label"] == "PER"]),
            count_words.raw_sentence(counts),
            count_words.method(counts, table),
        ]
    )


def test_a_few_answers_are_not_passed_off_as_a_correction_of_the_names(study):
    answer(study, add_letters(study, range(20), {"careful": 0.05}), 10)
    answered = said(study)
    assert "careful (with your answers) has" in answered
    assert "the tagger's errors in it" in answered
    assert "changed only where our spot check asked" in answered
    assert "corrected version" not in answered and "as we corrected" not in answered

    corrected_layer(study).correct("letter 0", Edit(0, len("Gisteren"), "LOC"))
    corrected = said(study)
    assert "Your corrected version of careful has" in corrected
    assert "in the names of careful as we corrected them" in corrected


def test_peoples_names_with_answers_are_not_said_to_have_a_taggers_errors(study):
    answer(study, add_letters(study, range(20), {"careful": 0.05}, gold=True), 10)
    study.settings.chosen_layer = "gold"
    sentences = said(study)
    assert "gold (with your answers) has" in sentences and "tagger's errors" not in sentences
