"""Dates, correspondents, titles and languages, from wherever editions keep them."""

import re
from collections import Counter
from zipfile import ZipFile

import pytest

from tests.corpus.formats.reading import read
from tests.corpus.formats.samples import tei

FILE_DATES = (
    '<editionStmt><edition><date when="2019"/></edition></editionStmt>'
    "<publicationStmt><date>2005-04-27</date></publicationStmt>"
)
IMPRINT = (
    "<biblStruct><monogr><imprint><pubPlace>Gouda :</pubPlace>{}</imprint></monogr></biblStruct>"
)
PRINTED = IMPRINT.format("<date>1868.</date>")
DATELINE = '<dateline><placeName>Urk</placeName>, <date when="1651-05-03">3 mei</date></dateline>'


def document(source="", profile="", body="<p>Dag.</p>", titles="<title>Brief</title>"):
    header = (
        f"<fileDesc><titleStmt>{titles}</titleStmt>{FILE_DATES}<sourceDesc>{source}</sourceDesc>"
        f"</fileDesc><profileDesc>{profile}</profileDesc>"
        '<revisionDesc><change when="2006-01-01"><date>2007</date></change></revisionDesc>'
    )
    return read({"a.xml": tei(body, header)}).documents[0]


def sent(content, received=""):
    return (
        f'<correspDesc><correspAction type="received">{received}</correspAction>'
        f'<correspAction type="sent">{content}</correspAction></correspDesc>'
    )


@pytest.mark.parametrize(
    ("date", "written"),
    [
        ('<date when="1851-03-04">Tuesday</date>', "1851-03-04"),
        ('<date when="-0044"/>', "-0044"),
        ('<date when-iso="1301/1400"/>', "1301/1400"),
        ('<date notBefore="1791-03-01" notAfter="1791-05-31"/>', "1791-03-01/1791-05-31"),
        ('<date from-iso="1791" to-iso="1792"/>', "1791/1792"),
        ('<date from="1791" notAfter="1791"/>', "1791"),
        ('<date notAfter="1791"/>', "../1791"),
        ('<date from="1791"/>', "1791/.."),
        (
            '<date notBefore-custom="0101" notAfter-custom="0200" datingMethod="#julian"/>',
            "0101/0200",
        ),
        ('<date when-custom="1251-03-04" datingMethod="#hijri"/>', "1251 AH"),
        ('<date when-custom="5590" datingMethod="#hebrew">5590 AM</date>', "5590 AM"),
        ('<date value="1702-05"/>', "1702-05"),
        ('<date when="--03-04">4 March [1851]</date>', "4 March [1851]"),
        ("<date>c. 1700<note>Not 1800.</note></date>", "c. 1700"),
        ("<date>undated</date>", "undated"),
        ("<date/>", None),
    ],
)
def test_a_date_is_kept_as_exactly_as_it_is_given(date, written):
    assert document(profile=sent(date)).metadata.get("date") == written


@pytest.mark.parametrize(
    ("places", "date"),
    [
        (
            {"profile": sent('<date when="1650"/>', '<date when="1651"/>'), "source": PRINTED},
            "1650",
        ),
        (
            {"profile": sent("<date>s.d.</date>"), "source": "<bibl><date>1650</date></bibl>"},
            "1650",
        ),
        ({"profile": "<creation><date>1650</date></creation>", "source": PRINTED}, "1650"),
        ({"profile": "<creation>Spring 1650</creation>"}, "Spring 1650"),
        ({"source": PRINTED}, "1868"),
        ({"source": PRINTED, "body": DATELINE}, "1651-05-03"),
        ({"source": PRINTED, "body": f"<div><head>I</head>{DATELINE}</div>" * 2}, "1868"),
        (
            {"source": PRINTED, "body": f"<floatingText><body>{DATELINE}</body></floatingText>"},
            "1868",
        ),
        ({"body": "<dateline>Urk, 3 May 1651.</dateline>"}, "Urk, 3 May 1651"),
        ({"body": '<p>Dag.</p><closer><date when="1651"/></closer>'}, "1651"),
        ({"body": '<p>It was in <date when="1651">that year</date>.</p>'}, None),
        (
            {
                "source": "<msDesc><physDesc><binding><p><origDate>1900</origDate></p></binding>"
                "</physDesc><history><acquisition><date>1950</date></acquisition>"
                '<origin><date when="1650"/></origin></history></msDesc>'
            },
            "1650",
        ),
        ({"source": "<bibl><author>A <date>1600</date></author><date>1650</date></bibl>"}, "1650"),
        ({"source": f'{PRINTED}<bibl type="firstEdition"><date>1850</date></bibl>'}, "1850"),
        (
            {
                "source": '<bibl type="digitalSource"><date>1999</date>'
                '<bibl type="originalSource"><date>1650</date></bibl></bibl>'
            },
            "1650",
        ),
        (
            {
                "source": "<biblFull><publicationStmt><date>1989</date></publicationStmt>"
                f"<sourceDesc>{PRINTED}</sourceDesc></biblFull>"
            },
            "1868",
        ),
        ({"source": '<recording><date when="2005-03-01"/></recording>'}, "2005-03-01"),
        ({"source": "<bibl>A novel, <date>1995</date></bibl>"}, "1995"),
        ({"source": '<bibl><ptr target="https://example.org"/><date>1998</date></bibl>'}, None),
        ({"source": '<bibl><date type="accessed">1988</date></bibl>'}, None),
        ({"profile": '<creation><date when="2005-01-02"/></creation>'}, None),
        ({"source": PRINTED, "body": "<head>Of <date>1066</date></head><p>Dag.</p>"}, "1868"),
        ({}, None),
    ],
)
def test_the_date_is_the_sources_and_never_the_files(places, date):
    assert document(**places).metadata.get("date") == date


