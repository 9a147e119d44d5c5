import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus.finding import Query, searchable
from tagwise.errors import TagwiseError


def hits(typed, text):
    return [text[start:end] for start, end in Query.typed(typed).hits(text)]


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    [
        ("orleans", "À ORLÉANS, d’Orléans et Orleanse.", ["ORLÉANS", "Orléans"]),
        ("Café", unicodedata.normalize("NFD", "Un café."), [unicodedata.normalize("NFD", "café")]),
        ("rome", "Jerome left Rome's walls.", ["Rome"]),
        ('"lake ngami"', "To Lake\n  Ngami, a lake.", ["Lake\n  Ngami"]),
        ("Kuruman", "at Kuru-\nman and Kuruman¹", ["Kuru-\nman", "Kuruman"]),
        ("Saint-Denis", "Saint-\nDenis or Saint Denis", ["Saint-\nDenis", "Saint Denis"]),
        ("strasse", "Die Straße, die Straſſe", ["Straße", "Straſſe"]),
        ("lodz", "Łódź", ["Łódź"]),
        ("istanbul", "İSTANBUL", ["İSTANBUL"]),
        ("αθηνα", "ΑΘΗΝΑ και Αθήνα", ["ΑΘΗΝΑ", "Αθήνα"]),
        ("kuru*", "Kuruman, Kuru, Akuru", ["Kuruman", "Kuru"]),
        ("*dam", "Amsterdam damals", ["Amsterdam"]),
        ("de de", "de de de de", ["de de", "de de"]),
        ("北京", "他在北京住。", ["北京"]),
        ("서울", "서울에서 왔다", ["서울에서"]),
        ("ירושלים", "הלך לִירוּשָׁלַיִם", ["לִירוּשָׁלַיִם"]),
        ("दिल्ली", "दिल्ली दल्ल", ["दिल्ली"]),
        ("Tete OR Sena", "Sena or Tete", ["Sena", "Tete"]),
        ("a.c", "abc a c", ["a c"]),
    ],
)
def test_words_are_found_whatever_their_case_and_accents(typed, text, expected):
    assert hits(typed, text) == expected


@pytest.mark.parametrize("typed", ["", "?!", "*", "a*b", "x" * 301])
def test_what_cannot_be_searched_for_is_refused(typed):
    with pytest.raises(TagwiseError):
        Query.typed(typed)


_LETTERS = "aAbéß \n-,北서ש\u0301\u00ad¹ﬁ"


@given(st.text(_LETTERS, max_size=40), st.text("ab sé北서ש", min_size=1, max_size=3), st.booleans())
def test_the_index_counts_as_many_hits_as_the_text_has(text, typed, open_end):
    if searchable(typed).strip():
        query = Query.typed(typed.strip() + "*" * open_end)
        spans = query.hits(text)
        assert len(spans) == searchable(text).count(query.phrases[0].literal)
        assert all(0 <= start < end <= len(text) for start, end in spans)
