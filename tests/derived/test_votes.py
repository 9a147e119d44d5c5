import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.scores import Score
from scoring.voting import vote, without_overlaps
from tagwise.corpus.model import Annotation, Mention
from tagwise.decide.running_cost import effort
from tagwise.derived.votes import add_vote
from tagwise.query.choices import Choices
from tagwise.refresh import refresh
from tests.decide.letters import add_letters
from tests.support.studies import fill

FLAIR = "flair/ner-dutch-large_0.12.2"
mentions = st.sampled_from(
    [Mention(a, b, x) for a in (0, 2) for b in (5, 7) for x in ("PER", "LOC")]
)


@given(st.lists(st.lists(mentions, max_size=8), min_size=2, max_size=4))
def test_one_vote_is_the_union_and_all_are_the_intersection(lists):
    ballots, sets = [Annotation(tuple(own)) for own in lists], [set(own) for own in lists]
    assert set(vote("x" * 7, ballots, 1)) == set.union(*sets)
    assert set(vote("x" * 7, ballots, len(sets))) == set.intersection(*sets)
    assert len(without_overlaps("x" * 7, ballots, 1)) == min(1, len(set.union(*sets)))


@pytest.fixture
def three(study):
    layers = {
        "a": {"d": "[Anna|PERSON] te [Delft|LOC]", "e": "Piet"},
        "b": {"d": "[Anna|PER] te [Delft|ORG]"},
        "c": {"d": "[Anna te|PER] Delft"},
    }
    return fill(study, layers)


def test_the_command_votes_on_mapped_labels_in_shared_documents(three, cli):
    assert cli("vote", three.path, "--systems", "a,b,c", "--at-least", 2, "--as", "v").code == 0
    assert three.annotations("v", ["d", "e"]) == {"d": Annotation((Mention(0, 4, "PER"),))}
    assert "v" in Choices.saved(three).systems


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--systems", "a,a"], "two different"),
        (["--systems", "a,b", "--at-least", 3], "1 to 2"),
        (["--systems", "a,b", "--at-least", 0], "1 to 2"),
        (["--systems", "a,b", "--as", "c"], "already has"),
        (["--systems", "a,b", "--as", " "], "needs a name"),
        (["--systems", "a,z"], "no layer called z"),
        (["--systems", "a,b", "--lens", "annotated-only"], "cannot look at the gold"),
    ],
)
def test_a_senseless_vote_is_refused(three, cli, arguments, cause):
    result = cli("vote", three.path, *arguments)
    assert result.code and cause in result.err
    assert list(three.layers()) == ["a", "b", "c"]


def test_a_vote_follows_its_members_and_sums_their_time(study):
    add_letters(study, range(4))
    name = add_vote(study, Choices.saved(study), ["careful", "fair", "sloppy"], 2)
    add_letters(study, range(4, 10))
    refresh(study)
    assert study.size(name).documents == 10
    assert study.size(name).seconds == effort(study, name).seconds == pytest.approx(30)
    study.uncover("fair", ["letter 0"])
    refresh(study)
    settled = study.version(name)
    refresh(study)
    assert (study.size(name).documents, study.version(name)) == (9, settled)


def test_two_of_three_beat_every_tagger_on_the_biographies(biographies, cli):
    members = f"stanza_nl,{FLAIR},xlmr_ner_"
    assert (
        cli("vote", biographies.path, "--systems", members, "--at-least", 2, "--as", "v").code == 0
    )
    rows = cli("score", biographies.path, "--gold", "human_gold").out.splitlines()
    counts = {row.split(",")[0]: row.split(",")[2:5] for row in rows if ",micro," in row}
    assert [round(Score(*map(int, counts[name])).f1, 1) for name in ("v", FLAIR)] == [74.1, 66.7]
