"""Which parts of a TEI file are read, and where a volume is cut."""

import pytest

from tests.corpus.formats.reading import names, read
from tests.corpus.formats.samples import tei

LETTER = (
    '<div type="letter"><head>Brief</head>'
    '<div type="original" xml:lang="nl"><div type="page"><p>Een twee</p></div></div>'
    '<div type="translation" xml:lang="en"><div type="page"><p>One two three</p></div></div>'
    '<div type="textualNotes"><note>Noot</note></div></div><p>Rest</p>'
)
HEADER = (
    "<fileDesc><titleStmt><title>Brieven</title><author>Jan</author></titleStmt><sourceDesc><bibl>"
    "<publisher>Brill</publisher><date>1900</date></bibl></sourceDesc></fileDesc>"
)


def documents(body, header="", **options):
    return read({"a.xml": tei(body, header)}, **options).documents


def words(body, **options):
    return [" ".join(document.text.split()) for document in documents(body, **options)]


def div(head, content="<p>x</p>", type_=None):
    return f"<div{f' type={type_!r}' if type_ else ''}><head>{head}</head>{content}</div>"


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({}, "Brief Een twee Rest"),
        ({"notes": True}, "Brief Een twee Noot Rest"),
        ({"part": ["original"]}, "Een twee"),
        ({"part": "Translation"}, "One two three"),
        ({"part": ["translation, original"]}, "Een twee One two three"),
        ({"part": ["letter"]}, "Brief Een twee"),
        ({"part": ["page"]}, "Een twee"),
        ({"part": ["textualNotes"]}, "Noot"),
        ({"part": ["other"]}, "Rest"),
        ({"part": ["all"]}, "Brief Een twee One two three Rest"),
    ],
)
def test_only_the_chosen_parts_are_read(options, text):
    assert words(LETTER, **options) == [text]


def test_the_parts_are_listed_with_their_size_and_language():
    parts = read({"a.xml": tei(LETTER)}).parts
    assert {p.name: (p.words, p.words_read, dict(p.languages), p.inside) for p in parts} == {
        "other": (1, 1, {}, None),
        "letter": (3, 3, {"nl": 2}, None),
        "original": (2, 2, {"nl": 2}, "letter"),
        "page": (5, 2, {"nl": 2, "en": 3}, "original"),
        "translation": (3, 0, {"en": 3}, None),
        "textualNotes": (1, 0, {}, None),
    }


def test_the_language_is_that_of_the_part():
    usage = '<profileDesc><langUsage><language ident="nl"/></langUsage></profileDesc>'
    assert documents(LETTER, usage, part="translation")[0].language == "en"
    unstated = LETTER.replace(' xml:lang="en"', "")
    assert documents(unstated, usage, part="translation")[0].language is None


def test_a_file_that_is_only_a_translation_is_read():
    body = '<head>Titel</head><div type="translation"><p>One</p></div><div type="notes">N</div>'
    assert words(body) == ["Titel One"]


def test_untyped_divisions_go_by_their_language():
    body = '<div xml:lang="la"><p>Vale</p></div><div xml:lang="en"><p>Bye</p></div>'
    assert (words(body), words(body, part="en")) == (["Vale Bye"], ["Bye"])


def test_front_and_back_matter_can_be_chosen():
    back = '</body><back><p>Register</p><div type="translation"><p>One</p></div></back>'
    book = {"a.xml": tei("<p>Een</p>").replace("</body>", back)}
    texts = [read(book, part=part).documents[0].text for part in (None, "back", "translation")]
    assert texts == ["Een", "Register", "One"]


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        (div("A") + div("B"), ["A x", "B x"]),
        ("<head>T</head>" + div("A") + div("B"), ["T A x", "B x"]),
        ("<p>Voorwoord</p>" + div("A") + div("B"), ["Voorwoord", "A x", "B x"]),
        (div("T", "<p>v</p>" * 3 + div("A") + div("B")), ["T v v v", "A x", "B x"]),
        (
            div("I", div("A") + div("B")) + div("II", div("C") + div("D")),
            ["I A x", "B x", "II C x", "D x"],
        ),
        (div("A", "<p>v</p>" + div("P.S.")) + div("B"), ["A v P.S. x", "B x"]),
        (div("A", type_="poem") + '<div type="poem"><p>y</p></div>', ["A x", "y"]),
        ('<div type="letter"><p>x</p></div><div type="letter"><p>y</p></div>', ["x", "y"]),
        ("<head>A</head><head>a</head><p>x</p><head>B</head><p>y</p>", ["A a x", "B y"]),
        (f"<p>v</p><floatingText><body>{div('A')}{div('B')}</body></floatingText>", ["v A x B x"]),
        (div("A") + div("B", type_="translation"), ["A x"]),
    ],
)
def test_a_volume_is_cut_at_its_headings(body, texts):
    assert words(body, split=True) == texts
    whole = read({"a.xml": tei(body)})
    assert (len(whole.documents), whole.sections) == (1, len(texts) if texts[1:] else 0)


def test_a_section_has_the_volumes_metadata_and_its_own():
    body = (
        "<div><head>Aan Piet<note>1</note></head><opener><dateline><placeName>Urk</placeName> "
        '<date when="1651">1651</date></dateline></opener><p>Dag</p></div>'
        '<div xml:lang="fr"><head>A Marie</head><p>Salut <persName>Marie</persName></p></div>'
        '<div decls="#c"><head>Aan Kees</head><p>Dag</p>'
        '<dateline><date when="1654"/></dateline></div>'
    )
    letters = "".join(
        f'<correspDesc xml:id="{id_}"><correspAction type="received"><name>{name}</name>'
        "</correspAction></correspDesc>"
        for id_, name in (("b", "Bas"), ("c", "Kees"))
    )
    reading = read(
        {"a.xml": tei(body, f"{HEADER}<profileDesc>{letters}</profileDesc>")}, split=True
    )
    volume = {"volume": "Brieven", "author": "Jan"}
    assert [(d.id, d.language, d.metadata) for d in reading.documents] == [
        ("a-001", None, {**volume, "title": "Aan Piet", "date": "1651", "place": "Urk"}),
        ("a-002", "fr", {**volume, "title": "A Marie", "date": "1900"}),
        ("a-003", None, {**volume, "title": "Aan Kees", "date": "1654", "recipient": "Kees"}),
    ]
    assert names(reading) == [("Urk", "placeName"), ("Marie", "persName")]
