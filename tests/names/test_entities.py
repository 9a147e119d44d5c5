"""Refs, splits, and that the index, the network, the counts and the exports agree."""

import csv
import io
from collections import Counter
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.counts.count_words import counts_of
from tagwise.editing.changes import remove_documents
from tagwise.errors import TagwiseError
from tagwise.export.mentions import ExportedLayers
from tagwise.importing import add_files, files_at
from tagwise.names import decisions
from tagwise.names.correspondence import Correspondence, correspondence_fields
from tagwise.names.index import NameIndex
from tagwise.names.index_table import read_changes
from tagwise.names.network import Network
from tagwise.names.suggestions import suggestions
from tagwise.query.catalogue import keys_of
from tagwise.query.choices import Choices
from tagwise.query.selection import Selection, narrowed
from tagwise.store.study import Study
from tests.names.test_index import index
from tests.support.pages import open_page
from tests.support.studies import copy_layer, fill, undo_last

REGISTER = """<listPerson><person xml:id="rm"><persName><forename>Robert</forename>
<surname>Moffat</surname></persName><idno type="VIAF">77</idno></person></listPerson>
<listPlace><place xml:id="k"><placeName>Kuruman</placeName>
<location><geo>-27,45 23,43</geo></location></place></listPlace>"""


def tei(body, back=""):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/>'
        f"<text><body>{body}</body><back>{back}</back></text></TEI>"
    )


def person(words, ref=""):
    return f"<persName{f' ref={ref!r}' if ref else ''}>{words}</persName> "


def add(study, tmp_path, **files):
    (folder := tmp_path / "edition").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.xml").write_text(text)
    add_files(study, files_at([folder]))
    return NameIndex(study, Choices(), next(iter(study.layers())))


def sizes(names):
    return dict(names.again().entries.select("name", "mentions").rows())


@pytest.fixture
def edition(study, tmp_path):
    father = person("Moffat", "#rm") * 3 + person("the old man", "#rm") + person("Mr M.", "#rm")
    son = person("Moffat", "https://e.org/2 http://d-nb.info/gnd/5") + person("Mr M.")
    place = '<placeName ref="#k">Lattakoo</placeName>'
    return add(study, tmp_path, a=tei(f"<p>{father}{son}{place}</p>", REGISTER))


def test_refs_are_the_entities_with_what_the_edition_lists(edition):
    assert sizes(edition) == {"Robert Moffat": 6, "Moffat (2)": 1, "Kuruman": 1}
    father, son, place = map(edition.entry, range(3))
    assert father.spellings == ["Moffat", "Mr M.", "the old man"]
    assert father.identifiers == ["#rm", "viaf:77"]
    assert son.identifiers == ["https://e.org/2", "http://d-nb.info/gnd/5"]
    assert place.coordinates == (-27.45, 23.43)
    assert not suggestions(edition)
    table = edition.table().to_csv(index=False).encode()
    assert not read_changes(edition, "index.csv", table)


def test_a_register_in_a_file_of_its_own_is_a_list_and_no_text(study, tmp_path):
    letter = tei(f'<p>{person("Moffat", "people.xml#rm")}<placeName ref="#k">L.</placeName></p>')
    names = add(study, tmp_path, a=letter, people=tei(REGISTER))
    assert study.ids() == ["a"] and sizes(names) == {"Robert Moffat": 1, "Kuruman": 1}
    assert names.find(("LOC", "Kuruman")).coordinates == (-27.45, 23.43)


def test_an_id_that_means_another_person_in_each_file_is_two_entities(study, tmp_path):
    def letter(name):
        listed = f'<listPerson><person xml:id="p1">{person(name)}</person></listPerson>'
        return tei(f"<p>{person(name[:3], '#p1')}</p>", listed)

    assert sizes(add(study, tmp_path, a=letter("Anna"), b=letter("Piet"))) == {"Anna": 1, "Piet": 1}


def test_a_decision_on_a_ref_outlasts_new_spellings(study, tmp_path):
    names = add(study, tmp_path, a=tei(f"<p>{person('Kops', 'Q1')}{person('Jan', 'Q2')}</p>"))
    decisions.take_in(names, names.find(("PER", "Kops")), "Jan")
    names = add(
        study, tmp_path, b=tei(f"<p>{person('Cops', 'Q1') * 3}{person('J.K', 'Q2') * 2}</p>")
    )
    assert sizes(names) == {"Kops": 7}
    decisions.separate_spelling(names, names.entry(0), "Jan")
    assert sizes(names) == {"Kops": 4, "Jan": 3}


