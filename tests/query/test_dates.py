import csv
import io

import pytest

from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.query.dates import date_field, dates_sentence, in_order_of_date, years
from tests.support.pages import open_page


def described(study, *fields):
    study.save_layer(Layer("list", "tagger"))
    for number, metadata in enumerate(fields):
        study.add_documents([Document(f"d{number}", f"Leiden, letter {number}.", metadata)])
        study.put("list", {f"d{number}": Annotation((Mention(0, 6, "LOC"),))})
    return study


def rows(result):
    assert result.code == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out)))


@pytest.mark.parametrize(
    ("dates", "groups"),
    [
        (["350 BC", "c. 200 BCE", "-0274", "350"], ["350 BC", "274 BC", "200 BC", "350"]),
        (["12 Rajab 1215 AH (1800)", "1251 AH", "1802"], ["1800", "1802", "1835"]),
        (["25 December 800", "843-08-10", "12.10.962"], ["800", "843", "962"]),
        (["n.d.", "undated", "s.d.", "1712"], ["1712", "(not stated)"]),
    ],
)
def test_any_dates_can_be_counted_and_charted(study, cli, dates, groups):
    described(study, *({"date": date} for date in dates))
    counted = rows(cli("counts", study.path, "--layer", "list", "--by", "year", "--labels", "LOC"))
    assert [row["group"] for row in counted] == [*groups, "all"]
    for period in ("year", "decade", "century"):
        study.settings.count_by = f"{period}:date"
        assert len(open_page("counts", study).get("plotly_chart")) == 1
    assert len(open_page("corpus", study).get("plotly_chart")) == 1


def test_documents_are_listed_with_year_language_and_words(study, cli):
    described(study, {"date": "44 BC", "title": "=Ides", "year": "x"}, {"box": ["a", "b"]})
    study.set_languages({"d0": "la", "d1": ""})
    assert cli("documents", study.path).out.splitlines() == [
        "id,title,year,language,words,date,year (metadata),box",
        "d0,'=Ides,-44,la,3,44 BC,x,",
        'd1,d1,,,3,,,"a, b"',
    ]


def test_uploads_that_call_the_date_differently_are_all_dated(study):
    described(
        study, {"date": "1701", "scanned": "2020"}, {"Datum": "3.5.1690"}, {"scanned": "2021"}
    )
    assert years(study).fillna(0).tolist() == [1701, 1690, 0]
    assert list(in_order_of_date(study)) == ["d1", "d0", "d2"]


def test_the_date_of_a_scan_is_not_the_date_unless_the_user_says_so(study, cli):
    described(study, {"scanned": "2020"}, {"scanned": "2021"})
    assert date_field(study) is None
    listed = rows(cli("documents", study.path, "--date-field", "Scanned"))
    assert [row["year"] for row in listed] == ["2020", "2021"]
    assert "no field called sent" in cli("documents", study.path, "--date-field", "sent").err


def test_one_of_two_dates_is_never_filled_in_with_the_other(study, cli):
    described(study, {"born": "1600", "died": "1670"}, {"died": "1680"})
    assert years(study).fillna(0).tolist() == [1600, 0]
    assert "The date is the field born" in cli("documents", study.path).err
    assert "several dates" in cli("counts", study.path, "--layer", "list", "--by", "year").err
    study.settings.date_field = "died"
    assert years(study).tolist() == [1670, 1680]
    assert cli("counts", study.path, "--layer", "list", "--by", "year").code == 0


def test_the_sentence_tells_of_ranges_and_of_what_could_not_be_read(study):
    described(study, *({"date": date} for date in ("1701", "1702/1704", "3/5/01", "n.d.")))
    assert dates_sentence(study) == (
        "2 of 4 documents are dated (1701–1702), and 2 undated. 1 date is a range of years, and "
        "counted under the first. No year was found in 1 date, such as “3/5/01”."
    )


def test_counts_and_scores_can_be_grouped_by_language(letters, cli):
    letters.set_languages({"a": "nl", "b": "de", "c": "nl"})
    counted = rows(
        cli("counts", letters.path, "--layer", "gold", "--by", "language", "--labels", "PER")
    )
    assert [(row["group"], row["found"]) for row in counted] == [
        ("Dutch", "2"),
        ("German", "1"),
        ("all", "3"),
    ]
    letters.settings.breakdown = "language:text"
    page = open_page("error_groups", letters)
    assert "language:text" in [widget.value for widget in page.selectbox]
