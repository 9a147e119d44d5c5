import csv
import io
import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html

from tagwise.corpus.dates import date_title
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.corpus.segments import paragraphs
from tagwise.editing.changes import remove_documents, rename_layer
from tagwise.export.site.texts import Marked, contexts, linked_paragraphs
from tagwise.names import decisions
from tagwise.names.alphabet import alphabetical, initial
from tagwise.names.authority import merge, save_facts
from tagwise.query.selection import Selection, narrowed
from tests.decide.letters import add_letters, answer
from tests.names.test_entities import add, person, tei
from tests.names.test_index import index
from tests.support.sites import Site
from tests.support.studies import fill

NASTY = '</script><b>x & "y"'


@pytest.fixture
def letters(study):
    texts = {
        "../late": f"[Moffat|PER] left [Kuruman|LOC].\n\nThen [{NASTY}|PER] came.",
        "Early": "[Mr Moffat|PER] is at [Kuruman|LOC], far from [Oz|LOC].",
        "early": "Undated, with [Zebulon|PER].",
    }
    fill(study, {"a": texts}).set_metadata(
        {
            "../late": {"date": "1860", "title": NASTY, "sender": "Ann", "note": "top secret"},
            "Early": {"date": "1845", "title": "First", "note": "other secret"},
        }
    )
    save_facts(study, ("LOC", "Kuruman"), ["Q1", "javascript:alert(1)"], (-27.45, 23.43))
    return study


def test_every_link_holds_text_stays_text_and_the_counts_are_the_indexs(letters):
    letters.settings.update(
        site_title=NASTY, site_introduction=f"One.\n\n{NASTY}", site_credit=NASTY
    )
    site = Site.of(letters)
    assert list(site.faults()) == []
    assert not [name for name in site.holding("<b>x") if name.endswith((".html", ".xml"))]
    assert not site.holding('href="javascript')
    assert "3 documents of 1845–1860, with 6 names and 7 mentions" in site.words("index.html")
    for name, mentions in index(letters).entries.select("name", "mentions").rows():
        page = site.page(site.headed(name, "names/"))
        assert len(page.findall(".//mark")) == mentions
    late = site.page(site.headed(NASTY, "documents/"))
    assert [p.text_content() for p in late.find_class("text")[0]] == [
        "Moffat left Kuruman.",
        f"Then {NASTY} came.",
    ]
    assert [a.text_content() for a in late.xpath("//a[@rel]")] == ["Previous: First", "Next: early"]
    assert "1 place with 2 mentions. It leaves out 1 place with 1 mention" in site.words("map.html")
    assert "stand together in 1 sentence" in site.words(site.pages("ties/")[0])
    assert site.data == Site.of(letters).data


def test_the_data_agrees_with_the_pages(letters):
    site = Site.of(letters)

    def rows(name):
        return list(csv.DictReader(io.StringIO(site.files[f"data/{name}.csv"].decode("utf-8-sig"))))

    assert rows("index")[0]["page"] == site.headed("Kuruman")
    assert [row["id"] for row in rows("documents")] == ["Early", "../late", "early"]
    assert len(rows("mentions")) == 7
    assert (
        json.loads(site.files["data/places.geojson"])["features"][0]["properties"]["mentions"] == 2
    )
    texts = etree.fromstring(site.files["data/texts.xml"])
    assert len(texts.xpath("//*[local-name()='persName' or local-name()='placeName']")) == 7


def test_only_the_selection_and_the_chosen_metadata_get_in(letters):
    site = Site.of(narrowed(letters, Selection(where={"note": ["top secret"]})))
    assert list(site.faults()) == [] and len(site.pages("documents/")) == 1
    assert not [
        words for words in ("secret", "Zebulon", "zebulon", "far from") if site.holding(words)
    ]
    assert "Sender" in site.words(site.pages("documents/")[0])
    letters.settings.site_fields = ["note"]
    merge(letters, "PER", ["Zebulon"], "Moffat")
    remove_documents(letters, ["early"])
    site = Site.of(letters)
    assert site.holding("top secret") and not site.holding("Zebulon")
    assert "Ann" not in site.words(site.headed(NASTY, "documents/"))


