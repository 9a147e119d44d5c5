"""The models that we suggest, against what their makers publish about them.

Stanza lists no labels for Finnish, Hebrew, Old English, Slovenian and the IL-NER languages. Those
here are the usual ones of their corpora.
"""

import pytest

from ner_runners import stanza, taggers
from ner_runners.base import Settings
from tagwise.corpus.labels import MEANINGS, LabelMap
from tagwise.corpus.languages import LANGUAGES
from tagwise.jobs.footprint import LIBRARIES_MB, needed_mb
from tests.ner_runners.helpers import LOCAL

CONLL = "LOC MISC ORG PER"
ONTONOTES = """CARDINAL DATE EVENT FAC GPE LANGUAGE LAW LOC MONEY NORP ORDINAL ORG PERCENT PERSON
    PRODUCT QUANTITY TIME WORK_OF_ART"""
INDIC = "NEP NEL NEO NETI NEN NEAR"

STANZA = {
    "af ar da de es fr hu it nl ru sl ang": CONLL,
    "en hy zh": ONTONOTES,
    "bg": "EVENT LOCATION ORGANIZATION PERSON PRODUCT",
    "fa": "event fac loc org pers pro",
    "fi": "DATE EVENT LOC ORG PER PRO",
    "he": "ANG DUC EVE FAC GPE LOC MISC ORG PER TIMEX TTL WOA",
    "hi or te ur": INDIC,
    "ja": f"{ONTONOTES} MOVEMENT PET_NAME PHONE TITLE_AFFIX",
    "kk": """ADAGE ART CARDINAL CONTACT DATE DISEASE EVENT FACILITY GPE LANGUAGE LAW LOCATION
        MISCELLANEOUS MONEY NON_HUMAN NORP ORDINAL ORGANISATION PERCENTAGE PERSON POSITION PRODUCT
        PROJECT QUANTITY TIME""",
    "mr": "ED NED NEL NEM NEO NEP NETI",
    "my": "LOC NE NUM ORG PNAME RACE TIME",
    "nb nn no": "DRV EVT GPE LOC MISC ORG PER PROD",
    "pl": "date geogName orgName persName placeName time",
    "sd": "ART EVENT FAC GPE LANGUAGE LOC NORP ORG OTHERS PERSON TITLE",
    "sv": "EVN LOC MSR OBJ ORG PRS TME WRK",
    "th": "BRN DES DTM LOC MEA NUM ORG PER TRM TTL",
    "tr": "LOCATION MONEY ORGANIZATION PERSON TIME",
    "uk": "LOC MISC ORG PERS",
    "vi": "LOCATION MISCELLANEOUS ORGANIZATION PERSON",
}
SPACY = {
    "ca da de es fr it pt xx": CONLL,
    "en fi mk nl": ONTONOTES,
    "el": "EVENT GPE LOC ORG PERSON PRODUCT",
    "hr sl": f"{CONLL} DERIV_PER",
    "ko": "DT LC OG PS QT TI",
    "lt": "GPE LOC ORG PERSON PRODUCT TIME",
    "nb": "DRV EVT GPE_LOC GPE_ORG LOC MISC ORG PER PROD",
    "pl": STANZA["pl"],
    "ro": """DATETIME EVENT FACILITY GPE LANGUAGE LOC MONEY NAT_REL_POL NUMERIC_VALUE ORDINAL
        ORGANIZATION PERIOD PERSON PRODUCT QUANTITY WORK_OF_ART""",
    "sv": STANZA["sv"],
}
BY_NAME = {
    "flair/ner-": CONLL,
    "dslim/": CONLL,
    "Davlan/xlm-roberta-base-ner-hrl": "DATE LOC ORG PER",
    "hmbert-64k/flair-icdar-": "LOC ORG PER",
    "hmbert/flair-hipe-2022-newseye-fr": "HumanProd LOC ORG PER",
    "hmteams/flair-hipe-2022-newseye-": "HumanProd LOC ORG PER",
    "hmbert-64k/flair-hipe-2022-topres19th-": "BUILDING LOC STREET",
}


def suggested(tagger):
    codes = [*LANGUAGES, *stanza._LANGUAGES, "mk"]
    return [(code, model) for code in codes for model in taggers()[tagger].models(code)]


def published_labels(tagger, code, name):
    """Fails for a model that is suggested without an entry above."""
    if tagger in ("stanza", "spacy"):
        table, code = (STANZA, code) if tagger == "stanza" else (SPACY, name[:2])
        (labels,) = (labels for codes, labels in table.items() if code in codes.split())
    else:
        (labels,) = (labels for start, labels in BY_NAME.items() if name.startswith(start))
    return labels.split()


@pytest.mark.parametrize("tagger", LOCAL)
def test_every_label_of_every_suggested_model_is_in_the_label_map(tagger):
    for code, model in suggested(tagger):
        mapped = {LabelMap()[label] for label in published_labels(tagger, code, model.name)}
        assert mapped <= MEANINGS.keys(), (code, model.name)
        core = {"LOC"} if "topres" in model.name else {"PER", "LOC", "ORG"}
        assert mapped >= core, (code, model.name)


@pytest.mark.parametrize(
    ("labels", "meant"),
    [
        ("NEP NEL NEO NETI", "PER LOC ORG TIME"),
        ("PRS TME WRK", "PER TIME ARTWORK"),
        ("PS LC OG DT", "PER LOC ORG TIME"),
    ],
    ids=["Stanza's Hindi and Urdu", "spaCy's Swedish", "spaCy's Korean"],
)
def test_labels_that_look_like_no_others(labels, meant):
    assert [LabelMap()[label] for label in labels.split()] == meant.split()


@pytest.mark.parametrize("tagger", LOCAL)
def test_a_model_is_for_its_language_or_says_that_it_is_not(tagger):
    for code, model in suggested(tagger):
        trained = taggers()[tagger].trained_on(Settings(tagger, model.name, code))
        fits = code in trained or (code == "no" and "nb" in trained)
        assert fits != ("not trained" in model.note), (code, model.name)


def test_models_for_historical_text_are_marked_as_not_run():
    historical = {code: m for code, m in suggested("flair") if m.name.startswith("hm")}
    assert sorted(historical) == ["de", "en", "fi", "fr", "nl", "sv"]
    assert all(model.note.endswith("not run by us") for model in historical.values())


def test_flair_is_given_room_for_its_checkpoint_twice():
    needed = needed_mb(taggers()["flair"], Settings("flair", "flair/ner-dutch-large", "nl"))
    assert needed >= LIBRARIES_MB + 1.95 * 2240