def test_a_taggers_links_merge_nothing(study):
    fill(study, {"a": {"d": "Jan Kops"}})
    study.put(
        "a", {"d": Annotation((Mention(0, 3, "PER", link="Q1"), Mention(4, 8, "PER", link="Q1")))}
    )
    assert sizes(index(study)) == {"Jan": 1, "Kops": 1}
    assert suggestions(index(study))[0].rows[1].reason == "same identifier"


@pytest.fixture
def moffats(study):
    texts = {
        "old": "[Mr Moffat|PER] of [Kuruman|LOC]. [Mr Moffat|PER] wrote.",
        "new": "[Mr Moffat|PER] met [Sechele|PER].",
    }
    fill(study, {"a": texts}).set_metadata({"old": {"date": "1845"}, "new": {"date": "1860"}})
    names = index(study)
    in_new = pl.col("document").is_in(keys_of(study, ["new"]))
    decisions.move_mentions(names, names.entry(0), in_new, "John Moffat")
    return study


def test_a_split_holds_in_the_network_the_counts_and_the_exports(moffats, cli):
    names = index(moffats)
    assert sizes(names) == {"Mr Moffat": 2, "Kuruman": 1, "John Moffat": 1, "Sechele": 1}
    son = names.find(("PER", "John Moffat"))
    network = Network(names)
    assert (
        network.company(son.entry, 5) == network.neighbours(son.entry, 5) == {("PER", "Sechele"): 1}
    )
    counts = counts_of(moffats, Choices(), "a", None)
    assert counts.of_names(counts.commonest_names())["found"].tolist() == [2, 1, 1, 1]
    out = cli("export", moffats.path, "--format", "csv", "--metadata").out
    assert Counter(row["entry"] for row in csv.DictReader(io.StringIO(out))) == sizes(names)
    assert not suggestions(names)
    assert not read_changes(names, "index.csv", names.table().to_csv(index=False).encode())


def test_a_split_holds_through_a_lens_a_selection_an_archive_and_a_merge(moffats, cli, tmp_path):
    assert sizes(NameIndex(moffats, Choices(lenses=("titles",)), "a"))["John Moffat"] == 1
    assert set(sizes(index(narrowed(moffats, Selection(1860, 1869))))) == {"John Moffat", "Sechele"}
    cli("pack", moffats.path, "--output", tmp_path / "a.tagpack")
    cli("unpack", tmp_path / "a.tagpack", tmp_path / "copy.tagwise")
    with Study(tmp_path / "copy.tagwise") as copy:
        assert sizes(index(copy)) == sizes(index(moffats))
    names = index(moffats)
    decisions.take_in(names, names.entry(0), "John Moffat")
    assert sizes(names)["Mr Moffat"] == 3
    decisions.separate_spelling(names := names.again(), names.entry(0), "John Moffat")
    assert sizes(names)["John Moffat"] == 1
    remove_documents(moffats, ["new"])
    assert sizes(names) == {"Mr Moffat": 2, "Kuruman": 1}


def test_mentions_cannot_be_moved_to_where_they_are(moffats):
    with pytest.raises(TagwiseError, match="is spelled too"):
        decisions.move_mentions(names := index(moffats), names.entry(0), pl.lit(True), "Mr Moffat")


STEPS = st.tuples(
    st.sampled_from("mlsv"), st.integers(0, 5), st.sampled_from(["A", "Bb", "Cc", "New"])
)


@given(st.lists(STEPS, max_size=5), st.booleans())
def test_whatever_is_decided_the_export_agrees_with_the_index(tmp_path_factory, steps, with_refs):
    with Study(tmp_path_factory.mktemp("s") / "s.tagwise", create=True) as study:
        fill(study, {"a": {"d": "[A|PER] [Bb|PER] [A|PER] [Cc|PER] [Bb|PER]"}})
        copy_layer(study, "a", layer := Layer("b", "human"))
        if with_refs:
            mentions = study.annotations("a", ["d"])["d"].mentions
            linked = (
                m._replace(link=ref)
                for m, ref in zip(mentions, ["Q1", "Q1", "Q2", None, None], strict=True)
            )
            study.put("b", {"d": Annotation(tuple(linked))})
        at_first = index(study, "b").table()
        for step, number, name in steps:
            names = index(study, "b")
            entry = names.entry(number % len(names.entries))
            if step == "m":
                decisions.take_in(names, entry, name)
            elif step == "l":
                with suppress(TagwiseError):
                    listed = decisions.list_as(names, entry, name)
                    assert names.again().find(listed).mentions == entry.mentions
            elif step == "s" and entry.spellings[-1] != entry.name:
                decisions.separate_spelling(names, entry, entry.spellings[-1])
            elif step == "v" and names.authority.entry(("PER", name)) != entry.key:
                first = pl.col("start") == names.lines(entry.entry, 0, 1)[0].start
                target = decisions.move_mentions(names, entry, first, name)
                assert names.again().mentions().filter(first).collect()["heading"][0] == target[1]
        exported = ExportedLayers(study, [layer])
        ((document, layers),) = exported.documents(["d"])
        headings = Counter(exported.entry("b", document, m)[1] for m in layers["b"].mentions)
        assert headings == sizes(index(study, "b")) and headings.total() == 5
        while study.judgements.count("naming"):
            undo_last(study, "naming")
        assert index(study, "b").table().equals(at_first) and not study.entities.all()