def test_snippets_do_not_add_up_to_the_text(study):
    filler = [f"word{n}" for n in range(400)]
    fill(
        study, {"a": {"d": " ".join(f"{word} [Name{n % 9}|PER]" for n, word in enumerate(filler))}}
    )
    study.settings.site_snippets_only = True
    site = Site.of(study)
    shown = [word for word in filler if site.holding(f"{word} ")]
    assert 0 < len(shown) <= 40 and list(site.faults()) == []
    assert "data/texts.xml" not in site.files and not [
        x for x in site.files if x.startswith("search/")
    ]
    quoted = len(site.page(site.headed("Name0")).findall(".//mark"))
    assert f"{45 - quoted} more mentions, not quoted here" in site.words(site.headed("Name0"))


def test_addresses_outlast_a_new_heading_a_merge_a_split_more_texts_and_a_selection(letters):
    before = Site.of(letters)
    kuruman, moffat, titled = map(before.headed, ["Kuruman", "Moffat", "Mr Moffat"])
    decisions.list_as(names := index(letters), names.find(("LOC", "Kuruman")), "Lattakoo")
    merge(letters, "PER", ["Moffat", "Mr Moffat"], "Robert Moffat")
    fill(letters, {"a": {"new": "[Mr Moffat|PER] " * 9}}).set_metadata({"new": {"date": "1800"}})
    names = index(letters)
    decisions.move_mentions(names, names.entry(0), pl.col("start") == 10, "John Moffat")
    after = Site.of(letters)
    assert set(before.pages("names/") + before.pages("documents/")) <= set(after.files)
    assert (after.headed("Lattakoo"), after.headed("Robert Moffat")) == (kuruman, moffat)
    assert after.words(titled) == "See Robert Moffat" and list(after.faults()) == []
    assert Site.of(narrowed(letters, Selection(1845, 1845))).headed("Robert Moffat") == moffat


def test_a_refs_address_outlasts_its_commonest_spelling(study, tmp_path):
    layer = add(study, tmp_path, a=tei(f"<p>{person('Kops', 'Q1')}</p>")).layer
    address = Site.of(study, layer).headed("Kops")
    add(study, tmp_path, b=tei(f"<p>{person('Cops', 'Q1') * 2}</p>"))
    assert Site.of(study, layer).headed("Cops") == address


def test_it_gives_the_verdicts_figures_and_no_judges_name(study, cli, tmp_path):
    truth = add_letters(study, range(20))
    assert "has not been measured" in Site.of(study, "careful").words("method.html")
    answer(study, truth, 3, "Adalbertina")
    assert "too few to say" in Site.of(study, "careful").words("method.html")
    answer(study, truth, 30, "Adalbertina")
    answer(study, truth, 30, "Bonifacius")
    scores = json.loads(cli("verdict", study.path).out)["candidates"]["careful"]
    for layers in (["--layers", "careful"], []):
        assert (
            cli(
                "export", study.path, "--format", "site", *layers, "--output", tmp_path / "s.zip"
            ).code
            == 0
        )
        site = Site((tmp_path / "s.zip").read_bytes())
        cells = [
            float(x)
            for td in site.page("method.html").iter("td")
            for x in td.text.strip("%").split(" to ")
        ]
        assert cells == pytest.approx([*scores["precision"], *scores["recall"]], abs=0.06)
        assert "2 judges answered" in site.words("method.html")
        assert not [x for x in ("Adalbertina", "Bonifacius", str(tmp_path)) if site.holding(x)]
    assert "from before the corrections" in site.words("method.html")


def test_a_models_path_stays_out(study):
    provenance = {"tagger": "spacy", "model": "/home/ann/models/letters", "file": "/home/ann/a.txt"}
    fill(study, {"a": {"d": "[Jan|PER]"}}).save_layer(Layer("a", "tagger", provenance))
    site = Site.of(study)
    assert "local model letters" in site.words("method.html") and not site.holding("/home/ann")


