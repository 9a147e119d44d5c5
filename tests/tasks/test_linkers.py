import socket
import threading

import pytest
from rdflib import Graph

from ner_runners import linkers, taggers
from ner_runners.base import Access, Failure, Passage, Settings
from tagwise import jobs
from tagwise.corpus.links import short
from tagwise.corpus.model import Document
from tagwise.errors import TagwiseError
from tagwise.jobs import policy
from tests.support.certificates import self_signed_server
from tests.support.pages import open_page
from tests.support.studies import save_settings
from tests.tasks.linking_server import linking_server, spotlight

TEXT = '𝔄 "Anna" & Delft\n'
NAMES = ["nif", "spotlight", "babelfy", "aida"]


def link(name, url, text=TEXT, access=None):
    runner = taggers()[name].load(Settings(name, url, "nl"), access or Access())
    return runner.tag([Passage(text)])[0]


def found(annotation, text=TEXT):
    return [(text[m.start : m.end], short(m.link), m.label) for m in annotation.mentions]


@pytest.mark.parametrize("start", [11, 12], ids=["code points", "UTF-16"])
def test_nif_service(start):
    phrase = f"""<http://example.org/request#char={start},{start + 5}> a nif:Phrase ;
        nif:anchorOf "Delft" ; nif:beginIndex {start} ; nif:endIndex {start + 5} ;
        nif:referenceContext <http://example.org/request#char=0,17> ;
        <http://www.w3.org/2005/11/its/rdf#taIdentRef> <http://www.wikidata.org/entity/Q690> ."""
    with linking_server(lambda request: request.body + phrase) as service:
        assert found(link("nif", service.url)) == [("Delft", "Q690", "")]
        service.answer = lambda request: request.body
        assert link("nif", service.url).mentions == ()
    request = service.requests[0]
    assert request.headers["Content-Type"].startswith("application/x-turtle")
    assert TEXT in map(str, Graph().parse(data=request.body).objects())


def test_spotlight_on_a_text_longer_than_one_request():
    text = f"{TEXT}\n" + "It rained. " * 600 + "Back in Delft."
    with linking_server(spotlight) as service:
        assert found(link("spotlight", service.url, text), text) == [("Delft", "Delft", "LOC")] * 2
        assert link("spotlight", service.url, "Nothing.").mentions == ()
    assert len(service.requests) == 3
    assert service.requests[0].headers["Accept"] == "application/json"


def test_babelfy_gets_the_key_which_is_not_kept():
    reply = [
        {"charFragment": {"start": 4, "end": 7}, "DBpediaURL": "", "score": 0.0},
        {
            "charFragment": {"start": 12, "end": 16},
            "DBpediaURL": "http://dbpedia.org/resource/Delft",
        },
    ]
    access = Access("made-up-key")
    with linking_server(lambda request: reply) as service:
        for _ in range(2):
            annotation = link("babelfy", service.url, access=access)
    assert found(annotation) == [("Anna", "NIL", ""), ("Delft", "Delft", "")]
    (request,) = service.requests
    assert (request.form["key"], request.form["lang"]) == ("made-up-key", "NL")
    assert "made-up-key" not in str(access.replies)


def test_aida():
    best = {"kbIdentifier": "YAGO:Delft_\\u0028city\\u0029", "disambiguationScore": "0.7"}
    reply = {
        "mentions": [
            {"name": "Anna", "offset": 4, "length": 4, "allEntities": []},
            {"name": "Delft", "offset": 12, "length": 5, "bestEntity": best},
        ],
        "entityMetadata": {best["kbIdentifier"]: {"type": ["YAGO_yagoGeoEntity"]}},
    }
    with linking_server(lambda request: reply) as service:
        annotation = link("aida", service.url)
    assert found(annotation) == [("Anna", "NIL", ""), ("Delft", "Delft_(city)", "LOC")]
    assert service.requests[0].form == {"text": TEXT}


