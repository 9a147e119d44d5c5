"""The label map: which of the sources' many labels mean the same."""

from collections.abc import Iterable, Mapping

CORE_LABELS = ("PER", "LOC", "ORG")

_SYNONYMS = {
    "PER": """person persons people pers persname personname persoon personne personnage persona
        per.ind per.coll pers.ind pers.coll pers.author pers.editor pers.myth pers.other
        prs ps nep pname""",
    "LOC": """location locations gpe gpe_loc place places placename geogname settlement city
        country region bloc district plaats locatie lieu ort lugar loc.adm loc.phys loc.fac loc.oro
        loc.add lc nel""",
    "ORG": """organization organisation organizations organisations orgname gpe_org institution
        organisatie organización org.ent org.adm og neo""",
    "TIME": "date datetime time.date.abs tme dt ti neti ned dtm timex",
    "ARTWORK": "work_of_art woa wrk",
    "MISC": "miscellaneous others",
}
DEFAULT_MAP = {
    synonym: label
    for label, names in _SYNONYMS.items()
    for synonym in [label.lower(), *names.split()]
}

_KINDS = {
    "People": "PER",
    "Places": "LOC",
    "Organisations": "ORG",
    "Dates": "TIME",
    "Works": "ARTWORK",
    "Other names": "MISC NE",
    # The rest stay labels of their own: the golds disagree on whether, say, a building is a place.
    "Buildings": "FAC FACILITY BUILDING fac",
    "Streets": "STREET",
    "Events": "EVENT EVT EVE EVN event",
    "Nationalities and groups": "NORP NAT_REL_POL RACE",
    "Movements": "MOVEMENT",
    "Words made from names": "DRV DERIV_PER",
    "Titles and offices": "TTL TITLE TITLE_AFFIX POSITION DES ED",
    "Products": "PRODUCT PROD PRO BRN DUC OBJ HumanProd prod pro",
    "Things made": "ART NEAR",
    "Projects": "PROJECT",
    "Laws": "LAW",
    "Languages": "LANGUAGE ANG",
    "Numbers": "CARDINAL NUM NUMERIC_VALUE NEN",
    "Ranks in order": "ORDINAL",
    "Amounts": "QUANTITY QT MSR MEA NEM",
    "Percentages": "PERCENT PERCENTAGE",
    "Sums of money": "MONEY",
    "Lengths of time": "PERIOD",
    "Addresses and telephone numbers": "CONTACT PHONE",
    "Animals": "PET_NAME NON_HUMAN",
    "Diseases": "DISEASE",
    "Sayings": "ADAGE",
    "Technical terms": "TRM",
}
MEANINGS = {label: kind for kind, labels in _KINDS.items() for label in labels.split()}
"""In plain words, every label that a suggested model gives once it is mapped."""


class LabelMap(dict[str, str]):
    """`label_map[label]` is the label under which a mention is scored. Letter case is ignored.

    A label with no entry stays itself; of its spellings, the first in `seen` wins.
    """

    def __init__(self, edits: Mapping[str, str] | None = None, seen: Iterable[str] = ()) -> None:
        super().__init__()
        edits = edits or {}
        self._seen = list(seen)
        self._spellings: dict[str, str] = {}
        for label in (*_SYNONYMS, *self._seen, *edits.values()):
            self._spellings.setdefault(_fold(label), label)
        self._targets = DEFAULT_MAP | {_fold(label): to for label, to in edits.items()}

    def __missing__(self, label: str) -> str:
        target = self._targets.get(_fold(label), label)
        self[label] = self._spellings.setdefault(_fold(target), target)
        return self[label]

    def departures(self) -> dict[str, str]:
        """Returns where the labels seen so far come out otherwise than by the default map alone."""
        mapped = {label: self[label] for label in self._seen}
        return {k: v for k, v in mapped.items() if v != DEFAULT_MAP.get(_fold(k), k)}


def _fold(label: str) -> str:
    return label.strip().casefold()


def in_order(labels: Iterable[str]) -> list[str]:
    """Returns people, places and organisations first, then the rest alphabetically."""
    distinct = set(labels)
    return [label for label in CORE_LABELS if label in distinct] + sorted(distinct - {*CORE_LABELS})


def describe(label: str) -> str:
    """Returns a label as a page shows it: 'People (PER)'."""
    return f"{MEANINGS[label]} ({label})" if label in MEANINGS else label or "(no label)"
