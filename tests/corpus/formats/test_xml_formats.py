"""TEI, PAGE and ALTO, and the parser under them."""

import pytest

from tagwise.corpus.labels import LabelMap
from tagwise.errors import TagwiseError
from tests.corpus.formats.reading import links, names, read
from tests.corpus.formats.samples import HAGUE, alto, page, tei


def edition(body, **options):
    return read({"letter.xml": tei(body)}, **options)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("de <choice>\n <abbr>Hr</abbr>\n <expan>Heer</expan>\n</choice>, hij", "de Heer, hij"),
        ("<choice><sic>Dleft</sic><corr>Delft</corr></choice>", "Delft"),
        ("<choice><orig>Delff</orig><reg>Delft</reg></choice>", "Delft"),
        ("De<subst>\n <del>r</del>\n <add>l</add>\n</subst>ft", "Delft"),
        ("te <del>Gouda</del> Delft", "te Delft"),
        ("te <restore><del>Delft</del></restore>", "te Delft"),
        ("te<lb/>Delft", "te Delft"),
        ('Schie-\n  <lb break="no"/> dam', "Schiedam"),
        ('Beer-<lb break="no"/>Hofmann', "Beer-Hofmann"),
        ('Schie<pb break="no"/><fw>12</fw>dam', "Schiedam"),
        ("<app><rdg>Gouda</rdg> <lem>Delft</lem></app>", "Delft"),
        ("te <!-- sic -->Delft<space/>en <gap><desc>blot</desc></gap>", "te Delft en […]"),
        ("een</p><lg><l>twee</l><l>drie</l></lg><p>vier", "een\n\ntwee\ndrie\n\nvier"),
        ("caf&eacute; &amp; bar", "café & bar"),
        ("&Lstrok;&oacute;d&zacute;", "Łódź"),
        ("<salute>Dag Jan</salute><salute>Urk groet</salute>", "Dag Jan\nUrk groet"),
        ("<castList><castItem>Gouda</castItem><castItem>Urk</castItem></castList>", "Gouda\nUrk"),
        ("<role>Jan</role><roleDesc>een boer</roleDesc>", "Jan een boer"),
        ("<persName><forename>J.</forename><surname>Smit</surname>s</persName>", "J. Smits"),
        ("<nameLink>d'</nameLink><surname>Urfé</surname>", "d'Urfé"),
        ("<surname>李</surname><forename>白</forename>", "李白"),
        ("<placeName>Urk</placeName><date>3 mei</date>", "Urk 3 mei"),
        ("<stage>Af</stage>Dag <stage>Op</stage>.", "Af Dag Op."),
        ("Breda<pb/>Leiden<pb/>, Amster<pb/>dam", "Breda Leiden, Amsterdam"),
        ('naar<pb/>het Am<lb break="no"/>stel', "naar het Amstel"),
        ('BRE<g ref="char:EOLhyphen"/>\n<pb/>DA', "BREDA"),
    ],
)
def test_the_reading_text_of_tei(body, text):
    assert edition(f"<p>{body}</p>").documents[0].text == text


def test_a_word_broken_over_lines_is_one_name():
    reading = edition('<p>te <placeName>Am<lb break="no"/>sterdam</placeName></p>')
    assert [(name, LabelMap()[label]) for name, label in names(reading)] == [("Amsterdam", "LOC")]


def test_tei_names_nest_and_keep_their_links():
    reading = edition(
        f'<p><orgName key="k1">\n Raad van <placeName ref="#p1 {HAGUE}">Den Haag</placeName> '
        '</orgName>, <rs type="person" ref="#me">ik</rs>, <settlement>Delft</settlement></p>'
    )
    assert names(reading) == [
        ("Raad van Den Haag", "orgName"),
        ("Den Haag", "placeName"),
        ("ik", "person"),
        ("Delft", "settlement"),
    ]
    assert links(reading) == ["k1", HAGUE, "#me", None]


def test_editorial_notes_are_optional_and_cut_no_name():
    body = "<p><persName>Jan<note>Zie <persName>Piet</persName>.</note> Kops</persName> kwam.</p>"
    assert names(edition(body)) == [("Jan Kops", "persName")]
    assert "Left out 1 name in editorial notes." in edition(body).notes
    with_notes = edition(body, notes=True)
    assert with_notes.documents[0].text == "Jan Kops kwam.\n\nZie Piet."
    assert [name for name, _ in names(with_notes)] == ["Jan Kops", "Piet"]


def test_the_tei_header_gives_metadata_and_no_names():
    header = (
        "<fileDesc><titleStmt><title>Aan <persName>Jan</persName></title></titleStmt></fileDesc>"
    )
    reading = read({"a.xml": tei("<p>Dag.</p>", header)})
    assert reading.documents[0].metadata == {"title": "Aan Jan"}
    assert reading.layers == []
    assert reading.notes == ["Left out 1 name outside the body, as in the header."]


