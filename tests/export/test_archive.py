import hashlib
import json
import math
import zipfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagwise.corpus.formats import limits
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.derived import gold_versions
from tagwise.errors import TagwiseError
from tagwise.export import archive
from tagwise.export.archive import layout
from tagwise.export.archive.work import content_settings
from tagwise.refresh import refresh
from tagwise.store.entities import Entity
from tagwise.store.replies import SavedReply
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace
from tests.support.pages import open_page
from tests.support.studies import save_settings


def packed(study, password=None):
    file = BytesIO()
    return file, archive.pack(study, file, password)


def content(study):
    ids = study.ids(None)
    kinds = set(study.record_kinds()) - {"setting", *layout.LOCAL_RECORDS}
    return (
        list(study.documents(ids)),
        list(study.layers(None).values()),
        [(study.annotations(name, ids), study.failures(name)) for name in study.layers(None)],
        {kind: study.records(kind).all() for kind in kinds},
        content_settings(study),
        [judgement._replace(id=0) for judgement in study.judgements.all()],
        (study.entities.all(), study.entities.kept_apart(), study.replies.all()),
    )


def edited(file, name, old, new, *, new_id):
    """The archive with one change, and with or without an id that fits it."""
    with zipfile.ZipFile(file) as original:
        parts = {member: original.read(member) for member in original.namelist()}
    assert old in parts[name]
    parts[name] = parts[name].replace(old, new, 1)
    if new_id:
        id_ = hashlib.sha256(b"".join(parts[part] for part in layout.PARTS)).hexdigest()[:32]
        parts[layout.MANIFEST] = json.dumps(json.loads(parts[layout.MANIFEST]) | {"id": id_})
    changed = BytesIO()
    with zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as out:
        for member, data in parts.items():
            out.writestr(member, data)
    return changed


@pytest.fixture
def elsewhere(tmp_path):
    return Workspace(tmp_path / "elsewhere")


def test_an_archive_opens_elsewhere_with_everything_but_jobs(letters, compare, elsewhere):
    letters.add_documents([Document("page", "<p>Anna</p>", kind="html")])
    letters.save_layer(Layer("extractor", "tagger", {"model": "x", "revision": "1"}, "content"))
    letters.put("extractor", {"page": Annotation(extra={"text": "Anna", "seconds": 0.5})})
    letters.fail("first", "page", "Too long.")
    letters.save_note("first", "job texts", ["a"])
    letters.add_documents([Document("old", "Roma", language="la")])
    letters.entities.save(
        Entity(
            7,
            "LOC",
            "Rome",
            (41.9, 12.5),
            ["Roma"],
            [("old", 0, 4)],
            {"Wikidata": "Q220", "GND": "4050471-2"},
        )
    )
    letters.entities.keep_apart("LOC", "Rome", "Roma")
    letters.replies.add(SavedReply("asked", "Roma", "first", "old"))
    letters.records("answer").update(z=1, a=2)
    gold_versions.put_in_place(letters, "b", Mention(17, 22, "LOC"))
    scores = compare(letters, mode="partial", lenses=["trim"], beta=math.inf).scores()
    file, id_ = packed(letters)
    copy, found = archive.unpack_into(elsewhere, file)
    with copy:
        assert content(copy) == content(letters)
        assert compare(copy).scores().equals(scores)
        assert list(copy.records("answer")) == ["z", "a"]
        assert not copy.notes("job texts")
        assert copy.document("old").language == "la"
        assert copy.entities.all()[0].id == 7
        assert found == id_ == packed(copy)[1]


def test_the_id_follows_the_content_alone(letters):
    first, id_ = packed(letters)
    letters.save_note("first", "job texts", ["a"])
    letters.put("first", letters.annotations("first", ["a"]))
    assert packed(letters)[0].getvalue() == first.getvalue()
    letters.put("first", {"a": Annotation()})
    assert packed(letters)[1] != id_


texts = st.text(st.characters(exclude_categories=["Cs"]), max_size=8)
spans = st.tuples(st.integers(-1, 99), st.integers(-1, 99))
mentions = st.builds(
    Mention, *[st.integers(-1, 99)] * 2, texts, st.none() | texts, st.none() | st.floats(0, 1)
)


@settings(max_examples=15)
@given(texts, st.lists(mentions, max_size=3), st.none() | st.lists(spans, max_size=2).map(tuple))
def test_any_text_and_mentions_come_back(text, found, regions):
    with TemporaryDirectory() as folder, Workspace(Path(folder)).create("T") as study:
        study.add_documents([Document("d", text, {text: [text]})])
        study.save_layer(Layer("x"))
        study.put("x", {"d": Annotation(tuple(found), regions, (regions,) if regions else None)})
        archive.unpack(packed(study)[0], Path(folder, "copy.tagwise"))
        with Study(Path(folder, "copy.tagwise")) as copy:
            assert content(copy) == content(study)


