"""A room on this computer's own listener, which the tests keep to loopback."""

import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import pytest

from tagwise.decide.judges import answer_counts
from tagwise.editing.changes import remove_documents
from tagwise.hosting import room_site
from tagwise.judgements.answers import answers_by_judge
from tests.decide.letters import add_letters, check_of
from tests.support.studies import fill


@pytest.fixture
def opened(study, monkeypatch):
    monkeypatch.setenv("TAGWISE_ROOM_ADDRESS", "127.0.0.1")
    rooms = []

    def open_room():
        rooms.append(room_site.open_room(study))
        return room_site.address_of(rooms[0], urlsplit(""), None)

    open_room.rooms = rooms
    yield open_room
    for room in rooms:
        room_site.close_room(room)
    room_site.stop_listening()


def post(url, **form):
    return httpx.post(url, data=form, follow_redirects=True, trust_env=False, timeout=60)


def reply(page, **form):
    return post(str(page.url), asked=re.search(r'name="asked" value="(\d+)"', page.text)[1], **form)


def test_many_at_once_lose_no_answer_and_a_form_sent_twice_counts_once(study, opened):
    add_letters(study, range(40))
    link = opened()

    def visitor(_):
        page = post(link, name="Anna")
        for _ in range(5):
            reply(page, answer="wrong")
            page = reply(page, answer="right")
        return page.text

    with ThreadPoolExecutor(8) as pool:
        assert all("5 saved" in text for text in pool.map(visitor, range(8)))
    assert answer_counts(study) == dict.fromkeys(["Anna", *(f"Anna ({n})" for n in range(2, 9))], 5)
    answers = answers_by_judge(study)
    assert {a.judgement for given in answers.values() for a in given.values()} == {"wrong"}
    assert 35 <= check_of(study).sample().size == len(answers) < 40


def test_text_stays_text_and_a_near_miss_is_put_right(study, opened):
    fill(study, {"a": {"d": "<i>[Jan|PER] de Witt</i>"}})
    page = post(opened(), name="<b>Bo</b>")
    assert "<i>" not in page.text and "<b>" not in page.text
    refused = reply(page, words="Piet", kind="PER")
    assert (refused.status_code, answer_counts(study)) == (400, {})
    assert reply(page, words="Jan", kind="SHIP").status_code == 400
    reply(page, words="Jan de Witt", kind="PER")
    assert [a.fix.key for a in check_of(study).answers.values()] == [(3, 14, "PER")]


def test_the_link_reaches_nothing_else_and_ends_with_the_room(study, opened):
    add_letters(study, range(3))
    link = opened()
    origin = link.partition("/room/")[0]
    assert {post(f"{origin}{path}").status_code for path in ("/", "/corpus", "/room/guess")} == {
        404
    }
    assert "Give a name" in post(link, name=" ").text
    assert post(link, name="x" * 5_000).status_code == 413
    assert "Your name" in post(f"{link}/no-seat", asked="1", answer="right").text
    page = post(link, name="Bo")
    opened.rooms[0].dismiss("Bo")
    assert "Your name" in reply(page, answer="right").text
    assert answer_counts(study) == {}


def test_a_question_about_a_removed_text_gives_way(study, opened):
    add_letters(study, range(3))
    page = post(opened(), name="Bo")
    (asked,) = check_of(study).handed_out
    remove_documents(study, [asked.document])
    page = reply(page, answer="right")
    assert answer_counts(study) == {}
    assert "1 saved" in reply(page, answer="wrong").text


def test_a_visitor_undoes_comes_back_and_is_told_when_it_is_over(study, opened):
    add_letters(study, range(5))
    link = opened()
    with httpx.Client(follow_redirects=True, trust_env=False) as browser:
        first = browser.post(link, data={"name": "Cy"})
        second = reply(first, answer="wrong")
        reply(second, answer="undo")
        again = reply(second, answer="undo")
        assert "0 saved" in again.text and answer_counts(study) == {}
        reply(again, answer="unsure")
        assert len(check_of(study).handed_out) == 2
        assert "Go on as Cy" in browser.get(link).text
        room_site.close_room(opened.rooms[0])
        assert "This room is closed" in browser.get(link).text
