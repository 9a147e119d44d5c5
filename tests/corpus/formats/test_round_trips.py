"""Export, then import: the same mentions come back."""

import io
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tagwise.corpus.formats import writers
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.export.files import export_layers
from tagwise.importing import add_files
from tagwise.store.study import Study

_WORDS = [
    "Anna",
    "Zoë",
    "𝔄𝔫",
    "東京",
    "=1+1",
    "<r>",
    "</r>",
    "&amp;",
    '"',
    "#",
    "\\n",
    "e\u0301",
    "1",
]
_GAPS = [" ", " ", "", "\n", "\r\n", "\r", "\t", ".  ", "\n\n", "\u2028", "\u200b", ", "]
_LABELS = ["PER", "loc.adm", "B-X", "=A1", "Ort/Stadt", "<é>", "work of art", ""]
_IDS = ["a", "A", "007", "b/c.d", "../é 1", "=x", "http://example.org/#1", "con", "1,5"]
_LINKS = [None, None, "NIL", "#p1", "http://example.org/a_(b)?c=d&e", "http://example.org/é"]


@st.composite
def annotated(draw, form):
    pairs = draw(
        st.lists(st.tuples(st.sampled_from(_WORDS), st.sampled_from(_GAPS)), min_size=1, max_size=8)
    )
    text, words = "", []
    for word, gap in pairs:
        words.append((len(text), len(text) + len(word)))
        text += word + gap
    number, mentions = st.integers(0, len(words) - 1), []
    for _ in range(draw(st.integers(0, 4))):
        first, last = sorted(draw(st.tuples(number, number)))
        name = Mention(words[first][0], words[last][1], draw(st.sampled_from(_LABELS)))
        if form != "conll":
            confidence = None if form == "brat" else draw(st.sampled_from([None, 0.25, 1e-07]))
            mentions.append(
                name._replace(link=draw(st.sampled_from(_LINKS)), confidence=confidence)
            )
        elif name.label in _LABELS[:-2] and all(
            m.end <= name.start or name.end <= m.start for m in mentions
        ):
            mentions.append(name)
    return text, tuple(dict.fromkeys(mentions))


def essence(study, layer):
    found = study.annotations(layer, study.ids())
    return {
        i: sorted((m._replace(text=None) for m in a.mentions), key=repr) for i, a in found.items()
    }


@pytest.mark.parametrize("form", sorted(writers()))
@settings(max_examples=20, phases=[Phase.generate])
@given(data=st.data())
def test_the_same_mentions_come_back(form, data):
    documents = data.draw(
        st.dictionaries(st.sampled_from(_IDS), annotated(form), min_size=1, max_size=3)
    )
    with (
        TemporaryDirectory() as folder,
        Study(Path(folder, "a.tagwise"), create=True) as first,
        Study(Path(folder, "b.tagwise"), create=True) as second,
    ):
        first.add_documents(Document(id_, text) for id_, (text, _) in documents.items())
        first.save_layer(Layer("a/layer"))
        first.put("a/layer", {id_: Annotation(names) for id_, (_, names) in documents.items()})
        if form in ("csv", "xlsx", "conll"):
            second.add_documents(first.documents())
        out = io.BytesIO()
        assert not [n for n in export_layers(first, form, out) if n.startswith("Left out")]
        add_files(second, [(f"export{writers()[form].suffix}", out.getvalue())], layer="back")
        assert {d.id: d.text for d in second.documents()} == {
            d.id: d.text for d in first.documents()
        }
        assert essence(second, "back") == essence(first, "a/layer")


@pytest.mark.parametrize("form", sorted(n for n, w in writers().items() if not w.one_layer))
def test_several_layers_come_back_under_their_names(form, study, tmp_path):
    study.add_documents([Document("a", "Anna te Delft"), Document("b", "Niets.")])
    layers = {
        "flair/large": {"a": Annotation((Mention(0, 4, "PER"),)), "b": Annotation()},
        "=gold": {"a": Annotation((Mention(8, 13, "LOC"),))},
    }
    for name, annotations in layers.items():
        study.save_layer(Layer(name))
        study.put(name, annotations)
    export_layers(study, form, out := io.BytesIO())
    with Study(tmp_path / "b.tagwise", create=True) as second:
        second.add_documents(study.documents())
        add_files(second, [(f"export{writers()[form].suffix}", out.getvalue())])
        assert {n: essence(second, n) for n in second.layers()} == {
            n: essence(study, n) for n in layers
        }


def test_jsonl_holds_everything(study, tmp_path):
    documents = [
        Document("a", "Anna\u2028", {"year": 1820}),
        Document("p", "<p>A</p>", kind="html"),
    ]
    mentions = (Mention(0, 4, "PER", "Anna", 0.5, "Q1", "child"), Mention(-1, -1, "LOC", "Delft"))
    layers = [
        (
            Layer("gpt", "tagger", {"model": "m"}),
            "a",
            Annotation(mentions, ((0, 4),), (((0, 4),),), {"seconds": 2}),
        ),
        (Layer("none", "version", inputs=("gpt",)), "a", Annotation(regions=())),
        (Layer("clean", task="content"), "p", Annotation(extra={"text": "A"})),
    ]
    study.add_documents(documents)
    for layer, id_, annotation in layers:
        study.save_layer(layer)
        study.put(layer.name, {id_: annotation})
    out = io.BytesIO()
    assert export_layers(study, "jsonl", out) == []
    assert len(out.getvalue().decode().splitlines()) == 2
    with Study(tmp_path / "b.tagwise", create=True) as second:
        add_files(second, [("all.jsonl", out.getvalue())])
        assert [replace(d, language=None) for d in second.documents(["a", "p"])] == documents
        for layer, id_, annotation in layers:
            back = second.layer(layer.name)
            assert (back.kind, back.task) == (layer.kind, layer.task)
            assert layer.provenance.items() <= back.provenance.items()
            assert second.annotations(layer.name, ["a", "p"]) == {id_: annotation}
