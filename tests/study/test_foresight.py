import threading
from itertools import count

import pytest

from tagwise.scoring.counting import Counter
from tagwise.study import foresight, idling, items
from tagwise.study.checkup import findings
from tagwise.study.choices import Choices, switch_lens
from tagwise.study.comparison import Comparison
from tagwise.study.decision import names
from tagwise.study.foresight import other_choices, other_pages
from tagwise.study.heatmap import reading_order
from tagwise.study.idling import Idler
from tagwise.study.mistakes import class_counts
from tagwise.study.view import View
from tests.study.test_comparison import LAYERS
from tests.support.pages import open_page
from tests.support.studies import fill


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr(idling, "QUIET", (0, 0))


def likely_next(study):
    return [*other_choices(study, ""), *other_pages(study)]


def test_afterwards_errors_and_another_lens_need_no_reading(study, monkeypatch):
    settings = fill(study, LAYERS).settings.all()
    likely_next(study)
    assert study.settings.all() == settings
    monkeypatch.delattr(View, "batches")
    assert class_counts(Comparison(study, Choices.saved(study)))["count"].sum() == 11
    switch_lens(study, "trim", on=True)
    choices = Choices.saved(study)
    assert Comparison(study, choices).micro_f1() == pytest.approx([200 / 3, 200 / 3])
    assert findings(study, choices) == []
    assert sorted(reading_order(study, choices)) == ["a", "b"]


@pytest.mark.parametrize(
    ("page", "choice"),
    [
        ("errors", {"mode": "bag"}),
        ("errors", {"lenses": ["titles"]}),
        ("runs", {"lenses": ["trim"]}),
        ("verdict", {"lenses": ["annotated-only"]}),
        ("network", {"lenses": ["anchor"]}),
    ],
)
def test_afterwards_the_open_page_takes_another_choice_without_counting(
    study, monkeypatch, page, choice
):
    list(other_choices(fill(study, LAYERS), page))
    study.settings.update(choice)
    monkeypatch.delattr(items, "itemise")
    monkeypatch.delattr(names, "_occurrences")
    monkeypatch.delattr(Counter, "count")
    assert open_page(page, study).title


@pytest.mark.parametrize(
    ("lenses_first", "second"), [(False, ("contained", ())), (True, ("exact", ("anchor",)))]
)
def test_lenses_go_before_modes_while_their_panel_is_open(study, monkeypatch, lenses_first, second):
    asked = []
    monkeypatch.setattr(foresight, "items", lambda comparison, _: asked.append(comparison.choices))
    list(other_choices(fill(study, LAYERS), "errors", lenses_first=lenses_first))
    assert list(dict.fromkeys((c.mode, c.lenses) for c in asked))[:2] == [("exact", ()), second]


@pytest.mark.parametrize(
    "layers",
    [
        {"one": {"a": "[Anna|PER]"}},
        {"one": {"a": "Anna"}, "two": {"a": "Anna"}},
        {"one": {"a": "[Anna|PER]"}, "two": {"b": "[Piet|PER]"}},
        {"gold": {"a": "[Anna|PER]"}, "one": {"b": "[Piet|PER]"}},
    ],
)
def test_it_gets_through_studies_with_little_to_compare(study, layers):
    assert likely_next(fill(study, layers))


def test_it_leaves_alone_what_is_empty_large_or_being_tagged(study, monkeypatch):
    assert not likely_next(study)
    fill(study, LAYERS)
    with monkeypatch.context() as patch:
        patch.setattr(foresight, "MOST_CHARACTERS", 10)
        assert not likely_next(study)
    monkeypatch.setattr(foresight, "busy", lambda _: True)
    assert not likely_next(study)


def test_no_step_is_under_way_once_it_has_stopped():
    began, threads, idler = threading.Event(), set(), Idler()

    def steps():
        for _ in count():
            threads.add(threading.current_thread())
            yield began.set()

    for _ in range(2):
        began.clear()
        idler.start([1, 2], steps())
        assert began.wait(30)
    idler.stop()
    assert threads and not any(thread.is_alive() for thread in threads)


def test_a_closed_study_ends_it_quietly(study, monkeypatch):
    errors, began, idler = [], threading.Event(), Idler()
    monkeypatch.setattr(threading, "excepthook", errors.append)
    fill(study, LAYERS).close()

    def steps():
        began.set()
        yield from likely_next(study)

    idler.start(steps())
    assert began.wait(30)
    idler.stop()
    assert not errors
