"""What is added to a study that has documents already. Nothing is replaced unasked."""

import random
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.errors import TagwiseError
from tagwise.importing import ImportPlan
from tagwise.importing.aligning import by_characters
from tagwise.importing.gold_role import current_gold, save_gold
from tagwise.importing.streams import TokenAlignment, TokenisedText
from tests.corpus.formats.samples import tei
from tests.importing.files import add, intavia, names, pdf, texts, word, zipped

LETTER = "Anna schreef uit Delft aan haar broer in Gouda."
ENTRY = "Up betimes and to Whitehall with Sir William."
LETTERS = f"Nr,Author,Letter\n1,Anna,{LETTER}\n"
HIPE = "TOKEN\tNE-COARSE-LIT\n"


@pytest.mark.parametrize("diary", [f"Nr,Author,Entry\n1,Pepys,{ENTRY}", f"Nr,Entry\n1,{ENTRY}"])
def test_a_second_table_with_the_same_row_numbers_holds_other_documents(study, diary):
    add(study, {"letters.csv": LETTERS})
    add(study, {"diary.csv": diary})
    assert texts(study) == {"1": LETTER, "1 (2)": ENTRY}
    assert study.document("1").metadata == {"Author": "Anna"}


def test_metadata_is_replaced_only_on_request(study):
    add(study, {"letters.csv": LETTERS})
    mended = {"about.csv": "Nr,Author,Year\n1,Anna Kops,1820\n"}
    assert "“Anna” in the study, “Anna Kops” in the file" in add(study, mended).notes[0]
    assert study.document("1").metadata == {"Author": "Anna", "Year": "1820"}
    add(study, mended, replace_metadata=True)
    assert study.document("1").metadata == {"Author": "Anna Kops", "Year": "1820"}


@pytest.mark.parametrize(
    "table",
    [
        f"id,type,start,end,transcription\na,letter,1650,1651,{LETTER}",
        f"id,name,category,Life\na,Anna,Person,{LETTER}",
    ],
)
def test_a_catalogue_is_no_table_of_names(study, table):
    add(study, {"t.csv": table})
    assert (texts(study), study.layers()) == ({"a": LETTER}, {})


@pytest.mark.parametrize("table", ["id,entity\na,Anna\n", "id,property,value\na,Anna,1\n"])
def test_any_guess_about_a_table_can_be_overruled(study, table):
    with ImportPlan(study) as plan:
        try:
            plan.read([("t.csv", table.encode())])
        except TagwiseError as error:
            assert "table of names" in str(error)
        header = plan.columns.names
    other = {"u.csv": f"id,text\nb,{LETTER}"}
    add(study, {"t.csv": table, **other}, rows="documents", text_column=header[1], header=header)
    assert texts(study) == {"a": "Anna", "b": LETTER}


def test_two_spellings_of_an_id_are_one_document(study):
    add(study, {"a.txt": LETTER, "n.csv": "document,text,label\nA,Anna,PER\na.txt,Delft,LOC\n"})
    assert study.size("n").mentions == 2


def test_files_without_text_in_a_zip_are_listed(study):
    files = {"a.txt": LETTER, "new.docx": word(), "scan.pdf": pdf(None), "t.csv": "id,text\n"}
    report = add(study, {"all.zip": zipped(files)})
    assert (study.ids(), sum("Left out" in note for note in report.notes)) == (["a"], 3)


def test_folders_are_kept_as_metadata_and_tell_namesakes_apart(study):
    files = {"x/1650/a.txt": LETTER, "x/1651/a.txt": ENTRY, "x/1651/b.txt": "Piet"}
    add(study, {"all.zip": zipped(files), "n.csv": "file,name,type\n1650/a.txt,Anna,PER"})
    folders = {document.id: document.metadata["folder"] for document in study.documents()}
    assert folders == {"1650/a": "1650", "1651/a": "1651", "b": "1651"}
    assert study.covered("n") == {"1650/a"}


def test_documents_that_describe_themselves_get_no_folder(study):
    add(study, {f"{n}/{n}.json": intavia(n, n, born=1820) for n in "ab"})
    assert study.document("a").metadata == {"born": 1820}


