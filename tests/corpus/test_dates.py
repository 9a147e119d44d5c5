from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus.dates import read_date, years_title

YEARS = {
    (1701, 1701): """1701-05-03|3 mei 1701|03/05/1701|17010503|May 3rd, 1701|c.1701|ca1701|[1701?]|
        1701_05_03|MDCCI|anno M.DCC.I|1701.0|1701.|1701~|../1701|1701/..|1701-05-03 10:30|
        1701-00-00|before 1701|no. 1520; 3 May 1701""",
    (1701, 1702): "1701/02|1701/2|1701-1702|1701–02|1701-03-01/1702-05-31|[1701,1702]",
    (1850, 1859): "1850s|185X|185-?|[185-]|1850-59",
    (1600, 1699): "17th century|XVIIe siècle|17. Jh.|17e eeuw|s. XVII|16--|16XX",
    (842, 842): "0842-02-14|842|c. 842|842 AD|AD 842|14 Feb. 842|842-02-14|14.2.842",
    (14, 14): "AD 14|14 CE|0014",
    (-44, -44): "44 BC|c. 44 BCE|-44|-0044-03-15|15 March 44 B.C.|44 v. Chr.|44 av. J.-C.|BC 44",
    (-1350, -1300): "1350-1300 BC|1350 BC – 1300 BC|-1350/-1300",
    (-44, 14): "44 BC – AD 14",
    (-500, -401): "5th century BC",
    (1835, 1836): "1251 AH|A.H. 1251|١٢٥١ هـ",
    (1834, 1834): "1250 H./1834|1250/1834|1834 (1250 AH)|12 Rajab 1250",
    (1799, 1799): "18 brumaire an VIII",
    (1840, 1840): "15 Nisan 5600",
    (1920, 1920): "23 Nisan 1920",
}


@pytest.mark.parametrize("expected", YEARS)
def test_a_date_is_read_as_people_write_it(expected):
    spellings = [written.strip() for written in YEARS[expected].split("|")]
    read = {written: (read_date(written) or ())[:2] for written in spellings}
    assert read == dict.fromkeys(spellings, expected)


@pytest.mark.parametrize(
    "text",
    [
        "03/05/01",
        "n.d.",
        "undated",
        "MM",
        "12345",
        "Mix",
        "",
        "0000",
        "p. 123",
        "10 h",
        "9999",
        "Box 1234 folder 2",
    ],
)
def test_what_names_no_year_is_no_date(text):
    assert read_date(text) is None


@given(st.dates(date(100, 1, 1), date(2099, 1, 1)))
def test_every_way_to_write_a_day_gives_that_day(day):
    month = f"{day:%B}"
    for written in (
        day.isoformat(),
        f"{day.day} {month} {day.year}",
        f"{month[:3]}. {day.day}, {day.year}",
        f"{day.day}.{day.month}.{day.year}",
    ):
        assert read_date(written) == (day.year, day.year, day.month, day.day), written


_PIECES = (
    "0 1 12 31 99 842 1251 1701 5600 - / . X ? ~ [ ] , AH BC AD an IX Rajab adar century ..".split()
)


@given(st.lists(st.sampled_from([*_PIECES, " ", " "]), max_size=7).map("".join) | st.text())
def test_any_text_gives_a_sound_range_or_none(text):
    if read := read_date(text):
        assert read.first_year <= read.last_year <= 2099
        assert 0 not in read[:2]


def test_years_are_shown_with_their_era():
    shown = [years_title(*years) for years in [(1701, 1701), (-50, -41), (-44, 14), (-44, -44)]]
    assert shown == ["1701", "50–41 BC", "44 BC–AD 14", "44 BC"]
