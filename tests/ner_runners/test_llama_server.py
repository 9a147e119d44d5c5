"""GPT against llama.cpp's real server. The model's answers differ by processor, and are poor."""

import json

import pytest

from ner_runners.base import Access, Passage, Settings
from ner_runners.gpt import GPT
from ner_runners.llm import parameters
from ner_runners.llm.client import listed_models
from tagwise.corpus.model import Document
from tests.support.llama_server import MODEL, PROGRAM, llama_server

TEXT = "Mary Anning was born in Lyme Regis."

pytestmark = pytest.mark.skipif(
    not PROGRAM, reason="llama-server is not on the PATH: set TAGWISE_LLAMA_SERVER to its program"
)


def test_a_real_server_keeps_to_the_schema_and_the_token_limit_and_explains_a_refusal(
    study, cli, tmp_path, monkeypatch
):
    study.add_documents([Document("fits", TEXT), Document("too long", "𒀀𒀁𒀂 " * 90)])
    with llama_server(tmp_path / "server.log") as url:
        assert [model.name for model in listed_models(url, None)] == [MODEL]
        result = cli("tag", study.path, "--tagger", "gpt", "--model", MODEL, "--base-url", url)
        monkeypatch.setattr(parameters, "LONGEST_REPLY", 5)
        access = Access()
        runner = GPT.load(Settings("gpt", MODEL, options={"base_url": url}), access)
        [cut_off] = runner.tag([Passage(TEXT)])

    assert "too long failed: The text is longer than the model can read" in result.err
    assert "exceeds the available context size" in result.err
    [reply] = (json.loads(saved.reply) for saved in study.replies.all())
    listed = {entity["text"].strip() for entity in json.loads(reply["text"])["entities"]} - {""}
    found = study.annotations(MODEL, ["fits"])["fits"]
    placed = {mention.name(TEXT) for mention in found.mentions}
    assert listed and listed == placed | set(found.extra["invented"])
    assert found.extra["answered_by"] == [MODEL] and all(found.extra["usage"].values())
    assert study.layer(MODEL).provenance["parameters"] == [
        {"temperature": 0, "max_tokens": 4096, "response_format": "json_schema"}
    ]
    assert "cut off" in cut_off.reason
    assert [json.loads(reply)["output_tokens"] for reply in access.replies.values()] == [5]
