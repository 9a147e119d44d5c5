"""Names written back into the user's own TEI."""

import re
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lxml import etree

from tagwise.corpus.formats.tei.edition import FIT_IN_NAMES, HOLD_NAMES, HOLD_NO_NAMES, Edition
from tagwise.corpus.formats.tei.habits import Habits
from tagwise.corpus.formats.tei.inline_names import NAMES
from tagwise.corpus.labels import LabelMap
from tagwise.corpus.model import Mention
from tests.corpus.formats.reading import read
from tests.corpus.formats.samples import tei

HEADER = (
    "<fileDesc><titleStmt>\n <title>Brief</title>\n</titleStmt><publicationStmt><p/>"
    "</publicationStmt><sourceDesc><p/></sourceDesc></fileDesc>"
)
LETTER = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE TEI [ <!-- it's a ] --> <!ENTITY d "Del&#102;t"> <!ENTITY s "<hi>uw</hi> dienaar"> ]>
<?xml-model href='a>b.rng'?>""" + tei(
    """<div n='a>b'  ><opener><dateline>&d;, <date>3 mei</date></dateline>
<salute>Waarde <hi rend="u">heer Jan</hi> Kops,</salute></opener><!-- <p>niet</p> -->
<p>Te Schie-<lb break="no"/>
  dam zag ik <choice> <abbr>Mr</abbr> <expan>Meester de</expan> </choice> Wit<note>Zie
<hi>ook</hi> Piet.</note> en <del>Gouda</del> 𝔄nna &amp; Zo<?pi ?>ë van <placeName>Den
 Haag</placeName><pb n="2"/><fw>2</fw> bij <gap/> de <hi>VOC-</hi><lb break="no"/>Kamer,
De<subst><del>r</del> <add>l</add></subst>ft <app><lem>b c</lem><rdg>a</rdg></app>
<![CDATA[x < y]]> <settlement>Urk</settlement> <ex>en</ex>z. <name>Bos</name></p>
<lg><l>een <q>twee</q></l><l>drie</l></lg><ab xml:space="preserve"> a <hi> b </hi> c</ab>
<p><s><w join="right">Jean</w> <pc join="right">-</pc> <w>Luc</w> <w>ging</w></s></p>
<closer>&s;</closer></div>""",
    HEADER,
)
OWN = {
    "plain": LETTER.encode(),
    "windows": b"\xef\xbb\xbf" + LETTER.replace("\n", "\r\n").encode(),
    "utf-16": LETTER.replace("UTF-8", "UTF-16").encode("utf-16"),
    "latin-1": LETTER.replace("UTF-8", "ISO-8859-1").encode("latin-1", "xmlcharrefreplace"),
    "prefixed": re.sub(r"<(/?)(?=[a-zT])", r"<\1t:", LETTER.replace("<hi>uw</hi>", "uw"))
    .replace("xmlns=", "xmlns:t=")
    .encode(),
}
_TAG = re.compile(r"<(/?)(?:t:)?(persName|placeName|orgName|rs|name)\b([^>]*?)(/?)>")


def written(data, names, **options):
    text = read({"a.xml": data}, **options).documents[0].text
    edition = Edition(data, options, Habits(LabelMap()))
    done = edition.add(0, text, names(text))
    return edition.written("Names by", "a <layer> ∞"), done


def marked(body, *names, header=""):
    """The body after these (name, label, link) are written in, and what became of them."""

    def mentions(text):
        return [
            Mention(text.index(name), text.index(name) + len(name), label, link=(*link, None)[0])
            for name, label, *link in names
        ]

    data, done = written(tei(body, header).encode(), mentions)
    return re.search("<body>(.*)</body>", data.decode(), re.DOTALL)[1], done


def without_additions(data):
    encoding = "utf-16" if data.startswith(b"\xff\xfe") else "latin-1"
    text = re.sub(r'<(t:)?respStmt xml:id="tagwise">.*?respStmt>', "", data.decode(encoding))
    added = []

    def kept(tag):
        if not (tag[1] or tag[4]):
            added.append('resp="#tagwise"' in tag[3])
        return "" if not tag[4] and (added.pop() if tag[1] else added[-1]) else tag[0]

    return _TAG.sub(kept, text).encode(encoding)


def found(data, **options):
    reading, kinds = read({"a.xml": data}, **options), LabelMap()
    mentions = [m for own in reading.layers for a in own.annotations.values() for m in a.mentions]
    return reading.documents[0].text, sorted((*m[:2], kinds[m.label]) for m in mentions)


@pytest.fixture(scope="module")
def schema(data):
    return etree.parse(data / "tei/tei_all.rng")


@pytest.fixture(scope="module")
def errors(schema):
    """It takes seconds to compile."""
    compiled = etree.RelaxNG(schema)

    def of(data):
        """An error in the header hides those in the text, so that is checked on its own too."""
        root, frame = etree.fromstring(data), etree.fromstring(tei("", HEADER))
        compiled.validate(root)
        messages = {error.message for error in compiled.error_log}
        frame.replace(frame[-1], root.find("{*}text"))
        compiled.validate(frame)
        return messages | {error.message for error in compiled.error_log}

    return of


def check_random_names(original, seed, errors=None):
    random = Random(seed)
    notes, names = random.random() < 0.5, []

    def random_names(text):
        printed = [match.start() for match in re.finditer(r"\S", text)]
        for _ in range(20 + len(text) // 40):
            first, size = random.randrange(len(printed)), random.randrange(random.choice([12, 90]))
            label = random.choice(["PER", "LOC", "ORG", "work of <art>"])
            link = random.choice([None, "Q64", "#p1", "p 1", "http://a.org/é%zz#b#c"])
            end = printed[min(first + size, len(printed) - 1)] + 1
            names.append(Mention(printed[first], end, label, link=link))
        return names

    data, done = written(original, random_names, notes=notes)
    assert without_additions(data) == original
    assert done.added.total() > len(names) / 4
    assert done.added.total() + done.present + len(done.refused) == len(names)
    text, before = found(original, notes=notes)
    for name, _ in done.refused:
        names.remove(name)
    assert found(data, notes=notes) == (
        text,
        sorted([*before, *{m[:3] for m in names} - {*before}]),
    )
    if errors:
        assert errors(data) <= errors(original)


@pytest.mark.parametrize("form", OWN)
@settings(max_examples=15, phases=[Phase.generate])
@given(seed=st.integers())
def test_random_names_come_back_from_our_own_letter(form, seed):
    check_random_names(OWN[form], seed)


@settings(max_examples=15, phases=[Phase.generate])
@given(seed=st.integers())
def test_random_names_come_back_from_public_editions_and_are_valid(data, errors, seed):
    for file in sorted((data / "tei").glob("*/*.xml")):
        check_random_names(file.read_bytes(), seed, errors)
    valid = LETTER.replace("<hi>uw</hi>", "uw").encode()
    assert not errors(valid)
    check_random_names(valid, seed, errors)


def test_the_content_models_are_those_of_the_schema(schema):
    defined = {}
    for define in schema.iter("{*}define"):
        defined.setdefault(define.get("name"), []).append(define)

    def children(pattern, seen):
        for child in pattern.iterchildren("{*}*"):
            kind, name = etree.QName(child).localname, child.get("name")
            if kind in ("element", "text"):
                yield name or kind
            elif kind == "ref" and name not in seen:
                seen.add(name)
                yield from (own for define in defined[name] for own in children(define, seen))
            elif kind != "attribute":
                yield from children(child, seen)

    content = {e.get("name"): set(children(e, set())) for e in schema.iter("{*}element")}
    for name in NAMES:
        assert content[name] >= FIT_IN_NAMES
        assert all(name in content[holder] for holder in HOLD_NAMES)
    assert not any("persName" in content[name] for name in HOLD_NO_NAMES)


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ('te {Am-<lb break="no"/>sterdam}.', "Amsterdam"),
        ("{Jan <pb/><fw>2</fw>Kops}<lb/>kwam", "Jan Kops"),
        ("{<choice><abbr>Mr</abbr><expan>Meester</expan></choice> Kops}", "Meester Kops"),
        ("<choice><abbr>JK</abbr><expan>de heer {Kops}</expan></choice>", "Kops"),
        ("<del>a</del> {Jan <del>Kok</del> <hi>Kops</hi>}<note>b</note>", "Jan Kops"),
        ("<hi>{Kops}</hi>", "Kops"),
        ("<s>{<w>Jan</w> <w>Kops</w>} <w>kwam</w></s>", "Jan Kops"),
        ("{Zo&euml; &amp; Zn}", "Zoë & Zn"),
    ],
)
def test_a_name_is_wrapped_whole_where_xml_allows(body, name):
    result, _ = marked(f"<p>{body.replace('{', '').replace('}', '')}</p>", (name, "PERSON"))
    tagged = body.replace("{", '<persName resp="#tagwise">').replace("}", "</persName>")
    assert result == f"<p>{tagged}</p>"


def test_else_it_is_written_in_linked_parts():
    result, _ = marked("<p><hi>heer Jan</hi> Kops</p>", ("Jan Kops", "PER"))
    assert result == (
        '<p><hi>heer <persName resp="#tagwise" xml:id="tagwise-1.1" next="#tagwise-1.2">Jan'
        '</persName></hi> <persName resp="#tagwise" xml:id="tagwise-1.2" prev="#tagwise-1.1">Kops'
        "</persName></p>"
    )


def test_names_that_were_there_are_not_doubled():
    body = '<p><persName>Jan Kops</persName>, <rs type="x">Urk</rs>, <date>3 mei</date></p>'
    names = [("Jan Kops", "PER", "Q1"), ("Kops", "PER"), ("Urk", "LOC"), ("mei", "DATE")]
    result, done = marked(body, *names)
    assert (result, done.present, len(done.unlinked)) == (body, 1, 1)
    assert [reason for _, reason in done.refused] == [
        "the file already marks “Jan Kops” there, as persName",
        "the file already marks “Urk” there, as x",
        "the file already marks “3 mei” there, as date",
    ]


def test_new_names_follow_the_editions_habit_and_carry_their_links():
    body = '<p><rs type="Person">Jan</rs>, Piet, VOC, Urk, Bos</p>'
    names = [("Piet", "PER", "Q5"), ("VOC", "ORG", "v 1"), ("Urk", "GPE", "NIL"), ("Bos", "a b")]
    assert re.findall(r'<rs ([^>]*) resp="#tagwise">', marked(body, *names)[0]) == [
        'type="Person" ref="https://www.wikidata.org/wiki/Q5"',
        'type="org" key="v 1"',
        'type="place"',
        'type="a_b" n="a b"',
    ]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("<w>Urkers</w>", "TEI allows no name inside <w>"),
        ("<![CDATA[te Urk]]>", "it starts or ends inside an entity or a CDATA section"),
    ],
)
def test_a_name_that_cannot_be_written_has_a_reason(body, reason):
    result, done = marked(f"<p>{body}</p>", ("Urk", "LOC"))
    assert (result, done.refused[0][1]) == (f"<p>{body}</p>", reason)


def test_a_second_round_gets_an_id_of_its_own():
    once, _ = written(tei("<p>Jan en Piet</p>", HEADER).encode(), lambda _: [Mention(0, 3, "PER")])
    twice, _ = written(once, lambda _: [Mention(0, 3, "PER"), Mention(7, 11, "PER")])
    assert re.findall(rb'(?:xml:id|resp)="(.*?)"', twice) == [
        b"tagwise",
        b"tagwise2",
        b"#tagwise",
        b"#tagwise2",
    ]