def test_a_password_hides_everything_and_only_it_opens(letters, elsewhere):
    file, id_ = packed(letters, "geh\u00e9im")
    assert archive.is_locked(file)
    assert not zipfile.is_zipfile(file)
    for password, words in ((None, "is locked"), ("geheim", "password is wrong")):
        with pytest.raises(TagwiseError, match=words):
            archive.unpack_into(elsewhere, file, password)
    copy, found = archive.unpack_into(elsewhere, file, "gehe\u0301im")
    copy.close()
    assert found == id_ == packed(letters)[1]


@pytest.mark.parametrize(
    ("name", "old", "new", "new_id", "words"),
    [
        (layout.DOCUMENTS, b"Gouda", b"Breda", False, "no longer fits its id"),
        (layout.MANIFEST, b'"version": 3', b'"version": 4', False, "newer Tagwise"),
        (layout.DOCUMENTS, b'"start":[0', b'"start":["0"', True, "damaged"),
        (layout.DOCUMENTS, b'"end":[11,', b'"end":[', True, "damaged"),
        (layout.LAYERS, b'"human"', b'"robot"', True, "damaged"),
        (layout.RECORDS, b'"title"', b'"mode"', True, "mode must be exact"),
        (layout.DOCUMENTS, b"Gouda", b" " * 21_000_000, True, "larger than the limit"),
    ],
    ids=["changed", "newer", "type", "length", "kind", "setting", "swelling"],
)
def test_an_unsound_archive_leaves_no_study(letters, elsewhere, name, old, new, new_id, words):
    file = edited(packed(letters)[0], name, old, new, new_id=new_id)
    with pytest.raises(TagwiseError, match=words):
        archive.unpack_into(elsewhere, file)
    assert elsewhere.names() == []


def test_a_job_written_into_an_archive_is_ignored(letters, elsewhere):
    file = edited(packed(letters)[0], layout.RECORDS, b'"setting"', b'"job"', new_id=True)
    with archive.unpack_into(elsewhere, file)[0] as copy:
        assert not copy.records("job")


def test_other_files_and_large_ones_are_refused(letters, elsewhere):
    whole = packed(letters)[0].getvalue()
    for data in (b"", b"Anna te Delft", whole[:-30], whole[40:]):
        with pytest.raises(TagwiseError, match="not a Tagwise archive"):
            archive.unpack_into(elsewhere, BytesIO(data))
    strict = limits.UploadLimits(upload_bytes=100)
    with limits.installed(strict), pytest.raises(TagwiseError, match="larger than the limit"):
        archive.unpack_into(elsewhere, BytesIO(whole))


def test_pack_and_unpack_in_a_terminal(letters, cli, tmp_path, monkeypatch):
    file, copy = tmp_path / "letters.tagpack", tmp_path / "copy.tagwise"
    assert "needs a password" in cli("pack", "test", "--output", file, "--lock").err
    monkeypatch.setenv("TAGWISE_ARCHIVE_PASSWORD", "geheim")
    made = cli("pack", "test", "--output", file, "--lock")
    assert (made.code, cli("unpack", file, copy).out) == (0, made.out)
    assert cli("score", copy, "--gold", "gold").out == cli("score", "test", "--gold", "gold").out
    assert "exists already" in cli("unpack", file, copy).err


def test_looking_around_does_not_change_the_id(letters):
    refresh(letters)
    id_ = packed(letters)[1]
    open_page("export", letters).radio[0].set_value("conll").run()
    for name in ("read", "spot_check", "slots"):
        open_page(name, letters)
    save_settings(letters, {"heatmap unit": "sentence", "document": "b"})
    assert packed(letters)[1] == id_
    letters.settings.mode = "partial"
    assert packed(letters)[1] != id_


def test_an_older_archive_opens_under_the_id_by_which_it_was_cited(elsewhere):
    path = Path(__file__).parents[1] / "store/saved/version-1.tagpack"
    with path.open("rb") as file, zipfile.ZipFile(path) as packed_then:
        copy, id_ = archive.unpack_into(elsewhere, file)
        copy.close()
        assert id_ == json.loads(packed_then.read(layout.MANIFEST))["id"]


def test_files_travel_and_count_for_the_id(letters, elsewhere):
    without = packed(letters)[1]
    letters.files("list").update(z=b"\0Anna", a=b"\0Anna")
    file, id_ = packed(letters)
    with archive.unpack_into(elsewhere, file)[0] as copy:
        assert list(copy.files("list").items()) == [("z", b"\0Anna"), ("a", b"\0Anna")]
        assert packed(copy)[1] == id_ != without
    member = f"files/{hashlib.sha256(bytes(1) + b'Anna').hexdigest()}"
    with pytest.raises(TagwiseError, match="no longer fits its id"):
        archive.unpack_into(elsewhere, edited(file, member, b"Anna", b"Piet", new_id=False))
