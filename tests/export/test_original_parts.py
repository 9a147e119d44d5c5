"""Names go back into the whole file, however it was read."""

import re
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagwise.corpus.formats.base import Original
from tagwise.corpus.formats.tei.edition import Edition
from tagwise.corpus.formats.tei.habits import Habits
from tagwise.corpus.formats.tei.removing import without_texts
from tagwise.corpus.labels import LabelMap
from tagwise.corpus.model import Document, Mention
from tagwise.editing.changes import remove_documents
from tagwise.export.files import export_layers
from tagwise.store.originals import save_original
from tests.corpus.formats.reading import read
from tests.corpus.formats.samples import tei
from tests.export.test_originals import exported, tag
from tests.importing.files import add, texts

VOLUME = tei(
    "".join(
        f'<div type="letter"><head>Brief {number}</head><div type="original"><p>Dag {name}'
        f'<note>Over {name}.</note></p></div><div type="translation"><p>Hi {name}</p></div></div>'
        for number, name in enumerate(("Anna", "Zebulon", "Piet"), 1)
    )
)
NAMES = {"Anna": "PER", "Zebulon": "PER", "Piet": "PER"}
_ADDED = re.compile(r'<persName resp="#tagwise">(.*?)</persName>')


def marked_after(file):
    """Returns the word before each new name, if nothing else in the file has changed."""
    assert _ADDED.sub(r"\1", file) == VOLUME
    return re.findall(r"(\w+) <persName", file)


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize(("part", "before"), [(None, "Dag"), ("translation", "Hi")])
def test_names_go_into_the_part_that_was_read(study, part, before, split):
    add(study, {"a.xml": VOLUME}, part=part, split=split)
    tag(study, **NAMES)
    assert marked_after(exported(study)[0]["a.xml"]) == [before] * 3


def test_a_file_that_was_read_in_several_ways_is_written_once(study):
    for options in ({"part": "original"}, {"part": "translation"}, {"split": True}):
        add(study, {"a.xml": VOLUME}, **options)
    tag(study, **NAMES)
    [file] = exported(study)[0].values()
    assert marked_after(file) == ["Dag", "Hi"] * 3


def test_a_removed_section_leaves_the_file_and_the_others_keep_their_place(study):
    add(study, {"a.xml": VOLUME}, split=True)
    tag(study, **NAMES)
    remove_documents(study, ["a-002"])
    file = exported(study)[0]["a.xml"]
    assert "Zebulon" not in file
    assert _ADDED.findall(file) == ["Anna", "Piet"]
    assert "<note>Over Anna.</note>" in file and "Hi Piet" in file


def test_a_removed_part_leaves_the_file(study):
    add(study, {"a.xml": VOLUME})
    add(study, {"a.xml": VOLUME}, part="translation")
    tag(study, **NAMES)
    remove_documents(study, ["a (2)"])
    file = exported(study)[0]["a.xml"]
    assert ("Hi" in file, _ADDED.findall(file), file.count("Over")) == (False, list(NAMES), 3)


def test_a_chosen_encoding_is_kept_with_the_file(study):
    add(study, {"a.xml": tei("<p>Da Niccolò</p>").encode("mac-roman")}, encoding="mac-roman")
    tag(study, Niccolò="PER")
    export_layers(study, "originals", out := BytesIO(), ["tagger"])
    assert _ADDED.findall(ZipFile(out).read("a.xml").decode("mac-roman")) == ["Niccolò"]


def test_a_study_from_before_parts_gets_its_names_and_the_new_metadata(study):
    """Its text has the translation too, and its words run together."""
    header = "<fileDesc><sourceDesc><bibl><date>1650</date></bibl></sourceDesc></fileDesc>"
    body = "<salute>Anna</salute><salute>Piet</salute><div type='translation'><p>Zebulon</p></div>"
    file = tei(body, header)
    study.add_documents([Document("a", "AnnaPiet\n\nZebulon")])
    save_original(study, Original("a.xml", file.encode(), {"a": 0}, {"notes": False}))
    tag(study, **NAMES)
    assert add(study, {"a.xml": file}).summary().startswith("Added metadata for 1 document from")
    assert (texts(study), study.document("a").metadata) == (
        {"a": "AnnaPiet\n\nZebulon"},
        {"date": "1650"},
    )
    assert _ADDED.findall(exported(study)[0]["a.xml"]) == ["Anna", "Piet", "Zebulon"]


_LEAVES = st.sampled_from(["<p>W</p>", "<head>W</head>", "<p>W<note>W</note> W</p>", "<pb/>"])
_TYPES = st.sampled_from(["", "letter", "poem", "translation", "notes"])
_BODIES = st.recursive(
    _LEAVES,
    lambda inner: st.builds(
        lambda type_, items: f'<div type="{type_}">{"".join(items)}</div>',
        _TYPES,
        st.lists(inner, min_size=1, max_size=4),
    ),
    max_leaves=14,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(_BODIES, max_size=4), _TYPES, st.booleans(), st.integers(0, 9))
def test_any_volume_is_cut_without_loss_and_takes_its_names_back(body, part, notes, removed):
    numbers = iter(range(1_000))
    content = re.sub("W", lambda _: f"w{next(numbers)}x", tei("".join([*body, "<p>W</p>"])))
    options = {"part": [part, "other"] if part else [], "notes": notes}
    [whole] = read({"a.xml": content}, **options).documents
    reading = read({"a.xml": content}, split=True, **options)
    documents, original = list(reading.documents), reading.original
    assert " ".join(document.text for document in documents).split() == whole.text.split()
    data = original.data
    if documents[1:]:
        gone = documents.pop(removed % len(documents))
        kept = {document.id: original.parts[document.id] for document in documents}
        lost = replace(original, parts={gone.id: original.parts[gone.id]})
        data = without_texts(lost, [replace(original, parts=kept)])
        assert not any(word.encode() in data for word in gone.text.split())
    edition = Edition(data, original.options, Habits(LabelMap()))
    for document in documents:
        names = [Mention(*word.span(), "PER") for word in re.finditer(r"\w+", document.text)]
        assert edition.add(original.parts[document.id], document.text, names).refused == []
    words = " ".join(document.text for document in documents).split()
    assert sorted(_ADDED.findall(edition.written("", "").decode())) == sorted(words)


@pytest.mark.parametrize("pointer", ["decls", "corresp"])
def test_a_removed_letters_correspondents_leave_the_header(study, pointer):
    letters = "".join(
        f'<correspDesc xml:id="{id_}"><correspAction type="sent"><persName>{sender}</persName>'
        f'<date when="{year}"/></correspAction></correspDesc>'
        for id_, sender, year in (("one", "Klaas", 1651), ("two", "Quirijn", 1652))
    )
    body = "".join(
        f'<div type="letter" {pointer}="#{id_}"><p>Dag {name}</p></div>'
        for id_, name in (("one", "Anna"), ("two", "Zebulon"), ("one", "Piet"))
    )
    add(study, {"a.xml": tei(body, f"<profileDesc>{letters}</profileDesc>")}, split=True)
    tag(study, **NAMES)
    remove_documents(study, ["a-002", "a-003"])
    file = exported(study)[0]["a.xml"]
    assert "Quirijn" not in file and "1652" not in file
    assert "<persName>Klaas</persName>" in file and _ADDED.findall(file) == ["Anna"]