def test_letters_added_one_by_one_share_a_layer_unless_named(study):
    def letter(name):
        return {f"{name}.xml": tei(f"<p><persName>{name}</persName> schreef.</p>")}

    notes = [add(study, letter(name)).notes for name in ("Anna", "Piet", "Kees", "Piet")]
    assert {name: len(study.covered(name)) for name in study.layers()} == {"Anna": 3}
    assert "join the layer Anna" in notes[1][0]
    add(study, letter("Jan"), layer="Jan")
    assert list(study.layers()) == ["Anna", "Jan"]


def test_more_of_a_layer_is_offered_not_assumed(study):
    add(study, {"train.conll": "Anna B-PER\nte O\n"})
    report = add(study, {"test.conll": "Ships O\nleft O\nUrk B-LOC\n"})
    assert list(study.layers()) == ["train", "test"]
    assert "If test is more of the layer train" in report.notes[-1]


def newspaper(number, *, marked=True, without=()):
    words = [f"Name{number}", "#", *(f"w{number}x{n}" for n in range(60)), "#", f"Place{number}"]
    rows = (f"{w}\t{'B-x' if w[0].isupper() else 'O'}\n" for w in words if w not in without)
    return f"# document_id = d{number}\n" * marked + "".join(rows)


GOLD = HIPE + "".join(map(newspaper, range(3)))
RUN = HIPE + "".join(newspaper(n, marked=False) for n in range(3))


def test_predictions_that_lack_a_kind_of_token_are_lined_up(study):
    add(study, {"gold.tsv": GOLD})
    run = HIPE + "".join(newspaper(n, marked=False, without="#") for n in range(3))
    assert "lacks 6 of 192 tokens" in add(study, {"run.tsv": run}).notes[0]
    assert names(study, "run") == names(study, "gold")


def test_half_a_file_is_told_that_it_is_cut_short(study):
    add(study, {"gold.tsv": GOLD})
    with pytest.raises(TagwiseError, match=r"It is cut short.* middle of the document d1"):
        add(study, {"run.tsv": RUN[: len(RUN) // 2]})


@pytest.mark.parametrize("run", [RUN, RUN.replace("w1x5\t", "<unk>\t")])
def test_a_gold_after_its_predictions_is_told_to_come_first(study, run):
    add(study, {"run.tsv": run})
    assert "3 documents all lie in" in add(study, {"gold.tsv": GOLD}).notes[-1]


def test_a_long_text_matches_with_a_word_changed():
    ours = " ".join(map(str, random.Random(1).sample(range(10**6), 80_000)))
    carry = by_characters(f"{ours[:900]} changed {ours[905:]}", ours, exactly=False)
    assert carry(len(ours) + 1, len(ours) + 4) == (len(ours) - 3, len(ours))


@given(st.lists(st.booleans(), min_size=1, max_size=30).filter(any))
def test_each_token_that_is_kept_finds_its_own_place(kept):
    def tokenised(words):
        return TokenisedText(" ".join(words), [(4 * n, 4 * n + 3) for n in range(len(words))])

    ours = tokenised([f"{n:03}" for n in range(len(kept))])
    theirs = tokenised([word for word, keep in zip(ours.words, kept, strict=True) if keep])
    carry = TokenAlignment(theirs, ours)
    assert [ours.text[slice(*carry(*span))] for span in theirs.spans] == theirs.words
    assert carry.missing == kept.count(False)


@pytest.mark.parametrize(
    ("task", "file"),
    [(None, {"gold.conll": "Anna B-PER"}), ("slots", {"gold.csv": "entity,slot,value\nA,b,c"})],
)
def test_no_means_no_gold_whatever_the_layer_is_called(study, task, file):
    add(study, file)
    assert current_gold(study, task) == "gold"
    save_gold(study, task, None)
    assert current_gold(study, task) is None


def test_what_an_interrupted_first_add_leaves_does_not_block_the_name(cli, tmp_path):
    path, text = tmp_path / "s.tagwise", tmp_path / "a.txt"
    text.write_text(LETTER)
    with closing(sqlite3.connect(path)) as stub:
        stub.execute("PRAGMA journal_mode = WAL")
    assert path.stat().st_size
    assert cli("add", path, text).out.startswith("Added 1 document")
