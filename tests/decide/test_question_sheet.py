import csv
import io
import json

import pytest
from openpyxl import load_workbook

from tagwise.corpus.formats.source import Source
from tagwise.decide.question_sheet import COLUMNS, questions, take_answers, workbook
from tagwise.errors import TagwiseError
from tagwise.judgements.answers import saved_answers
from tagwise.query.choices import Choices
from tests.decide.letters import PEOPLE, PLACES, add_letters, check_of
from tests.support.studies import fill, settings_of


def filled(sheet):
    rows = list(csv.DictReader(io.StringIO(sheet)))
    return [
        row | {"answer": "right" if row["text"] in PEOPLE + PLACES else "wrong"} for row in rows
    ]


def as_csv(rows, **dialect):
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def take(study, rows):
    return " ".join(take_answers(check_of(study), Source("a.csv", as_csv(rows).encode())))


@pytest.fixture
def rows(study):
    add_letters(study, range(30))
    return filled(questions(check_of(study), 12).to_csv(index=False))


def test_from_questions_through_answers_to_a_verdict(study, cli, tmp_path):
    add_letters(study, range(40))
    assert "tagwise ask" in cli("verdict", study.path).err
    ask = "ask", study.path, "--count", 60
    sheet = cli(*ask, "--systems", "careful,sloppy", "--labels", "all", "--seed", 7).out
    assert sheet.splitlines()[0] == ",".join(COLUMNS) and sheet == cli(*ask).out
    assert Choices.saved(study).systems == ("careful", "sloppy")
    for _ in range(2):
        (tmp_path / "a.csv").write_text(as_csv(filled(sheet)))
        assert "Saved 60 answers" in cli("answer", study.path, tmp_path / "a.csv").err
        again = cli(*ask, "--seed", 8)
        assert "keeps the seed 7" in again.err
        sheet = again.out
    assert check_of(study).sample().size == 120
    verdict = json.loads(cli("verdict", study.path).out)
    assert (verdict["choice"], verdict["settled"]) == ("careful", True)
    estimate, low, high = verdict["candidates"]["careful"]["precision"]
    assert 80 < low <= estimate <= high and list(verdict["candidates"]) == ["careful", "sloppy"]


def test_asking_for_more_than_there_is_gives_each_name_once(study):
    add_letters(study, range(30))
    check = check_of(study)
    asked = check.sample().upcoming(10**6)
    assert len(set(asked)) == len(asked)
    assert sorted(name for name in asked if name.label) == sorted(check.design.pool.candidates)


@pytest.mark.parametrize(
    "options", [["--count", 0], ["--seed", -1], ["--labels", "SHIP"], ["--systems", "gold"]]
)
def test_a_refused_question_changes_no_choice(study, cli, options):
    add_letters(study, range(2), gold=True)
    before = settings_of(study)
    result = cli("ask", study.path, "--systems", "fair", *options)
    assert result.code and not result.out and settings_of(study) == before


def test_answers_count_although_more_was_tagged_while_the_sheet_was_out(study, rows):
    add_letters(study, range(30, 90))
    take(study, rows[::-1])
    assert check_of(study).sample().size == 12


def test_a_sheet_as_excel_and_a_colleague_leave_it(study):
    fill(study, {"a": {"007": "[=Zoë|PER] en [Anna|PER]", "b": "." * 1200 + " [Piet|PER]"}})
    rows = filled(questions(check_of(study), 4).to_csv(index=False))
    for row in rows:
        row.update(document=row["document"].lstrip("0"), answer=" Yes", remark="a; b")
        row.update({end: f"{int(row[end]):,}".replace(",", ".") for end in ("start", "end")})
    data = ("Checked on Monday\r\n\r\n" + as_csv(rows, delimiter=";")).encode("cp1252")
    take_answers(check_of(study), Source("a.csv", data))
    assert sorted(name[:2] for name in saved_answers(study)) == [
        ("007", 0),
        ("007", 5),
        ("007", 8),
        ("b", 1201),
    ]


def test_the_workbook_holds_text_and_rules_and_comes_back(study):
    fill(study, {"a": {"d": "[=1+1|PER] kwam"}})
    book = load_workbook(io.BytesIO(workbook(questions(check_of(study), 5), {"PER": "no titles"})))
    assert [(cell.value, cell.data_type) for cell in book.active[2][4::5]] == [
        ("=1+1", "s"),
        ("no titles", "s"),
    ]
    book.active["G2"] = "wrong"
    book.save(out := io.BytesIO())
    take_answers(check_of(study), Source("a.xlsx", out.getvalue()))
    assert [answer.judgement for answer in saved_answers(study).values()] == ["wrong"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"answer": "perhaps"}, "Row 14 has the answer “perhaps”"),
        ({"start": "99999"}, "Row 14 is not about a name"),
        ({"text": "Rembrandt", "context": "van [Rembrandt]"}, "Row 14 is not about a name"),
        ({"answer": "unsure"}, "Rows 2 and 14"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_saved(study, rows, change, reason):
    with pytest.raises(TagwiseError, match=reason):
        take(study, [*rows, rows[0] | change])
    assert not saved_answers(study)


def test_empty_rows_repeats_and_changes_are_told(study, rows):
    assert "Passed over 1 row" in take(study, [*rows[:-1], rows[-1] | {"answer": ""}])
    told = take(study, [rows[0] | {"answer": "?"}, *rows[1:]])
    assert "Saved 2 answers" in told and "had 10 answers" in told and "overruled 1" in told
