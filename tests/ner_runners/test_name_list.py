import re
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ner_runners.name_list import ListMatcher
from tagwise.corpus.name_list import KnownName, NameList


def nfd(text):
    return unicodedata.normalize("NFD", text)


def found(text, *names, slips=False):
    known = [KnownName(name, "X") if isinstance(name, str) else name for name in names]
    return [text[m.start : m.end] for m in ListMatcher(known, slips=slips).find(text)]


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("Jan de Witt en Jan", ["Jan", "Jan de Witt", "Witt"], ["Jan de Witt", "Jan"]),
        ("Den Haag Centraal Noord", ["Den Haag", "Haag Centraal Noord"], ["Haag Centraal Noord"]),
        ("Delfts Delft, Oudelft", ["Delft"], ["Delft"]),
        ("Jan de Wittstraat", ["Jan", "Jan de Witt"], ["Jan"]),
        ("Anna's boek", ["Anna"], ["Anna"]),
        ("te ’s-Gravenhage", ["'s Gravenhage"], ["’s-Gravenhage"]),
        ("d\u02bcAnvers, OBrien", ["d'Anvers", "O’Brien"], ["d\u02bcAnvers", "OBrien"]),
        ("Am-\r\nsterdam, Am¬ sterdam", ["Amsterdam"], ["Am-\r\nsterdam", "Am¬ sterdam"]),
        ("Am\u00adsterdam", ["Amsterdam"], ["Am\u00adsterdam"]),
        ("Stratford-\nupon-Avon", ["Stratford-upon-Avon"], ["Stratford-\nupon-Avon"]),
        ("Jan\n de  Witt. Jan\n\nde Witt", ["Jan de Witt"], ["Jan\n de  Witt"]),
        ("met Jan. Kops zei, Jan, Kops", ["Jan Kops"], []),
        ("St Kitts en J. Smit & Co.", ["St. Kitts", "J Smit & Co."], ["St Kitts", "J. Smit & Co."]),
        ("HOORN, hoorn. De hoop, de Hoop", ["Hoorn", "De Hoop"], ["HOORN", "de Hoop"]),
        ("𝔄 \ufeffZoe\u0308 \ud800 Zoe", ["Zoë"], ["Zoe\u0308"]),
        ("他在北京住", ["北京"], ["北京"]),
        ("", ["Delft"], []),
    ],
)
def test_the_longest_whole_names_are_found(text, names, expected):
    assert found(text, *names) == expected


@pytest.mark.parametrize(
    ("marked", "names"),
    [
        ("[이순신]은 [부산]에서는 [서울]로 [평양]으로 [경주]까지", "이순신;부산;서울;평양;경주"),
        ("[김구]씨의 김구은 부산물 서울으로 이가 [Seoul]에", "김구;부산;서울;이;Seoul"),
        (nfd("[부산]을 [경주]"), "부산;경주"),
        ("ומ[חיפה] לְ[חֶבְרוֹן] ב[גליל] ב־[יפו] שב[תל־אביב]", "חֵיפָה;חברון;הגליל;יפו;תל אביב"),
        ("בגד [גד] גליל תחיפה חיפהו כשרה", "גד;הגליל;חיפה;שרה"),
        ("و[حلب] بِ[الْبَصْرَةِ] ول[لبصرة]", "حلب;البصرة"),
        ("[الاسكندرية] [حـلب] محلب لبصرة كريم على", "الإسكندرية;حلب;البصرة;ريم;علي"),
        ("[EDİRNE] [AYDIN] [İznik]'te [Iznik] [IĞDIR]", "Edirne;Aydın;İznik;Iğdır"),
        ("[ΑΘΗΝΑΙ] [Θῆβαί] τε [Σικυὼν] [Άργος] Αθηνά", "Ἀθῆναι;Θῆβαι;Σικυών;Ἄργος;Αθήνα"),
        (
            "[NIMES] [Evreux] [Liége] [Sète] Nimes Are MÜNSTÖR",
            "Nîmes;Évreux;Liège;SETE;Åre;Münstór",
        ),
        ("[Орел] [Москва́] [GIESSEN] कमला", "Орёл;Москва;Gießen;कमल"),
        ("[Thos Hay], [Chas. Orr], [Zeb. Low], [Zeb Low]", "Thos. Hay;Chas Orr;Zeb. Low"),
        ("[Ste-Anne], [A.B. Cox], [St . Ives], A... B Cox", "Ste. Anne;A B Cox;St Ives"),
        ("to Xi. Wu left Ai. Lin. [Xi Wu]", "Xi Wu;Ai Lin"),
        ("[Ede]², ³[Ede] [Ede]12 [Ede]ᵃ [Ede]† Ede1850 EDE2 [Ede4]", "Ede;Ede4"),
        ("[Johan de Witt], [Witt, Johan de], Witt", "Witt, Johan de, 1625-1672"),
        ("[T. S. Eliot] in [Perth], Scotland", "Eliot, T. S. (Thomas);Perth (Scotland)"),
        (
            "[Ed King, Jr.] in [The Hague], [Frankfurt (Oder)]",
            "King, Ed, Jr.;Hague, The;Frankfurt (Oder)",
        ),
    ],
)
def test_a_name_is_found_as_its_language_writes_it_and_not_in_other_words(marked, names):
    expected = re.findall(r"\[(.*?)\]", marked)
    assert found(re.sub(r"[][]", "", marked), *names.split(";")) == expected


