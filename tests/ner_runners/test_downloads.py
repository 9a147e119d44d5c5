"""The libraries' real downloaders, against a loopback server."""

import io
import json
import zipfile
from importlib.metadata import version

import pytest
import requests

from ner_runners import taggers
from ner_runners.base import Settings
from ner_runners.local import downloads
from tagwise.errors import TagwiseError
from tagwise.jobs.fair_queue import download_progress
from tests.ner_runners.helpers import load, names, size, spans
from tests.support import standins

SPACY = "nl_core_news_sm-{}.{}.0".format(*version("spacy").split("."))
NAMES = {"xlmr": "some/model", "flair": "some/flair", "stanza": "default", "spacy": SPACY[:15]}


def contents(folder):
    files = filter(lambda file: file.is_file(), folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def on_hub(name, files):
    listing = {"id": name, "siblings": [{"rfilename": file} for file in files]}
    served = {f"/{name}/resolve/main/{file}": body for file, body in files.items()}
    return served | {f"/api/models/{name}": json.dumps(listing).encode()}


def published(tagger, url):
    files = contents(standins.folder(tagger))
    if tagger == "xlmr":
        return on_hub(NAMES[tagger], files | {"pytorch_model.bin": b"?", "onnx/config.json": b"?"})
    if tagger == "flair":
        return on_hub(NAMES[tagger], {"pytorch_model.bin": files["final-model.pt"]})
    if tagger == "stanza":
        from stanza.resources.common import DEFAULT_RESOURCES_VERSION

        resources = json.loads(files["resources.json"]) | {"url": url + "/{lang}/{filename}"}
        files[f"resources_{DEFAULT_RESOURCES_VERSION}.json"] = json.dumps(resources).encode()
        return {f"/{name}": body for name, body in files.items()}
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as archive:
        for name, body in files.items():
            archive.writestr(f"nl_core_news_sm/{SPACY}/{name}", body)
    return {f"/{SPACY}/{SPACY}-py3-none-any.whl": wheel.getvalue()}


@pytest.fixture
def server(tagger, site, tmp_path, monkeypatch):
    """Offers the stand-in. Every downloader points at it, and every cache is empty."""
    site.files.update(published(tagger, site.url))
    address = site.url + "/{repo_id}/resolve/{revision}/{filename}"
    send = requests.Session.send

    def only_here(session, request, **options):
        if not request.url.startswith(f"{site.url}/"):
            pytest.fail(f"A downloader was about to ask for {request.url}")
        return send(session, request, **options)

    for name, value in {
        "requests.Session.send": only_here,
        "huggingface_hub.constants.ENDPOINT": site.url,
        "huggingface_hub.file_download.HUGGINGFACE_CO_URL_TEMPLATE": address,
        "huggingface_hub.constants.HF_HUB_CACHE": str(tmp_path / "hub"),
        "huggingface_hub.hf_api.api.endpoint": site.url,
        "transformers.utils.hub.TRANSFORMERS_CACHE": str(tmp_path / "hub"),
        "spacy.about.__download_url__": site.url,
        "ner_runners.spacy._cache": lambda: tmp_path / "spacy",
        "ner_runners.spacy.entry_points": lambda **_: (),
    }.items():
        monkeypatch.setattr(name, value)
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    monkeypatch.setenv("FLAIR_CACHE_ROOT", str(tmp_path / "flair"))
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "stanza"))
    monkeypatch.setenv("STANZA_RESOURCES_URL", site.url)
    return site


def test_offline_then_downloaded_then_offline(tagger, server, cli):
    model = NAMES[tagger]
    download = ("models", "download", "--tagger", tagger, "--model", model, "--language", "nl")
    server.down = True
    done = cli(*download)
    assert (done.code, done.out) == (1, "")
    assert "cannot be reached. Connect to the internet" in done.err
    assert size(tagger, model) == {"spacy": 12}.get(tagger)

    server.down = False
    done = cli(*download)
    assert done.code == 0 and done.out.endswith(" is ready.\n"), done.err
    assert not [path for path in server.asked if "onnx" in path or "model/resolve/main/pyt" in path]

    server.down, server.asked = True, []
    assert size(tagger, model) == 0
    runner = load(tagger, model)
    assert names(runner, "Anna bleef.") == [("Anna", "PER")]
    assert runner.provenance["revision"].startswith(("c0ffee", "sha256", "0.0.0 sha256"))
    assert server.asked == []


def test_a_mistyped_name(tagger, server):
    mistyped = NAMES[tagger].replace("e", "a")
    with pytest.raises(TagwiseError, match=f"no (public )?model called {mistyped}"):
        load(tagger, mistyped)


