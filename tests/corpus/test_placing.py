"""Where the names go that a language model lists."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus.placing import mark_listed


def marked(text, names):
    """The text with brackets around what was placed, and the names that were not."""
    mentions, invented = mark_listed(text, [(name, "PER") for name in names])
    edges = [(at, mark) for m in set(mentions) for at, mark in zip(m[:2], "[]", strict=True)]
    for at, mark in sorted(edges, key=lambda edge: (-edge[0], edge[1])):
        text = text[:at] + mark + text[at:]
    return text, invented


@pytest.mark.parametrize(
    ("expected", "names", "invented"),
    [
        ("[Ned O’Hara] saw [’s-Gravenhage].", ["Ned O'Hara", "'s-Gravenhage"], []),
        ("[Jeanne d'Arc] came.", ["Jeanne d’Arc"], []),
        ("From [Rotter-\ndam] to [Rotterdam].", ["Rotterdam", "Rotterdam"], []),
        ("[Jean‑\nLuc] left [Penn¬ sylvania].", ["Jean-Luc", "Pennsylvania"], []),
        ("The [Duke of Kent] left [Kent].", ["Kent", "Duke of Kent"], []),
        ("The [Duke of Kent] left [Kent].", ["Duke of Kent", "Kent"], []),
        ("The [Duke of Kent] left [Kent].", ["Kent", "Kent", "Duke of Kent"], []),
        ("[YORK HOUSE] is in [York].", ["York", "York House"], []),
        ("A [Duke of [Kent]], a [Duke of Kent].", ["Kent", "Duke of Kent", "Duke of Kent"], []),
        ("The baker met [Mason], a mason.", ["Baker", "Mason", "Mason"], ["Baker"]),
        ("[DELFT]. He left [Delft].", ["Delft"], []),
        (
            "[Dekker] left [Zwolle]. In May [Dekker] came back to [Zwolle].",
            ["Dekker", "Zwolle"],
            [],
        ),
        ("[Dekker], [Dekker] and [Dekker]", ["Dekker", "Dekker"], []),
        ("[Kent], the [Duke of Kent], [Kent], the [Duke of Kent]", ["Kent", "Duke of Kent"], []),
        ("[De Hoop] sank, and with it de hoop.", ["De Hoop"], []),
        ("[Boſton], [Sheﬃeld] and [Muͤnchen]", ["Boston", "Sheffield", "München"], []),
        ("[DELFT]. He left [Delft].", ["Delft", "Delft"], []),
        ("He met [jan de wit].", ["Jan de Wit"], []),
        ("all is small in [delft]", ["Delft"], []),
    ],
)
def test_names_are_placed_as_a_reader_would(expected, names, invented):
    assert marked(re.sub(r"[][]", "", expected), names) == (expected, invented)


@given(st.lists(st.sampled_from(["York", "New York", "New York Times", "Times"])), st.randoms())
def test_the_order_of_the_list_changes_no_place(names, chance):
    expected = ", ".join(f"[{name}]" for name in names)
    text = ", ".join(names)
    chance.shuffle(names)
    assert marked(text, names) == (expected, [])


def test_an_occurrence_that_is_not_listed_gets_the_commonest_label_of_its_name():
    listed = [("Kent", "PER"), ("Kent", "LOC"), ("Kent", "LOC")]
    mentions, _ = mark_listed("Kent Kent Kent Kent", listed)
    assert [m.label for m in sorted(mentions)] == ["PER", "LOC", "LOC", "LOC"]
