import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise import jobs
from tagwise.corpus.model import Document
from tagwise.corpus.name_list import KnownName
from tagwise.editing.changes import remove_layer
from tagwise.errors import TagwiseError
from tagwise.importing import add_files
from tagwise.importing.name_lists import ListUpload, read_list
from tagwise.jobs import policy
from tagwise.query.choices import Choices
from tagwise.store.study import Study
from tagwise.store.tagger_data import name_lists, remove_list

SHIPS = b'name,label,identifier,variants\nBatavia,SHIP,Q1,"de Batavia; Battavia"\nDelft,LOC,,\n'


def for_tagging(known):
    """A name without its coordinates and other facts."""
    return KnownName(known.name, known.label, known.identifier, known.variants)


@pytest.mark.parametrize(
    ("file", "first"),
    [
        (("a.csv", SHIPS), KnownName("Batavia", "SHIP", "Q1", ("de Batavia", "Battavia"))),
        (("a.csv", "Naam;Type\r\nZoë;person\r\n".encode("utf-16")), KnownName("Zoë", "person")),
        (("my places.csv", b"name,wikidata\nDelft,Q690\n"), KnownName("Delft", "LOC", "Q690")),
        (("ships.csv", b"Name\nBatavia\nHalve Maen\n"), KnownName("Batavia", "SHIP")),
        (
            ("a.csv", b"title,uri\nEly,http://x/place/1"),
            KnownName("Ely", "LOC", "http://x/place/1"),
        ),
        (("a.txt", b"name\tlabel\nBatavia\tSHIP\n"), KnownName("Batavia", "SHIP")),
    ],
)
def test_an_upload_recognises_a_list(study, file, first):
    assert "a list of" in add_files(study, [file]).summary()
    assert name_lists(study)[0].names[0] == first == read_list(*file).names.names[0]
    assert not study.document_count()
    assert not add_files(study, [file]).adds_anything


DUMP = (
    '7\tNew Ély City\tNew Ely City\t"Old Ely,Elig,ELY,NEC,ni yu,10115,Или,ელი,https://x.org/e\t52.4\t0.26'
    "\tP\tPPL\tGB\t\tENG\t\t\t\t20\t\t9\tEurope/London\t2020-01-01\n"
    "8\tMarch\tMarch\t\t52.5\t-0.1\tP\tPPL\tGB\t\tENG\t\t\t\t20\t\t9\tEurope/London\t2020-01-01\n"
)
LINKED_PLACES = """id,title,title_source,start,end,title_uri,types,variants,matches
a1,Mombaza,A map,1500,1600,https://x.org/map,town,Mvita@sw; 蒙巴萨@zh-Hans-CN,wd:Q225641;gn:1
a2,Melinde,A map,1500,,,town,,
,Remove everything below row 1,,,,,,,
"""


@pytest.mark.parametrize(
    "file",
    [
        ("GB.txt", DUMP.encode()),
        ("GB.tsv", DUMP.replace("\n", "\r\n").encode("utf-16")),
        (
            "GB.csv",
            "".join(
                ",".join('"' + cell.replace('"', '""') + '"' for cell in line.split("\t")) + "\n"
                for line in DUMP.splitlines()
            ).encode(),
        ),
    ],
)
def test_a_geonames_dump_gives_places_with_links_and_without_codes(study, file):
    add_files(study, [file])
    variants = ("New Ely City", '"Old Ely', "Elig", "NEC", "Или", "ელი")
    assert name_lists(study)[0] == read_list(*file).names
    assert [known.coordinates for known in name_lists(study)[0].names] == [
        (52.4, 0.26),
        (52.5, -0.1),
    ]
    assert tuple(map(for_tagging, name_lists(study)[0].names)) == (
        KnownName("New Ély City", "LOC", "https://www.geonames.org/7", variants),
        KnownName("March", "LOC", "https://www.geonames.org/8"),
    )
    assert read_list(*file, "TOWN").names.labels == {"TOWN": 2}