def test_an_entitys_page_shows_its_facts_and_takes_new_ones(moffats):
    page = open_page("index", moffats, kind="LOC", of="Kuruman")
    boxes = {box.label: box for box in page.text_input}
    boxes["Latitude, longitude"].set_value("north").run()
    assert "Give the latitude" in page.error[0].value
    next(x for x in page.text_input if x.label.startswith("Lat")).set_value("27°27′S 23°26′E").run()
    for identifier in ("geonames:986134", "Q1021"):
        next(x for x in page.text_input if x.label.startswith("Add")).set_value(identifier).run()
    place = index(moffats).find(("LOC", "Kuruman"))
    assert place.identifiers == ["Q1021", "geonames:986134"]
    assert place.coordinates == pytest.approx((-27.45, 23.4333), abs=1e-3)
    next(button for button in page.button if button.label == "Remove").click().run()
    assert index(moffats).find(place.key).identifiers == ["geonames:986134"]


def test_who_wrote_to_whom_follows_the_merges_and_the_selection(moffats):
    moffats.set_metadata(
        {
            "old": {"date": "1845", "From": "Sechele", "To": "R. Moffat; Mary"},
            "new": {"date": "1860", "From": "Sechele", "To": "Mr Moffat"},
        }
    )
    decisions.take_in(names := index(moffats), names.entry(0), "R. Moffat")
    letters = Correspondence(index(moffats), correspondence_fields(moffats))
    assert letters.letters == {
        ("Sechele", "Mr Moffat"): ["old", "new"],
        ("Sechele", "Mary"): ["old"],
    }
    assert b'defaultedgetype="directed"' in letters.gexf()
    Selection(1860, 1869).save(moffats)
    said = " ".join(x.value for x in open_page("correspondents", moffats).markdown)
    assert "2 correspondents in all" in said


def test_refs_to_footnotes_neither_split_nor_identify(study, tmp_path):
    notes = "".join(f'<person xml:id="n{n}"><note>Note {n}</note></person>' for n in (1, 2))
    body = f"<p>{person('Sechele', '#n1')}{person('Sechele', '#n2')}</p>"
    names = add(study, tmp_path, a=tei(body, f"<listPerson>{notes}</listPerson>"))
    assert names.table().to_numpy().tolist() == [["Sechele", "PER", "", "Sechele", 2, 1]]


def test_a_correspondent_is_one_with_or_without_years_but_not_with_other_years(moffats):
    old = {"sender": "Ross, Ann, 1800-1870", "recipient": "Bell, Jo, 1795-1883; Unknown"}
    moffats.set_metadata(
        {"old": old, "new": {"sender": "Ann Ross", "recipient": "Bell, Jo (1835-1918)"}}
    )
    people = Correspondence(index(moffats), ("sender", "recipient")).people
    assert people == {"Ann Ross": 2, "Bell, Jo, 1795-1883": 1, "Bell, Jo (1835-1918)": 1}


def test_a_new_heading_never_merges_two_entries(moffats):
    with pytest.raises(TagwiseError, match="has Sechele already"):
        decisions.list_as(names := index(moffats), names.entry(0), "Sechele")


def test_a_ref_is_listed_by_its_fullest_name_and_a_correspondent_by_the_header(study, tmp_path):
    murray = person("Murray, John III, 1808-1892")

    def letter(sender):
        actions = (
            f'<correspAction type="sent">{person(sender, "Q1")}</correspAction>'
            f'<correspAction type="received">{murray}</correspAction>'
        )
        others = (
            person("mein Bruder", "Q2") * 3
            + person("Rose's", "Q2") * 2
            + person("Gustav Rose", "Q2")
        )
        header = (
            f"<teiHeader><profileDesc><correspDesc>{actions}</correspDesc>"
            "</profileDesc></teiHeader>"
        )
        return tei(f"<p>{sender} {person('Sam', 'Q1')}{others}</p>").replace("<teiHeader/>", header)

    names = add(study, tmp_path, a=letter("Soemmerring, Samuel (1755–1830)"), b=letter("Sömmering"))
    assert sizes(names) == {"Gustav Rose": 12, "Samuel Soemmerring": 2}
    letters = Correspondence(names, ("sender", "recipient")).letters
    assert letters == {("Samuel Soemmerring", "John Murray III"): ["a", "b"]}