@pytest.mark.parametrize("name", NAMES)
def test_nonsense_fails_one_text_and_is_not_kept(name):
    far = {"@offset": "900", "@surfaceForm": "x", "@URI": "Q1"}
    replies = ["<html>Welcome", "", {"message": "no"}, [1], None, {"Resources": [far]}, 500]
    access = Access()
    with linking_server(lambda request: replies[len(service.requests) - 1]) as service:
        results = [link(name, service.url, access=access) for _ in replies]
    assert all(isinstance(result, Failure) for result in results), results
    assert not access.replies


@pytest.mark.parametrize(
    ("status", "cause"),
    [(503, "is down"), (429, "slow down"), (403, "Check the key"), (307, "has moved")],
)
def test_a_refusal_stops_the_run_and_no_redirect_is_followed(status, cause):
    with (
        linking_server(lambda request: status) as service,
        pytest.raises(TagwiseError, match=cause),
    ):
        link("aida", service.url)
    assert len(service.requests) == 1


def test_a_service_that_is_down():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(TagwiseError, match=r"could not be reached|did not answer"):
            link("nif", f"http://127.0.0.1:{unheard.getsockname()[1]}/")


def test_a_slow_service(monkeypatch):
    monkeypatch.setattr(linkers, "PATIENCE", 0.2)
    done = threading.Event()
    with linking_server(lambda request: str(done.wait(30))) as service:
        with pytest.raises(TagwiseError, match=r"did not answer within 0\.2 seconds"):
            link("spotlight", service.url)
        done.set()


def test_an_address_that_is_none_or_holds_a_secret_is_refused():
    with linking_server(spotlight) as service:
        for url in ("annotate", service.url + "?apiKey=1", service.url.replace("//", "//me:pw@")):
            with pytest.raises(TagwiseError, match="address"):
                link("spotlight", url)
    assert not service.requests


def test_a_run_resumes_without_sending_anything_twice(study, cli):
    study.add_documents(Document(f"d{n}", f"Delft {n}") for n in range(4))
    with linking_server(lambda r: spotlight(r) if len(service.requests) != 3 else 503) as service:
        command = "tag", study.path, "--tagger", "spotlight", "--model", service.url, "--as", "run"
        stopped = cli(*command)
        assert stopped.code == 1 and "is down" in stopped.err
        assert cli(*command).code == 0
    assert (len(service.requests), study.size("run").mentions) == (5, 4)


def test_a_host_decides_where_texts_may_go(study, monkeypatch):
    study.add_documents([Document("d", "Delft")])
    monkeypatch.setattr(policy, "_policy", policy.Policy(endpoints=()))
    with linking_server(spotlight) as service, pytest.raises(TagwiseError, match="nowhere else"):
        jobs.start(study, Settings("spotlight", service.url))
    assert not service.requests


def test_a_linker_reads_broken_words_whole():
    text = "Naar Del-\nft en Delft."
    with linking_server(spotlight) as service:
        annotation = link("spotlight", service.url, text)
    assert [name for name, *_ in found(annotation, text)] == ["Del-\nft", "Delft"]
    assert all(mention.fits(text) for mention in annotation.mentions)


def test_a_linker_whose_public_address_is_dead_has_no_default(study, cli):
    study.add_documents([Document("a", TEXT)])
    assert not taggers()["aida"].models("en")
    assert "Add --model" in cli("tag", study.path, "--tagger", "aida").err


def test_a_bad_certificate_is_called_that(tmp_path):
    raises = pytest.raises(TagwiseError, match=r"bad security certificate \(self.signed")
    with self_signed_server(tmp_path) as url, raises:
        link("spotlight", url)


def test_a_linker_that_the_host_lists_is_offered_and_runs(study, monkeypatch):
    study.add_documents([Document("a", TEXT)])
    save_settings(study, {"linking tab": "Run systems"})
    with linking_server(spotlight) as service:
        host = policy.Policy(models={"spotlight": [service.url]}, endpoints=[f"{service.url}/v1"])
        monkeypatch.setattr(policy, "_policy", host)
        page = open_page("linking", study)
        assert page.selectbox[0].options == [service.url]
        next(button for button in page.button if "Send" in button.label).click().run()
        jobs.wait(study)
    assert [job.summary for job in jobs.jobs(study)] == ["Finished: 1 of 1 text"]