def test_an_annotators_name_and_a_paths_folders_stay_out(study):
    add_letters(study, range(20), gold=True)
    rename_layer(study, "gold", "ann@uni.example")
    study.settings.gold = "ann@uni.example"
    source = "Box 1/2; C:\\Users\\ann\\My scans\\a.tif; https://e.org/a/b"
    study.add_documents([Document("/home/ann/private/scan 1", "Jan", {"source": source})])
    study.put("careful", {"/home/ann/private/scan 1": Annotation((Mention(0, 3, "PER"),))})
    for layer in ("ann@uni.example", "careful"):
        site = Site.of(study, layer)
        assert not [x for x in ("ann@", "Users", "My scans", "ann/") if site.holding(x)]
    assert "The reference was a set of annotations" in site.words("method.html")
    assert "Box 1/2; a.tif; https://e.org/a/b" in site.words(site.headed("scan 1"))


def test_it_says_what_the_index_does_not_cover(letters):
    assert not Site.of(letters).holding("index covers")
    fill(letters, {"b": {"early": "Undated, with [Zebulon|PER]."}})
    site = Site.of(letters, "b")
    for page in ("index.html", "index/people.html", site.headed("Zebulon")):
        assert "The index covers only 1 of the 3 documents." in site.words(page)
    assert "does not cover" in site.words(site.headed("First"))
    assert "cover" not in site.words(site.headed("early"))


def test_a_small_selection_gives_the_figures_of_the_whole_and_says_so(study):
    answer(study, add_letters(study, range(20)), 60)
    site = Site.of(narrowed(study, Selection(where={"id": ["letter 3"]})), "careful")
    assert "answers in the whole collection, of which this site" in site.words("index.html")


def test_every_entry_has_the_company_that_the_app_gives_it(study, monkeypatch):
    monkeypatch.setattr("tagwise.export.site.network_pages._NAMES", 2)
    text = (
        "[Ann|PER] met [Bob|PER]. " * 3 + "[Cy|PER] met [Di|PER]. " * 2 + "[Cy|PER] met [Bob|PER]."
    )
    site = Site.of(fill(study, {"a": {"d": text}}))
    assert "in one sentence with Di (2); Bob (1)" in site.words(site.headed("Cy"))


def test_people_are_filed_under_their_surnames(study):
    names = ["Dr John Kirk", "Mr Moffat", "Mrs Moffat", "Wilhelm IV.", "Buch, Leopold", "Tom & Al"]
    site = Site.of(fill(study, {"a": {"d": " ".join(f"[{name}|PER]" for name in names)}}))
    assert site.page("index/people.html").xpath("//li//bdi/text()") == [
        "Buch, Leopold",
        "Kirk, Dr John",
        "Moffat, Mr",
        "Moffat, Mrs",
        "Tom & Al",
        "Wilhelm IV.",
    ]


def test_the_data_carries_the_credit_and_the_licence(letters):
    letters.settings.update(site_credit="Edited by us", site_licence="CC BY 4.0")
    site = Site.of(letters)
    for words in ("Edited by us", "CC BY 4.0"):
        assert {"data/README.txt", "data/names.xml", "data/texts.xml"} <= set(site.holding(words))


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("1791-01-28", "28 Jan 1791"),
        ("1791-05", "May 1791"),
        ("1791-01-28/1791-02-20", "28 Jan – 20 Feb 1791"),
        ("1791-12/1792-01-05", "Dec 1791 – 5 Jan 1792"),
        ("1795-01-01/1795-12-31", "1795"),
        ("1795/1797", "1795–1797"),
        ("3/5/1701", "3/5/1701"),
        ("1701?", "1701?"),
        ("", ""),
    ],
)
def test_a_date_for_readers(written, title):
    assert date_title(written) == title


def test_the_command_publishes_no_more_than_the_app_selects(letters, cli, tmp_path):
    Selection(1845, 1845).save(letters)
    cli("export", letters.path, "--format", "site", "--output", out := tmp_path / "s.zip")
    assert len(Site(out.read_bytes()).pages("documents/")) == 1