def test_linked_places_lose_their_language_tags_and_the_instructions_below(study):
    add_files(study, [("coast.csv", LINKED_PLACES.encode())])
    assert name_lists(study)[0].names[0].other_identifiers == ("https://www.geonames.org/1", "a1")
    assert tuple(map(for_tagging, name_lists(study)[0].names)) == (
        KnownName("Mombaza", "LOC", "https://www.wikidata.org/wiki/Q225641", ("Mvita", "蒙巴萨")),
        KnownName("Melinde", "LOC", "a2"),
    )


def test_real_gazetteers_are_read_as_they_come(data):
    template, dump = (
        read_list(name, (data / "ordinary" / name).read_bytes()).names
        for name in ("LP-TSV_template.xlsx", "cities15000-NL.txt")
    )
    assert (template.summary, dump.summary) == ("7 names (LOC)", "256 names (LOC)")
    assert template.names[0].variants == ("Marienburg", "Malbork")
    variants = {variant for known in dump.names for variant in known.variants}
    assert {"The Hague", "Leyden"} <= variants
    assert not variants & {"AMS", "UTC", "raiden"}


@pytest.mark.parametrize(
    ("name", "table", "first"),
    [
        ("gazetteer", "made,title,uri,id\n2010-06-24T14:11Z,Ostia,u:1,1", ("Ostia", "LOC", "u:1")),
        ("ships", "id,built,vessel\ns_1,1628-01-02,Batavia", ("Batavia", "SHIP", "s_1")),
        ("ships", "id,label\n1,Batavia", ("Batavia", "SHIP", "1")),
        ("a", "Province,Place\nLazio,Ostia", ("Ostia", "LOC", None)),
        ("a", "Person\nAnna Bijns", ("Anna Bijns", "PER", None)),
        ("a", "name,type,lat,lon\nTiber,river,41,12", ("Tiber", "LOC", None)),
        ("a", "name,label,lat,lon\nTiber,RIVER,41,12", ("Tiber", "RIVER", None)),
        ("a", "Ostia,LOC\nCato,PER", ("Ostia", "LOC", None)),
        ("a", "Batavia,SHIP\nDuyfken,SHIP", ("Batavia", "SHIP", None)),
    ],
)
def test_the_names_and_their_label_are_found_under_other_headings(name, table, first):
    assert for_tagging(read_list(f"{name}.csv", table.encode()).names.names[0]) == KnownName(*first)


@pytest.mark.parametrize(
    ("name", "label", "cell", "variants"),
    [
        ("Ely", "LOC", "Elig,Elge", ["Elig", "Elge"]),
        ("Ely", "LOC", "Elig, Elge (isle, town)", ["Elig", "Elge (isle, town)"]),
        ("Ely", "LOC", "Elig | Elge|Ely", ["Elig", "Elge"]),
        ("Ely", "LOC", "Elig\nElge", ["Elig", "Elge"]),
        ("Ely", "LOC", "Ely, Isle of; Elge", ["Ely, Isle of", "Elge"]),
        ("The Hague", "LOC", "Hague, The", ["Hague, The"]),
        ("Hugo de Groot", "PER", "Grotius, Hugo", ["Grotius, Hugo"]),
        ("Hugo de Groot", "PER", "Hugo Grotius, Huig de Groot", ["Hugo Grotius", "Huig de Groot"]),
    ],
)
def test_variants_are_taken_apart(name, label, cell, variants):
    table = f'name,label,variants\n{name},{label},"{cell}"\n'
    assert list(read_list("a.csv", table.encode()).names.names[0].variants) == variants


@given(
    st.lists(st.from_regex(r"[A-Z][a-zé]{2,6}( [A-Z][a-z]{2})?", fullmatch=True), unique=True),
    st.sampled_from([";", "; ", "|", " | ", ",", ", "]),
)
def test_variants_come_back_whatever_stands_between_them(variants, separator):
    table = f'name,variants\nY,"{separator.join(variants)}"\n'
    assert list(read_list("places.csv", table.encode()).names.names[0].variants) == variants


