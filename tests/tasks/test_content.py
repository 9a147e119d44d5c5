import json
from pathlib import Path

import pytest

import tagwise
from ner_runners import taggers
from ner_runners.base import Access, Failure, Passage, Settings
from tagwise.corpus.extraction import posts_of, text_of, with_text
from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.corpus.spreadsheet import table_file
from tagwise.tasks.content import effect_on_names, make_corpus
from tagwise.tasks.saved import saved_content
from tests.tasks.linking_server import linking_server

EXAMPLES = Path(tagwise.__file__).parent / "examples/content/pages"
EXTRACTORS = ["trafilatura", "justext", "boilerpy3", "inscriptis", "harvest"]
GOLD = "Anna left Delft for good"
PAGE = f"<html><body><nav>Visit Utrecht</nav><p>{GOLD}</p></body></html>"


def extract(name, html):
    pytest.importorskip(name)
    return taggers()[name].load(Settings(name, name), Access()).tag([Passage(html)])[0]


@pytest.fixture
def pages(add):
    add({"a.html": PAGE, "a.txt": GOLD, "b.htm": "<p>No gold</p>"}, "--task", "content")


def test_pages_stay_html_and_out_of_ner(pages, study):
    assert (study.ids("html"), study.ids(), study.document("a").text) == (["a", "b"], [], PAGE)


@pytest.mark.parametrize(
    "files",
    [
        {"dragnet/a.txt": "Visit Anna left Delft for", "dragnet/b.txt": "No"},
        {"dragnet.json": json.dumps({"a": "Visit Anna left Delft for"})},
        {"dragnet.json": json.dumps({"a": {"articleBody": "Visit Anna left Delft for"}})},
        {"dragnet.csv": "Page;Text\na.html;Visit Anna left Delft for\n"},
    ],
    ids=["texts", "JSON", "the benchmark's JSON", "table"],
)
def test_any_tools_output_can_be_imported(pages, add, score, study, files):
    add(files, "--task", "content")
    rows = score("content")
    assert rows["dragnet", "micro"]["counts"] == (4, 1, 1)
    assert rows["dragnet", "4-grams"]["counts"] == (1, 1, 1)
    assert (rows["dragnet", "macro"]["jaccard"], rows["dragnet", "macro"]["levenshtein"]) == (
        "66.67",
        "56.00",
    )
    assert study.ids(None) == ["a", "b"]


def test_pages_may_come_after_their_gold(add, study):
    add({"ground-truth.json": json.dumps({"a": {"articleBody": GOLD}, "b": {"articleBody": "B"}})})
    add({"a.html": PAGE}, "--task", "content")
    assert (study.covered("gold"), study.document("a").text) == ({"a", "b"}, PAGE)


def test_forum_posts_are_scored_one_by_one_and_read_back(add, score, study):
    posts = [{"post_text": {"surface_form": text}} for text in ("a b", "c d")]
    add({"thread.json": json.dumps({"html": PAGE, "gold_standard_annotation": posts})})
    add({"whole.json": '{"thread": "a b c d"}'}, "--task", "content")
    table = saved_content(study).output("gold").assign(layer="again")
    add({"export.csv": table_file(table, "csv")}, "--task", "content")
    rows = score("content")
    assert rows["whole", "micro"]["counts"] == rows["again", "posts"]["counts"] == (4, 0, 0)
    assert rows["whole", "posts"]["counts"] == (2, 2, 2)


def test_scores_follow_a_change(pages, study):
    study.save_layer(Layer("run", task="content"))
    for text, f1 in (("Other", 0), (GOLD, 100)):
        study.put("run", {"a": with_text(text)})
        assert saved_content(study).scores()["f1"].tolist() == [f1] * 3


@pytest.mark.parametrize("name", EXTRACTORS)
def test_each_extractor_finds_the_text_and_fetches_nothing(name):
    file = "forum-thread.html" if name == "harvest" else "diary.html"
    with linking_server(lambda request: "") as server:
        url = server.url
        bait = f'<img src="{url}"><iframe src="{url}"></iframe><script src="{url}">leak()</script>'
        html = (EXAMPLES / file).read_text(encoding="utf-8").replace("</body>", f"{bait}</body>")
        found = extract(name, html.replace("<!DOCTYPE html>", f'<!DOCTYPE html SYSTEM "{url}">'))
    assert not server.requests and "leak" not in text_of(found)
    assert ("civil register" if name == "harvest" else "the news to Whitehall") in text_of(found)
    assert ("Visit us" in text_of(found)) == (name == "inscriptis")
    assert len(posts_of(found)) == (4 if name == "harvest" else 1)


@pytest.mark.parametrize("name", EXTRACTORS)
def test_odd_pages_give_text_or_a_reason(name):
    for html in ("<", "<!-- -->", "<?xml version='1.0' encoding='utf-8'?><p>x", "<div>" * 3000):
        assert isinstance(extract(name, html), Annotation | Failure)
    assert "not uploaded" in extract(name, "").reason


def test_justext_follows_the_language_of_the_page():
    dutch = "Het is niet zo dat hij in de stad van zijn vader was, want die had er geen huis. " * 4
    assert extract("justext", f"<p>{dutch}</p>").extra == {"text": dutch[:-1], "stoplist": "Dutch"}


def test_an_extractor_runs_as_a_job(pages, cli, study, score):
    pytest.importorskip("inscriptis")
    assert cli("tag", study.path, "--tagger", "inscriptis").code == 0
    assert score("content")["Inscriptis", "micro"]["counts"] == (5, 2, 0)
    assert study.covered("Inscriptis") == {"a", "b"}


def test_extracted_text_becomes_a_corpus_and_shows_in_the_names(pages, add, study):
    add({"menus.json": '{"a": "Utrecht Anna"}', "nothing.json": '{"a": ""}'}, "--task", "content")
    assert [make_corpus(study, n) for n in ("gold", "menus", "menus", "nothing")] == [1, 1, 0, 0]
    study.save_layer(Layer("tagger", "tagger"))
    for text in study.documents():
        names = (Mention(-1, -1, "X", word) for word in text.text.split() if word.istitle())
        study.put("tagger", {text.id: Annotation(tuple(names))})
    assert effect_on_names(study, "tagger", "gold").values.tolist() == [["menus", 1, 1, 1, 1]]
