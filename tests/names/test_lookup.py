import csv
import io

import pytest

from tagwise.editing.changes import remove_documents
from tagwise.errors import TagwiseError
from tagwise.names.identifying import Identifying
from tagwise.names.reconciliation import Service
from tests.names.test_index import index
from tests.support.openai_server import Response
from tests.support.pages import open_page
from tests.support.reconciliation_server import WIKIDATA, candidate, reconciler
from tests.support.studies import fill

KNOWN = {
    "Kuruman": [
        candidate("Q2", "Kuruman River", 40),
        candidate("Q1", "Kuruman", 99, description="=town"),
    ],
    "Moffat": [candidate(f"Q1{n}", f"Moffat {n}", 90 - n) for n in range(12)],
}
NAMES = [("LOC", f"Town {n}") for n in range(7)]


@pytest.fixture
def letters(study):
    texts = {"a": "Secret [Kuruman|LOC], [Kuruman|LOC] and [Moffat|PER].", "b": "[Zebulon|PER]"}
    return fill(study, {"a": texts})


def all_of(service, names=NAMES):
    return {n: x for batch in Service(service.url).look_up(names) for n, x in batch.items()}


def test_the_command_sends_only_names_and_saves_nothing(letters, cli):
    before = letters.work_state()
    with reconciler(KNOWN) as service:
        done = cli("lookup", letters.path, "--layer", "a", "--service", service.url, "--limit", 2)
    assert list(csv.reader(io.StringIO(done.out)))[:3] == [
        ["name", "label", "identifier", "candidate", "description", "score"],
        ["Kuruman", "LOC", "Q1", "Kuruman", "'=town", "99.0"],
        ["Kuruman", "LOC", "Q2", "Kuruman River", "", "40.0"],
    ]
    assert service.forms == [
        {
            "queries": {
                "q0": {"query": "Kuruman", "limit": 2},
                "q1": {"query": "Moffat", "limit": 2, "type": "Q5"},
                "q2": {"query": "Zebulon", "limit": 2, "type": "Q5"},
            }
        }
    ]
    assert "2 of 3 names" in done.err and letters.work_state() == before


def test_the_command_keeps_what_came_and_says_how_to_go_on(letters, cli):
    with reconciler(KNOWN, WIKIDATA | {"batchSize": 1}, first=[None, Response("", 500)]) as service:
        done = cli("lookup", letters.path, "--service", service.url)
        assert done.code == 1 and "Kuruman River" in done.out and "--skip 1" in done.err
        cli("lookup", letters.path, "--service", service.url, "--skip", 1, "--count", 1)
    assert service.batches == [["Kuruman"], ["Moffat"], ["Moffat"]]


def test_batches_follow_the_manifest_and_shrink_when_refused():
    with reconciler({}, WIKIDATA | {"batchSize": 5}, first=[Response("", 413)]) as service:
        assert all_of(service) == {name: [] for name in NAMES}
    assert list(map(len, service.batches)) == [5, 2, 2, 2, 1]


def test_it_waits_for_a_busy_service_but_not_for_long():
    busy = [Response("", status, {"Retry-After": "0"}) for status in (429, 503)]
    with reconciler({}, first=busy) as service:
        assert len(all_of(service)) == 7 and len(service.forms) == 3
        service.first = [Response("", 429, {"Retry-After": "7200"})]
        with pytest.raises(TagwiseError, match=r"slow down.*2 hours"):
            all_of(service)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (Response(""), "not what a reconciliation service sends"),
        (Response("<html>"), "not what a reconciliation service sends"),
        (Response({"error": "no"}), "not what a reconciliation service sends"),
        (Response({"q0": {"result": [{"name": "no id"}]}}), "not what a reconciliation service"),
        (Response("", 401), "refused access"),
        (Response("", 500), "is down"),
        (Response("", 404), "is not the address"),
    ],
)
def test_a_bad_reply_names_the_cause(response, cause):
    with reconciler({}, first=[response]) as service, pytest.raises(TagwiseError, match=cause):
        all_of(service)


def test_no_name_goes_to_what_is_no_service_or_to_another_host():
    with reconciler({}) as other, reconciler({}, Response("<html>")) as service:
        with pytest.raises(TagwiseError, match="not what"):
            all_of(service)
        assert not service.forms
        service.manifest, service.first = WIKIDATA, [Response("", 307, {"Location": other.url})]
        with pytest.raises(TagwiseError, match="has moved to"):
            all_of(service)
        assert not other.forms
        service.first = [Response("", 307, {"Location": "/api/"})]
        assert len(all_of(service)) == 7


@pytest.mark.parametrize(
    ("manifest", "id_", "identifier", "type_"),
    [
        (
            {
                "identifierSpace": "https://d-nb.info/gnd/",
                "defaultTypes": [{"id": "PlaceOrGeographicName"}],
            },
            "4-7",
            "https://d-nb.info/gnd/4-7",
            "PlaceOrGeographicName",
        ),
        (
            {
                "name": "G",
                "view": {"url": "http://g.example/page/{{id}}"},
                "defaultTypes": [{"id": "/tgn"}],
            },
            "tgn/7",
            "http://g.example/page/tgn/7",
            "/tgn",
        ),
        ({"name": "Bare"}, 7, "7", None),
    ],
)
def test_other_services_identifiers_and_types(manifest, id_, identifier, type_):
    with reconciler({"Town 0": [candidate(id_, "T")]}, manifest) as service:
        assert all_of(service)[NAMES[0]][0].identifiers == [identifier]
    assert service.forms[0]["queries"]["q0"].get("type") == type_


def test_work_stops_resumes_pages_and_is_erased_with_its_text(letters):
    first = [None, Response({})]
    with reconciler(
        KNOWN, WIKIDATA | {"batchSize": 1}, first=first, points={"Q1": "-27.45,23.43"}
    ) as service:
        list(Identifying(index(letters), service.url).look_up(2))
        list((work := Identifying(index(letters), service.url)).look_up(50))
        assert service.batches == [["Kuruman"], ["Moffat"], ["Moffat"], ["Zebulon"]]
        assert set(index(letters).entries["identifier"]) == {""}
        kuruman, moffat = work.waiting()
        assert len(work.candidates(moffat)) == 5 and work.may_have_more(moffat)
        work.look_further(moffat)
        assert len(work.candidates(moffat)) == 12 and not work.may_have_more(moffat)
        work.accept(kuruman, work.candidates(kuruman)[0])
    accepted = index(letters).find(kuruman.key)
    assert (accepted.identifier, accepted.coordinates) == ("Q1", (-27.45, 23.43))
    assert [entry.name for entry in Identifying(index(letters), service.url).waiting()] == [
        "Moffat"
    ]
    remove_documents(letters, ["b"])
    assert b"Zebulon" not in letters.path.read_bytes()


def test_the_page_sends_nothing_until_it_is_asked(letters):
    with reconciler(KNOWN) as service:
        letters.settings.update(identify_with="other", lookup_address=service.url)
        page = open_page("identify", letters)
        assert not service.forms and any("only the names" in x.value for x in page.caption)
        next(button for button in page.button if button.label.startswith("Look up")).click().run()
        next(button for button in page.button if button.label == "Accept").click().run()
    assert index(letters).find(("LOC", "Kuruman")).identifier == "Q1"
