import pytest

from tagwise.corpus.languages import LANGUAGES, language_code, language_name


@pytest.mark.parametrize(
    ("stated", "code"),
    [
        *((stated, "de") for stated in "de DE ger deu de-DE de_AT German GERMAN Deutsch".split()),
        (" Duits ", "de"),
        ("francais", "fr"),
        ("Latijn", "la"),
        ("la-x-medieval", "la"),
        ("nor", "nb"),
        ("Українська", "uk"),
        ("grc", "grc"),
        ("Middle Low German", "gml"),
        ("English (US)", "en"),
        ("Dutch; French", "nl"),
        ("ger fre", "de"),
        ("German and French", "de"),
    ],
)
def test_a_stated_language_becomes_its_code(stated, code):
    assert language_code(stated) == code


@pytest.mark.parametrize(
    "stated", ["", " ", "?", "12", "und", "mul", "zxx", "n/a", "NaN", "unknown", "letter", "to do"]
)
def test_what_is_no_language_has_no_code(stated):
    assert language_code(stated) is None


def test_every_language_on_offer_is_known_by_its_code_and_its_name():
    for code, name in LANGUAGES.items():
        assert language_code(code) == language_code(name) == code
        assert language_name(code) == name


def test_other_languages_have_names_too():
    assert [*map(language_name, ["cs", "gml", "qqq"])] == ["Czech", "Middle Low German", "qqq"]