def test_the_row_that_spells_a_name_as_written_gives_the_link():
    names = [
        KnownName("Perth (Scotland)", "LOC", "a"),
        KnownName("Perth", "PER", "b"),
        KnownName("Bern (canton)", "LOC", "c"),
        KnownName("Bern (town)", "LOC", "d"),
        KnownName("Münster", "LOC", "e"),
        KnownName("Munster", "LOC", "f"),
    ]
    for slips in (False, True):
        mentions = ListMatcher(names, slips=slips).find("Perth, Bern, Münster, Munster, MUNSTER")
        assert [m.link for m in mentions] == ["b", None, "e", "f", None]
        assert mentions[0].label == "PER"


def test_a_list_that_an_earlier_version_stored_is_read():
    stored = b'[["Batavia","SHIP","Q1",["Battavia"]],["Delft","LOC",null,[]]]'
    names = NameList.decode("ships", stored)
    assert found("Battavia te Delft", *names.names) == ["Battavia", "Delft"]
    assert names.encode() == stored


SCRIPTS = st.text("בלהוגיְ־ وبلاقَـ 부산은로\u1107\u116e ΑάİıéEe\u0301.,()2¹ﷲﻻ\ufe70", max_size=12)


@given(SCRIPTS, st.lists(SCRIPTS, min_size=1, max_size=3), SCRIPTS, st.booleans())
def test_offsets_hold_around_affixes_and_accents(before, names, after, slips):
    text = before + names[0] + after
    mentions = ListMatcher([KnownName(name, "X") for name in names], slips=slips).find(text)
    assert all(m.inside(text) for m in mentions)
    assert all(a.end <= b.start for a, b in pairwise(mentions))


def test_variants_get_the_identifier_unless_two_rows_share_the_spelling():
    names = [
        KnownName("Den Haag", "LOC", "Q36600", ("La Haye",)),
        KnownName("Bergen", "LOC", "Q9898", ("Mons",)),
        KnownName("Bergen", "LOC", "Q26793"),
    ]
    mentions = ListMatcher(names).find("La Haye, Bergen, Mons")
    assert [(m.label, m.link) for m in mentions] == [("LOC", x) for x in ("Q36600", None, "Q9898")]


def test_slips_count_only_on_request_and_only_where_they_point_to_one_name():
    text = "Arnsterdam, De1ft, Rotterdan, Geneve, Delfs, Haarlen, leider"
    names = ["Amsterdam", "Delft", "Rotterdam", "Genève", "Haarlem", "Haarler", "Leiden"]
    assert found(text, *names) == []
    assert found(text, *names, slips=True) == ["Arnsterdam", "De1ft", "Rotterdan", "Geneve"]


@given(st.text(), st.text(), st.lists(st.text(min_size=1), max_size=3), st.booleans())
def test_offsets_hold_in_any_text(before, after, others, slips):
    text = f"{before} ; Jan de Witt ; {after}"
    names = [KnownName(name, "X") for name in ("Jan de Witt", *others)]
    mentions = ListMatcher(names, slips=slips).find(text)
    assert all(m.inside(text) for m in mentions)
    assert all(a.end <= b.start for a, b in pairwise(mentions))
    assert any(text[m.start : m.end] == "Jan de Witt" for m in mentions)
