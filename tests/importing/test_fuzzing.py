"""Any bytes give a result or a message of the reader's own, whichever reader gets them.

The import turns a reader's crash into a general message and logs it. Here that log fails the test.
"""

import io
import json
import logging
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagwise.corpus.formats import readers, writers
from tagwise.corpus.formats.base import Export
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.errors import TagwiseError
from tagwise.importing import ImportPlan, detecting
from tagwise.store.study import Study
from tests.corpus.formats.ordinary_files import ead, epub, odt, rtf, tropy
from tests.corpus.formats.samples import JSON_SHAPES, SAMPLES, hocr
from tests.importing.files import intavia, parquet, pdf, word, workbook, zipped

PIECES = [b"", b"\0", b"\n", b"\t", b" ", b'"', b",", b"-1", b"9" * 30, b"null", b"[", b"{}", b"<"]
PIECES += [b"\xff", b"#", b"*", b"(", "²".encode(), b"\\ud800"]
VALUES = [
    None,
    True,
    -1,
    0,
    1.5,
    10**30,
    "",
    " ",
    "x",
    "²",
    "\ud800",
    [],
    [[]],
    [1],
    ["x"],
    [{}],
    {},
]
VALUES += [{"a": 1}]
TASKS = st.sampled_from([None, None, "slots", "content"])


class Crash(BaseException):
    """Passes every `except Exception` on its way to the test."""


@pytest.fixture(autouse=True)
def crashes_fail(caplog):
    def raise_again(record):
        raise Crash(record.getMessage()) from record.exc_info[1]

    caplog.set_level(logging.DEBUG, detecting.__name__)
    logging.getLogger(detecting.__name__).addFilter(raise_again)
    yield
    logging.getLogger(detecting.__name__).removeFilter(raise_again)


@cache
def seeds():
    """A sound file of most formats."""
    found = {
        "a.txt": b"Anna te Delft",
        "a.md": b"# Anna\n\n*te* Delft",
        "a.html": b"<html><title>A</title><table><tr><td>Anna</table>",
        "a.hocr": hocr(["Anna te", "1"], ["Delft", "2"]).encode(),
        "a.json": intavia("a", "Anna", ("x", 0, 4, "PER", "Anna")).encode(),
        "a.conllu": b"1-2\tdu" + b"\t_" * 8 + b"\n1\tAnna" + b"\t_" * 7 + b"\tname=B-PER\n",
        "a.tsv": b"TOKEN\tNE-COARSE-LIT\tNEL-LIT\n# document_id = a\nAnna\tB-pers\tQ1\n",
        "bare.tsv": b"Anna\tPERSON\nte\tO\nDelft\tLOCATION\n",
        "suffix.conll": b"en:Anna PER-B\nen:te O\nen:Delft LOC-B\n",
        "brackets.conll": b"a 0 0 Anna - - - - - - (PER* -\na 0 1 te - - - - - - *) -\n",
        "t.csv": b'id,text,year\nb,"Anna, te Delft",1820\n',
        "f.csv": b"document,entity,slot,value\na,Anna,born,Delft\n",
        "ls.csv": b'annotation_id,lead_time,text,label\n1,2,Anna,"[{""start"":0,""end"":4,'
        b'""labels"":[""PER""]}]"\n',
        "a.ann": b"T1\tPER 0 4\tAnna\n",
        "a.docx": word("Anna"),
        "a.odt": odt("<text:p>Anna</text:p>"),
        "a.rtf": rtf(r"\outlinelevel0 Zo\'eb\par\pard te \u321?{\footnote Delft}"),
        "a.epub": epub({"a.xhtml": "<h1>Anna</h1>"}),
        "a.vtt": b"WEBVTT\n\n00:01.000 --> 00:02.000\n<v Jan>Anna te\nDelft\n",
        "a.srt": b"1\n00:00:01,000 --> 00:00:02,000\n- Anna\n",
        "ead.xml": ead("<bioghist><p><persname>Anna</persname></p></bioghist>").encode(),
        "tropy.json": tropy({"title": "A", "photo": [{"note": [{"text": "Anna"}]}]}).encode(),
        "t.xlsx": workbook(S=[["id", "text"], ["b", "Anna"]]),
        "t.parquet": parquet([{"tokens": ["Anna", "te"], "ner_tags": [1, 0]}]),
        "a.pdf": pdf("Anna"),
        "a.zip": zipped({"b.txt": "Anna"}),
    }
    for form, files in SAMPLES.items():
        name, content = next(iter(files.items()))
        found[f"{form}-{name}"] = content.encode()
    found |= {
        f"{form}-shape.json": json.dumps(shape).encode() for form, shape in JSON_SHAPES.items()
    }
    names = Annotation((Mention(0, 4, "PER", link="http://example.org/a"),))
    export = Export([Layer("x")], lambda: iter([(Document("a", "Anna te Delft"), {"x": names})]))
    for name, writer in writers().items():
        writer.write(export, file := io.BytesIO())
        found[name + writer.suffix] = file.getvalue()
    return found