def test_a_tei_corpus_has_a_document_for_each_text():
    reading = read({"all.xml": f"<teiCorpus>{tei('<p>a</p>')}{tei('<p>b</p>')}</teiCorpus>"})
    assert [(d.id, d.text) for d in reading.documents] == [("all-1", "a"), ("all-2", "b")]


def test_invalid_xml_gets_its_line():
    with pytest.raises(TagwiseError, match="Line 3 is not valid XML"):
        edition("<p>\n<persName>Jan</p>")


def test_an_entity_of_the_file_itself_is_read():
    content = f'<!DOCTYPE TEI [<!ENTITY d "Delft">]>{tei("<p>te &d;</p>")}'
    assert read({"a.xml": content}).documents[0].text == "te Delft"


def test_tei_p4_is_read_without_its_dtd():
    content = """<!DOCTYPE TEI.2 PUBLIC "-//TEI P4//DTD//EN" "tei2.dtd" [ <!-- it's ] -->
<!ENTITY % ISOlat1 SYSTEM "iso-lat1.ent"> %ISOlat1; <!ENTITY all "tout">]>
<TEI.2><teiHeader>&responsibility;</teiHeader>
<text lang="fr"><body><p>Orl&eacute;ans &all; %kept;</p></body></text></TEI.2>"""
    [document] = read({"a.xml": content}).documents
    assert (document.text, document.language) == ("Orléans tout %kept;", "fr")


@pytest.mark.parametrize(
    ("outside", "doctype"),
    [
        ("Delft", '[<!ENTITY d SYSTEM "{}">]'),
        ('<!ENTITY d "Delft">', 'SYSTEM "{}"'),
        ('<!ENTITY d "Delft">', '[<!ENTITY % more SYSTEM "{}"> %more;]'),
    ],
)
def test_an_entity_in_another_file_is_not_read(tmp_path, outside, doctype):
    (tmp_path / "other").write_text(outside)
    content = f"<!DOCTYPE TEI {doctype.format((tmp_path / 'other').as_uri())}>{tei('<p>&d;</p>')}"
    with pytest.raises(TagwiseError, match="never fetched"):
        read({"a.xml": content})


def test_entities_and_nesting_are_bounded():
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(TagwiseError, match="not valid XML"):
        read({"a.xml": f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{growing}]>{tei("<p>&e9;</p>")}'})
    with pytest.raises(TagwiseError, match="more than 256 deep"):
        edition("<hi>" * 300 + "a" + "</hi>" * 300)
    assert edition("<hi>" * 250 + "a" + "</hi>" * 250).documents[0].text == "a"


def test_page_tags_continue_over_lines():
    lines = [
        ("𝔄 te Amster¬", "place {offset:6; length:7; continued:true; wikiData:Q727;}"),
        (
            "dam en Den",
            "place {offset:0; length:3; continued:true;} "
            "place {offset:7; length:3; continued:true;}",
        ),
        ("Haag 2e", "place {offset:0; length:4; continued:true;} textStyle {offset:6; length:1;}"),
    ]
    reading = read({"Diary/page/0001.xml": page(lines)})
    assert names(reading) == [("Amsterdam", "place"), ("Den\nHaag", "place")]
    assert links(reading) == ["Q727", None]
    assert reading.documents[0].id == "Diary/0001"
    assert "Left out 1 tag of the kind textStyle, which marks no name." in reading.notes


def test_page_regions_follow_the_reading_order():
    order = (
        '<ReadingOrder><OrderedGroup><RegionRefIndexed index="10" regionRef="r0"/>'
        '<RegionRefIndexed index="2" regionRef="r1"/></OrderedGroup></ReadingOrder>'
    )
    reading = read({"a.xml": page([("last", "")], [("first", "")], order=order)})
    assert reading.documents[0].text == "first\n\nlast"
    assert reading.layers == []


@pytest.mark.parametrize(
    ("first", "second"),
    [("", ""), ('SUBS_TYPE="HypPart1" SUBS_CONTENT="Gravenhage"', 'SUBS_TYPE="HypPart2"')],
)
def test_alto_joins_hyphenated_words(first, second):
    content = alto(
        f'<String CONTENT="te"/><String CONTENT="Graven" TAGREFS="b" {first}/><HYP CONTENT="-"/>',
        f'<String CONTENT="hage" TAGREFS="b" {second}/><String CONTENT="nu"/>',
    )
    reading = read({"a.xml": content})
    assert reading.documents[0].text.split() == ["te", "Gravenhage", "nu"]
    assert (names(reading), links(reading)) == ([("Gravenhage", "LOC")], [HAGUE])
    assert "Left out 1 NamedEntityTag to which no word refers." in reading.notes


def test_an_edition_with_a_dtd_and_a_repeated_id_is_read():
    body = '<p xml:id="a">een</p><p xml:id="a">twee</p>'
    reading = read({"a.xml": f'<!DOCTYPE TEI SYSTEM "absent.dtd">{tei(body)}'})
    assert reading.documents[0].text == "een\n\ntwee"