@pytest.mark.parametrize(
    "table",
    [
        "name;geonames\nEly;7\n",
        "7,Ely,Ely,,52.4,0.26,P,PPL,GB\n8,Eye,Eye,,52.3,1.1,P,PPL,GB\n",
        "7.0\tEly\tEly\t\tn/a\t0.26\tP\tPPL\tGB\n",
    ],
)
def test_a_table_that_was_saved_as_a_text_file_keeps_its_columns(table):
    first = read_list("a.txt", table.encode()).names.names[0]
    assert for_tagging(first) == KnownName("Ely", "LOC", "https://www.geonames.org/7")


def test_the_column_of_names_can_be_chosen(study):
    file = ("a.csv", b"ship,port\nBatavia,Texel\n")
    refused = ListUpload(*file)
    with pytest.raises(TagwiseError, match="Choose the column"):
        refused.read()
    assert (refused.columns.names, refused.columns.text) == (["ship", "port"], None)
    chosen = ListUpload(*file, column="Port")
    assert (chosen.read().names.names[0].name, chosen.columns.text) == ("Texel", "port")
    with pytest.raises(TagwiseError, match="no column master"):
        read_list(*file, column="master")
    add_files(study, [file], options={"rows": "list", "text_column": "ship"})
    assert name_lists(study)[0].names[0].name == "Batavia"


def test_a_catalogue_and_a_register_are_no_lists_unasked(study):
    register = ("people.txt", b"Anna Bijns\nJan de Witt\nPiet Hein\n")
    add_files(study, [register, ("catalogue.csv", b"id,name,type\npeople,Register,letter\n")])
    assert not name_lists(study)
    assert study.document("people").metadata["name"] == "Register"
    add_files(study, [register], options={"may_be_list": True})
    assert name_lists(study)[0].summary == "3 names (PER)"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (("a.csv", b"name,label\n,SHIP\n"), "no names"),
        (("a.csv", b"ship,port\nBatavia,Texel\n"), "needs the columns name and label"),
        (("a.txt", b"word " * 100), "Row 1 has a name of over 300"),
        (("a.pdf", b"%PDF-1.4"), "Save the list as"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(file, cause):
    with pytest.raises(TagwiseError, match=cause):
        read_list(*file)


def test_a_list_tags_travels_in_an_archive_and_goes_on_without_its_file(study, cli, tmp_path):
    study.add_documents([Document("a", "De Battavia lag te Delft.")])
    (file := tmp_path / "ships.csv").write_bytes(SHIPS)
    assert cli("tag", study.path, "--tagger", "list", "--model", file, "--as", "mine").code == 0
    mentions = study.annotations("mine", ["a"])["a"].mentions
    assert [(*m[:3], m.link) for m in mentions] == [(3, 11, "SHIP", "Q1"), (19, 24, "LOC", None)]
    assert "SHIP" in Choices.saved(study).labels
    file.write_bytes(SHIPS + b"Anna,PER,,\n")
    changed = cli("tag", study.path, "--tagger", "list", "--model", file, "--as", "mine")
    assert "may not be mixed" in changed.err

    file.unlink()
    assert cli("pack", study.path, "--output", tmp_path / "s.tagpack").code == 0
    assert cli("unpack", tmp_path / "s.tagpack", tmp_path / "copy.tagwise").code == 0
    with Study(tmp_path / "copy.tagwise") as copy:
        copy.add_documents([Document("b", "Anna zag de Batavia.")])
        policy.install(policy.Policy(models={}))
        try:
            jobs.resume(copy, "mine")
            jobs.wait(copy)
        finally:
            policy.install(policy.Policy())
        assert [m[:3] for m in copy.annotations("mine", ["b"])["b"].mentions] == [(9, 19, "SHIP")]
        remove_list(copy, "ships")
        remove_layer(copy, "mine")
        assert not copy.file_kinds()
