"""`add --part`, `--split`, `--sheet` and `--encoding`, and the same in a recipe."""

import pytest

from tagwise.errors import TagwiseError
from tagwise.export.recipe.reading import read_recipe
from tagwise.importing import ImportPlan
from tests.corpus.formats.samples import tei
from tests.importing.files import add, texts, workbook

LETTER = tei(
    '<div type="original" xml:lang="nl"><p>Dag Anna</p></div>'
    '<div type="translation" xml:lang="en"><p>Good day, Anna</p></div>'
)
VOLUME = tei("<div><head>A</head><p>een</p></div><div><head>B</head><p>twee</p></div>")
BOOK = workbook(
    Drafts=[["id", "text"], ["d", "Een veel langere tekst dan de andere"]],
    Letters=[["id", "text"], ["l", "Kort"]],
)
FRENCH = "Café de Flore à Paris, où était André."


@pytest.fixture
def run_add(study, cli, tmp_path):
    def run(name, content, *options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("add", study.path, tmp_path / name, *options)

    return run


def test_the_default_part_is_said(study, run_add):
    assert run_add("a.xml", LETTER).err.startswith(
        "Read original (about 2 words, nl), and left out translation (about 3 words, en)."
    )
    assert texts(study) == {"a": "Dag Anna"}


def test_parts_are_repeated_or_listed(study, run_add):
    run_add("a.xml", LETTER, "--part", "original", "--part", "translation,original")
    assert texts(study) == {"a": "Dag Anna\n\nGood day, Anna"}


def test_a_file_without_the_part_is_left_out(study):
    report = add(study, {"a.xml": LETTER, "b.xml": VOLUME}, part="translation")
    assert "b.xml: Left out. It has no text in translation." in report.notes
    assert texts(study) == {"a": "Good day, Anna"}


def test_splitting_is_offered_and_done(study, run_add):
    assert (
        "With --split, the headings would cut 1 file into 2 documents."
        in run_add("v.xml", VOLUME).err
    )
    assert "--split" not in run_add("v.xml", VOLUME, "--split").err
    assert texts(study) == {"v": "A\n\neen\n\nB\n\ntwee", "v-001": "A\n\neen", "v-002": "B\n\ntwee"}


def test_a_sheet_is_chosen_in_any_letter_case(study, run_add):
    assert (
        "Read the sheet Letters and left out Drafts."
        in run_add("b.xlsx", BOOK, "--sheet", "letters").err
    )
    assert texts(study) == {"l": "Kort"}


@pytest.mark.parametrize("encoding", ["windows-1252", "MacRoman", "cp850", "utf-16-le", "latin1"])
def test_an_encoding_is_chosen(study, run_add, encoding):
    assert run_add("f.txt", FRENCH.encode(encoding), "--encoding", encoding).err == ""
    assert texts(study) == {"f": FRENCH}


def test_a_chosen_encoding_leaves_unicode_files_alone(study):
    files = {name + ".txt": (FRENCH + name).encode(name) for name in ("cp1252", "utf-8", "utf-16")}
    add(study, files, encoding="cp1252")
    assert all(text.startswith(FRENCH) for text in texts(study).values())


def test_the_sample_is_a_line_that_depends_on_the_encoding():
    content = ("A plain line.\n" * 50_000 + f"Zoë\n{FRENCH}\nThe end.").encode("cp1252")
    with ImportPlan(None) as plan:
        plan.read([("f.txt", content)])
        assert plan.alternatives.sample.read_as("cp1252") == FRENCH


@pytest.mark.parametrize(
    ("name", "content", "option", "message"),
    [
        ("a.xml", LETTER, "--part=original,x", "no part called x. Choose from original (about 2"),
        ("a.xml", LETTER, "--part=x", "or translation (about 3 words, en)."),
        ("a.txt", "Dag", "--part=x", "Only TEI files have parts"),
        ("b.xlsx", BOOK, "--sheet=x", "It has no sheet x. Choose Drafts or Letters."),
        ("a.txt", "Dag", "--sheet=x", "Only Excel files have sheets"),
        ("a.txt", "Dag", "--encoding=klingon", "no encoding called klingon. Give a name such as"),
        ("a.txt", "Dag", "--encoding=zlib", "no encoding called zlib"),
        ("f.txt", FRENCH.encode("cp1252"), "--encoding=utf-8", "not text in utf-8. Choose another"),
        ("f.csv", FRENCH.encode("cp1252"), "--encoding=ascii", "not text in ascii. Choose another"),
        ("f.xml", tei(FRENCH).encode("cp1252"), "--encoding=ascii", "not text in ascii"),
    ],
    ids=lambda value: value if str(value).startswith("--") else "",
)
def test_a_wrong_choice_gets_its_remedy(study, run_add, name, content, option, message):
    result = run_add(name, content, option)
    assert (result.code != 0, texts(study)) == (True, {})
    assert message in result.err


def test_a_space_that_does_not_break_is_a_space_in_metadata_only(study):
    add(study, {"t.csv": "id,author,text\na,Jan\xa0Smit,Dag\xa0Piet\n"})
    assert (study.document("a").metadata, texts(study)) == (
        {"author": "Jan Smit"},
        {"a": "Dag\xa0Piet"},
    )


def test_a_stray_nul_is_named(study):
    with pytest.raises(TagwiseError, match="Line 2 has a NUL character"):
        add(study, {"t.csv": "id,text\na,Dag\0" + " Piet" * 30})


def test_the_column_of_names_makes_a_table_a_list(run_add):
    assert "a list of 2" in run_add("p.csv", "name,x\nUrk,1\nEde,2\n", "--name-column", "name").out


def test_a_recipe_reads_each_file_with_its_options(study, cli, tmp_path):
    (tmp_path / "a.xml").write_text(LETTER)
    (tmp_path / "v.xml").write_text(VOLUME)
    (tmp_path / "b.xlsx").write_bytes(BOOK)
    (tmp_path / "f.txt").write_bytes(FRENCH.encode("cp850"))
    (tmp_path / "r.yaml").write_text(
        f"study: {study.path.stem}\nfiles:\n- {{path: a.xml, part: translation}}\n"
        "- {path: v.xml, split: yes}\n- {path: b.xlsx, sheet: Letters}\n"
        "- {path: f.txt, encoding: cp850}\n"
    )
    cli("run", tmp_path / "r.yaml")
    assert [*texts(study).values()] == ["Good day, Anna", "A\n\neen", "B\n\ntwee", "Kort", FRENCH]


@pytest.mark.parametrize("setting", ["split: maybe", "encoding: klingon", "part: [[a]]", "rows: x"])
def test_a_recipe_with_a_wrong_option_is_refused(setting):
    with pytest.raises(TagwiseError, match=setting.partition(":")[0]):
        read_recipe(f"files:\n- path: a.xml\n  {setting}\n".encode())
