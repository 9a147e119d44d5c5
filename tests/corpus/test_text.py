import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus import segments
from tagwise.corpus.labels import LabelMap
from tagwise.corpus.placing import NameFinder
from tagwise.corpus.spreadsheet import shield, table_file, unshield

texts = st.text("Aab 𝔄é\u0301.!'-\n\r\u200b", max_size=40)


def test_initials_and_abbreviations_end_no_sentence():
    text = "Prof. dr. J. de Wit, geb. te Leiden. Hij stierf.\n\n   Anna bleef"
    assert [text[a:b] for a, b in segments.sentences(text)] == [
        "Prof. dr. J. de Wit, geb. te Leiden.",
        "Hij stierf.",
        "Anna bleef",
    ]


def test_paragraphs_are_blocks_or_else_lines():
    assert segments.paragraphs("a\r\nb\r\n\r\nc") == [(0, 4), (8, 9)]
    assert segments.paragraphs("a\nb\n\n") == [(0, 1), (2, 3)]


@given(texts)
def test_sentences_and_paragraphs_lose_nothing_but_white_space(text):
    for cut in (segments.sentences, segments.paragraphs):
        assert "".join("".join(text[a:b] for a, b in cut(text)).split()) == "".join(text.split())


@given(texts | st.text() | st.text("aé\u0301²½_-'\u00ad\u200b\x1c\x85\xa0 ."))
def test_counting_words_gives_as_many_as_finding_them(text):
    assert segments.count_words(text) == len(segments.words(text))


@given(texts)
def test_every_word_of_a_text_is_found_where_it_stands(text):
    spans = [(a, b) for a, b in segments.words(text) if text[a:b].isalpha()]
    placed = NameFinder(text).place([text[a:b] for a, b in spans])
    assert [text[a:b] for a, b in placed] == [text[a:b] for a, b in spans]


def test_a_name_is_found_whatever_its_spacing_case_or_unicode_form():
    finder = NameFinder("𝔄 Janneke, A. DE\nWIT, Rene\u0301, 北京大学")
    assert finder.place(["A . de Wit", "René", "Jan", "北京"]) == [
        (11, 20),
        (22, 27),
        None,
        (29, 31),
    ]


def test_labels_are_mapped_ignoring_case_and_unknown_ones_stay():
    labels = LabelMap({"Ship": "org"}, seen=["prod", "PROD"])
    found = [labels[name] for name in ("persName", "gpe", "SHIP", "PROD", "<sic>")]
    assert found == ["PER", "LOC", "ORG", "prod", "<sic>"]


@given(st.text("'=+-@a\t", max_size=4))
def test_no_cell_starts_a_formula_and_each_comes_back(cell):
    assert not shield(cell).startswith(("=", "+", "-", "@", "\t"))
    assert unshield(shield(cell)) == cell


def test_a_table_file_shields_headers_keeps_numbers_and_names_the_lenses():
    table = pd.DataFrame({"=a": ["=1+1"], "n": [-2]})
    assert table_file(table, "csv", ["trim"]).decode() == "\ufeff'=a,n,lenses\r\n'=1+1,-2,trim\r\n"
