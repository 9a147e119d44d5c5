import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tagwise.errors import TagwiseError
from tagwise.importing import paper_study
from tagwise.query.choices import Choices
from tagwise.store.workspace import Workspace
from tests.importing.files import intavia, zipped
from tests.support.app import free_port

FOLDER = f"bios-dutch-0331b91/{paper_study.FOLDER}"


@pytest.fixture
def download(tmp_path, monkeypatch):
    """The file that a loopback server gives for the repository."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(paper_study, "URL", f"http://127.0.0.1:{server.server_port}/r.zip")
        yield tmp_path / "r.zip"
        server.shutdown()


def test_only_the_biographies_with_gold_are_read(download):
    methods = ("human_gold", "stanza_nl", "spacy_matcher_nl")
    entities = [(method, 0, 4, "PER", "Anna") for method in methods]
    files = {
        f"{FOLDER}bwn/a.json": intavia("a", "Anna", *entities),
        f"{FOLDER}bwn/b.json": intavia("b", "Anna stierf", entities[1]),
        "bios-dutch-0331b91/other/c.json": intavia("c", "Anna leefde", *entities),
        "bios-dutch-0331b91/requirements.txt": "flask",
    }
    download.write_bytes(zipped(files))
    shares = []
    with paper_study.open_paper_study(Workspace.default(), lambda s, _: shares.append(s)) as study:
        choices = Choices.saved(study)
        assert (study.ids(), choices.gold, choices.systems) == (["a"], methods[0], methods[1:2])
        assert "Daza" in study.settings.credit
    assert shares == sorted(shares) != []


@pytest.mark.parametrize("trouble", ["offline", "gone", "damaged", "other"])
def test_a_failure_says_what_to_download_by_hand(download, monkeypatch, trouble):
    if trouble == "offline":
        monkeypatch.setattr(paper_study, "URL", f"http://127.0.0.1:{free_port()}/r.zip")
    elif trouble != "gone":
        download.write_bytes(b"<html>" if trouble == "damaged" else zipped({"a.txt": "a"}))
    with pytest.raises(TagwiseError, match=r"r\.zip by hand.*intavia_json"):
        paper_study.open_paper_study(Workspace.default())
    assert Workspace.default().names() == []