def test_a_download_that_was_broken_off_goes_on_where_it_stopped(tagger, server, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", 512)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_XET", False)
    monkeypatch.setattr(downloads, "_CHUNK", 512)
    path = max(
        (p for p in server.files if "tokenizer." not in p), key=lambda p: len(server.files[p])
    )
    half, settings = len(server.files[path]) // 2, Settings(tagger, NAMES[tagger], "nl")
    assert taggers()[tagger].downloaded_mb(settings) == 0

    server.cut = {path}
    with pytest.raises(TagwiseError, match="Try again: it goes on where it stopped"):
        load(tagger, NAMES[tagger])
    assert size(tagger, NAMES[tagger]) != 0
    assert taggers()[tagger].downloaded_mb(settings) * 1e6 > half - 512

    server.cut, server.starts = set(), []
    assert names(load(tagger, NAMES[tagger]), "Anna bleef.") == [("Anna", "PER")]
    assert half - 512 < dict(server.starts)[path] <= half
    assert download_progress(taggers()[tagger], settings) is None
    if tagger in ("flair", "xlmr"):
        from huggingface_hub import constants

        assert constants.HF_HUB_DISABLE_XET


@pytest.mark.parametrize(("had", "ranges"), [(b"abc", True), (b"abc", False), (b"abcdef", True)])
def test_a_file_comes_out_whole_from_a_server_that_resumes_or_not(site, tmp_path, had, ranges):
    site.files["/file"], site.ranges = b"abcdef", ranges
    downloads.partial_file(tmp_path / "file").write_bytes(had)
    downloads.fetch(f"{site.url}/file", tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == b"abcdef"


@pytest.mark.parametrize("tagger", ["spacy"])
def test_progress_is_in_megabytes(server, tmp_path):
    spacy = taggers()["spacy"]
    (tmp_path / "spacy").mkdir()
    for name, said in (("sm", "5 of 12 MB"), ("lg", "5 MB so far")):
        (tmp_path / f"spacy/{SPACY.replace('sm', name)}.whl.part").write_bytes(bytes(5_000_000))
        settings = Settings("spacy", f"nl_core_news_{name}", "nl")
        assert download_progress(spacy, settings) == f"Downloading the model: {said}"


@pytest.mark.parametrize("tagger", ["stanza"])
def test_a_damaged_download_is_not_kept(server):
    whole, server.files["/nl/ner/tiny.pt"] = server.files["/nl/ner/tiny.pt"], b"<html>Log in"
    with pytest.raises(TagwiseError, match="arrived damaged"):
        load("stanza", "default")
    server.files["/nl/ner/tiny.pt"] = whole
    assert names(load("stanza", "default"), "Anna bleef.") == [("Anna", "PER")]


@pytest.mark.parametrize("tagger", ["flair"])
def test_flair_s_own_variable_moves_its_models(server, tmp_path):
    load("flair", NAMES["flair"])
    assert list(tmp_path.glob("flair/models/flair/**/pytorch_model.bin"))
    assert not list(tmp_path.glob("hub/*"))


@pytest.mark.parametrize("tagger", ["stanza"])
def test_a_language_that_stanza_lacks(server):
    with pytest.raises(TagwiseError, match=r"name finder for the language la\. It has one for nl"):
        load("stanza", "default", "la")


@pytest.mark.parametrize("tagger", ["flair"])
def test_an_older_flair_checkpoint_fetches_its_tokenizer_once(server, with_context, tmp_path):
    """As the large defaults do."""
    import torch

    server.files.update(on_hub("some/base", contents(standins.xlmr())))
    state = torch.load(with_context, weights_only=False)
    state["embeddings"].update(model="some/base", tokenizer_data=None)
    torch.save(state, tmp_path / "old.pt")
    online = spans(load("flair", tmp_path / "old.pt"), "Anna bleef.")
    assert "/some/base/resolve/main/tokenizer.json" in server.asked

    server.down, server.asked = True, []
    assert spans(load("flair", tmp_path / "old.pt"), "Anna bleef.") == online
    assert server.asked == []

    (half,) = (file for file in downloads.hub_files("some/base") if file.name == "snapshots")
    next(half.glob("*/tokenizer.json")).unlink()
    server.down = False
    assert spans(load("flair", tmp_path / "old.pt"), "Anna bleef.") == online


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--tagger", "gpt"], "There is nothing to download for gpt"),
        (["--model", "a/b"], "Say with --tagger"),
        (["--language", "Dutch"], "Give the language as a code"),
        (["--tagger", "stanza", "--language", "la"], "Stanza has no default for the language la"),
    ],
)
def test_what_cannot_be_downloaded(cli, arguments, message):
    done = cli("models", "download", *arguments)
    assert done.code == 1 and message in done.err


@pytest.mark.parametrize("tagger", ["spacy"])
def test_one_failure_does_not_stop_the_other_downloads(server, cli):
    done = cli("models", "download", "--tagger", "spacy", "--language", "DE, nl")
    assert (done.code, done.out) == (1, "spacy nl_core_news_sm is ready.\n")
    assert "de_core_news_sm: 13 MB to download" in done.err
    assert "Not ready: 1 of 2 models." in done.err