def test_a_title_page_dates_a_book():
    front = "<front><titlePage><docDate>MDCXXV.</docDate></titlePage></front><body>"
    book = tei("<p>Dag.</p>").replace("<body>", front)
    assert read({"a.xml": book}).documents[0].metadata == {"date": "MDCXXV."}


def test_correspondents_come_from_the_actions():
    senders = (
        "<persName><forename>Jan</forename><surname>Smit</surname></persName><name>Anna</name>"
        "<orgName>Raad</orgName><settlement>Urk</settlement>"
    )
    received = "<orgName>VOC</orgName><placeName>Delft</placeName>"
    assert document(profile=sent(senders, received)).metadata == {
        "title": "Brief",
        "sender": "Jan Smit; Anna",
        "recipient": "VOC",
        "place": "Urk",
    }


@pytest.mark.parametrize(
    "source",
    [
        '<bibl xml:id="recipient"><persName>Piet</persName></bibl><bibl xml:id="where">Urk</bibl>',
        '<bibl><persName role="addressee">Piet</persName><origPlace>Urk</origPlace></bibl>',
        '<bibl><name type="recipient">Piet</name><name type="writingPlace">Urk</name></bibl>',
    ],
)
def test_correspondents_come_from_roles_in_the_sources_description(source):
    fields = document(source, titles="<author>Jan</author>").metadata
    assert fields == {"author": "Jan", "sender": "Jan", "recipient": "Piet", "place": "Urk"}


def test_the_place_goes_with_the_date():
    assert document(PRINTED).metadata["place"] == "Gouda"
    assert document(PRINTED, body=DATELINE).metadata["place"] == "Urk"


@pytest.mark.parametrize(
    "titles",
    [
        '<title level="s">Brieven</title><title level="a">Aan Jan</title>',
        '<title type="sub">Een uitgave</title><title type="main">Aan Jan<note>1</note></title>',
        "<title/>",
    ],
)
def test_the_title_is_the_pieces_own(titles):
    assert (
        document("<bibl><title>Aan Jan</title></bibl>", titles=titles).metadata["title"]
        == "Aan Jan"
    )


@pytest.mark.parametrize(
    ("usage", "body", "language"),
    [
        ('<language ident="ger"/>', "<p>Guten Tag.</p>", "ger"),
        ('<language ident="en"/>', '<div xml:lang="de-DE"><p>Guten Tag.</p></div>', "de-DE"),
        ('<language id="en"/>', '<p>Good day, <foreign lang="la">vale</foreign>.</p>', "en"),
        ("", '<p xml:lang="fr">Oui.</p><p xml:lang="nl">Een langere zin.</p>', "nl"),
        ('<language ident="la" usage="5"/><language ident="nl" usage="95"/>', "<p>Ja.</p>", "nl"),
        ('<language ident="en"/><language ident="la"/>', "<p>Vale.</p>", None),
        ('<language ident="und"/>', "<p>Dag.</p>", None),
    ],
)
def test_the_language_is_that_of_most_of_the_text(usage, body, language):
    assert document(profile=f"<langUsage>{usage}</langUsage>", body=body).language == language


def test_the_headers_own_language_is_not_the_texts():
    letter = tei("<p>Dag.</p>").replace("<teiHeader>", '<teiHeader xml:lang="en">')
    assert read({"a.xml": letter}).documents[0].language is None


@pytest.mark.parametrize(
    ("edition", "decades"),
    [
        ("livingstone", {183: 5, 184: 87, 185: 307, 186: 298, 187: 15}),
        ("humboldt", {179: 14, 180: 6, 181: 4, 182: 50, 183: 156, 184: 165, 185: 153}),
    ],
)
def test_the_years_of_whole_editions_agree_with_their_titles(data, edition, decades):
    years, agreeing = [], []
    with ZipFile(data / f"editions/{edition}-letters.zip") as letters:
        for content in map(letters.read, (n for n in letters.namelist() if n.endswith(".xml"))):
            date = read({"a.xml": content}).documents[0].metadata.get("date", "")
            if year := re.search(r"\d{4}", date):
                years.append(int(year[0]))
                titles = re.findall(r"<title[ >].*?</title>", content.decode(), re.DOTALL)[:2]
                in_titles = re.findall(r"\b1[78]\d\d\b", " ".join(titles))
                agreeing += [year[0] in in_titles] if in_titles else []
    assert Counter(year // 10 for year in years) == decades
    assert sum(agreeing) >= 0.98 * len(agreeing) >= 0.95 * len(years)


@pytest.mark.parametrize(
    ("name", "date", "words"),
    [("A00002.xml", "1625", "Meditation"), ("phi1351.phi002.perseus-eng1.xml", "1868", "Rhæti")],
)
def test_printed_books(data, name, date, words):
    [book] = read({name: (data / "ordinary" / name).read_bytes()}).documents
    assert book.metadata["date"] == date
    assert words.lower() in book.text.lower()