def test_the_command_takes_the_sites_own_options(letters, cli, tmp_path):
    site = ["export", letters.path, "--format", "site", "--output", out := tmp_path / "s.zip"]
    done = cli(
        *site,
        "--title",
        "T",
        "--fields",
        "NOTE",
        "--address",
        "https://e.org/a/",
        "--years",
        "1845",
    )
    assert "The full text of 1 selected document" in done.err and "Left out: sender" in done.err
    made = Site(out.read_bytes())
    (page,) = made.pages("documents/")
    assert f"“First”, 1845. In T. https://e.org/a/{page}" in made.words(page)
    assert "no field called colour" in cli(*site, "--fields", "colour").err
    fill(letters, {"b": {"early": "Undated, with Zebulon."}})
    assert "one layer" in cli(*site, "--layers", "a,b").err
    assert cli(*site, "--layers", "b").code == 0 and list(Site(out.read_bytes()).faults()) == []


def test_long_lists_go_on_and_misplaced_names_are_counted(study, monkeypatch):
    monkeypatch.setattr("tagwise.export.site.writing._ROWS_A_PAGE", 2)
    monkeypatch.setattr("tagwise.export.site.writing._PASSAGES_A_PAGE", 2)
    study.add_documents(Document(str(n), "Jan en Piet", {"year": 1800 + n}) for n in range(5))
    study.save_layer(Layer("a"))
    names = Mention(0, 3, "PER"), Mention(-1, -1, "PER", "Piet"), Mention(2, 90, "PER", "Klaas")
    study.put("a", dict.fromkeys(study.ids(), Annotation(names)))
    site = Site.of(study)
    assert list(site.faults()) == [] and {"documents-3.html", "index/people-2.html"} <= set(
        site.files
    )
    assert sum(len(site.page(x).findall(".//mark")) for x in site.pages("names/")) == 15


@pytest.mark.parametrize(
    ("language", "names", "letters"),
    [
        ("de", "Ärzte Azur Öl Ost Zug", "A A O O Z"),
        ("sv", "Azur Ost Zug Åbo Ärla Öl", "A O Z Å Ä Ö"),
        ("da", "Zug Ærø Østerby Århus", "Z Æ Ø Å"),
        ("es", "Nuño Ñandú Oca", "N Ñ O"),
        ("pl", "Lwów Łódź Mir", "L Ł M"),
        ("cs", "Cvikov Čáslav Hus Cheb Ivan", "C Č H Ch I"),
        ("tr", "Isparta İzmir", "I İ"),
        ("en", "Łódź Lwów Øster Oz", "L L O O"),
        ("uk", "Грин Ґава Іван Київ", "Г Ґ І К"),
    ],
)
def test_names_sort_as_the_language_has_it(language, names, letters):
    table = pl.DataFrame({"name": names.split()[::-1]})
    ordered = table.with_columns(key=alphabetical(pl.col("name"), language)).sort("key")
    assert ordered["name"].to_list() == names.split()
    assert [initial(key, language) for key in ordered["key"]] == letters.split()


@given(
    st.text("ab <&\n", max_size=30),
    st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9)), max_size=6),
)
def test_links_change_no_text_and_every_mention_has_its_anchor(text, spans):
    mentions = [Marked(a, a + n, text[a : a + n], True, 0) for a, n in spans if a + n <= len(text)]
    mentions = [mention for mention in mentions if mention.name.strip()]
    marked = [
        html.fromstring(f"<p>{x}</p>") for x in linked_paragraphs(text, mentions, lambda _: "")
    ]
    assert [p.text_content() for p in marked] == [text[a:b] for a, b in paragraphs(text)]
    assert sorted(id_ for p in marked for id_ in p.xpath("//@id")) == sorted(
        {f"m{m.start}" for m in mentions}
    )
    snippets = contexts(text, mentions, snippets_only=True)
    assert sum(len(x.before + x.after) for x in snippets) <= len(text) / 10


@pytest.mark.parametrize("edition", ["livingstone", "humboldt"])
def test_a_real_edition_has_no_dead_link(data, study, cli, tmp_path, edition):
    cli("add", study.path, data / f"editions/{edition}-letters.zip")
    years = "1850-1854"
    cli("export", study.path, "--format", "site", "--years", years, "--output", tmp_path / "s.zip")
    site = Site((tmp_path / "s.zip").read_bytes())
    assert list(site.faults()) == []
    rows = list(csv.DictReader(io.StringIO(cli("index", study.path, "--years", years).out)))
    assert sum(int(row["mentions"]) for row in rows) == sum(
        len(site.page(name).findall(".//mark")) for name in site.pages("names/")
    )