@st.composite
def damaged(draw):
    """A file with a few bytes, words or its end replaced."""
    name = draw(st.sampled_from(sorted(seeds())))
    data = seeds()[name]
    for _ in range(draw(st.integers(1, 3))):
        at, cut = draw(st.integers(0, len(data))), draw(st.sampled_from([0, 1, 5, 10**6, None]))
        if cut is None:
            words = [match.span() for match in re.finditer(rb"\w+", data)] or [(0, 0)]
            at, end = words[at % len(words)]
            cut = end - at
        data = data[:at] + draw(st.sampled_from(PIECES) | st.binary(max_size=20)) + data[at + cut :]
    return name, data


def reshaped(value):
    """Every way to leave out one part of a JSON value, or to put something else there."""
    yield from VALUES
    for key in value if isinstance(value, dict) else ():
        yield {other: part for other, part in value.items() if other != key}
        yield from ({**value, key: part} for part in reshaped(value[key]))
    for n in range(len(value)) if isinstance(value, list) else ():
        yield value[:n] + value[n + 1 :]
        yield from ([*value[:n], part, *value[n + 1 :]] for part in reshaped(value[n]))


@cache
def misshapen():
    """Valid JSON in which one value is absent or of another type."""
    files = [
        (n, json.loads(data)) for n, data in seeds().items() if n.endswith((".json", ".jsonl"))
    ]
    return [(n, json.dumps(value).encode()) for n, sound in files for value in reshaped(sound)]


class Undo(BaseException):
    """Takes back what a transaction saved."""


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    with Study(tmp_path_factory.mktemp("fuzzing") / "empty.tagwise", create=True) as study:
        yield study


def attempt(study, name, data, task=None):
    with ImportPlan(None, {"task": task}) as plan:
        try:
            plan.read([("a.txt", b"Anna te Delft"), (name, data)])
        except TagwiseError as error:
            assert name.split(".")[0] in str(error).split(": ")[0]
            return
        with suppress(Undo, TagwiseError), study.transaction():
            assert plan.save(study).formats
            raise Undo


@pytest.mark.parametrize("step", ["detect", "read"])
def test_a_crash_is_noticed_here(empty, step, monkeypatch):
    text = next(reader for reader in readers() if reader.name == "text")
    monkeypatch.setattr(detecting, "readers", lambda: [replace(text, **{step: lambda _: 1 / 0})])
    with pytest.raises(Crash):
        attempt(empty, "b.txt", b"Anna")


@settings(max_examples=300)
@given(damaged(), TASKS)
def test_damaged_files(empty, file, task):
    attempt(empty, *file, task)


@settings(max_examples=300)
@given(st.deferred(lambda: st.sampled_from(misshapen())), TASKS)
def test_json_of_another_shape(empty, file, task):
    attempt(empty, *file, task)


@pytest.mark.parametrize("reader", readers(), ids=lambda reader: reader.name)
@settings(max_examples=10)
@given(file=damaged())
def test_any_file_forced_on_a_reader(empty, reader, file):
    forced = replace(reader, detect=lambda source: source.name == file[0])
    text = next(other for other in readers() if other.name == "text")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(detecting, "readers", lambda: [forced, text])
        attempt(empty, *file)
