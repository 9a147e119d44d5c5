"""What each export format is good for, what it has no room for, and whose names it opens on."""

from typing import NamedTuple

from tagwise.corpus.formats import writers
from tagwise.decide.working_layer import working_layer
from tagwise.export.files import COMPLETE, ORIGINALS, came_from_tei
from tagwise.query.choices import filled_layers
from tagwise.store.study import Study


class Advice(NamedTuple):
    use: str
    lacks: str


_TABLE = "the full texts"
_UNPLACED = "names without a position"
_ADVICE = {
    ORIGINALS: Advice("Your edition as it was, with the names written in.", ""),
    "xlsx": Advice("To sort and filter: a row a name, with the words around it.", _TABLE),
    "csv": Advice("The same table, for R, OpenRefine or a database.", _TABLE),
    "tei": Advice(
        "A new, flat TEI file: each text as one block, with the names marked.",
        f"the markup or the header of your own TEI files, or {_UNPLACED}",
    ),
    "jsonl": Advice("For scripts, or another study: texts, metadata and names.", ""),
    "label-studio": Advice("To correct the names there: they arrive as predictions.", _UNPLACED),
    "brat": Advice("To correct the names in brat.", f"metadata, confidences, or {_UNPLACED}"),
    "conll": Advice(
        "To train a tagger: a word a line, with its tag (IOB2).",
        f"names inside other names, the spacing, ids, metadata, links, confidences, or {_UNPLACED}",
    ),
    "nif": Advice("For linked data, and benchmarks such as GERBIL.", f"metadata, or {_UNPLACED}"),
}


def guide(study: Study) -> dict[str, Advice]:
    """Returns the formats that suit the study, the most used first."""
    added = {name: Advice("From a plug-in.", "") for name in writers() if name not in _ADVICE}
    without_tei = {name: entry for name, entry in _ADVICE.items() if name != ORIGINALS}
    return (_ADVICE if came_from_tei(study) else without_tei) | added


def default_layers(study: Study, form: str) -> list[str]:
    """Returns the layers to offer first in a format. An empty list stands for all of them.

    That is the working layer, but in JSON Lines, which is for taking everything along.
    """
    if (name := working_layer(study)) is None:
        return []
    layer = study.layer(name)
    if form == ORIGINALS and layer.provenance.get("format") == "TEI":
        return [list(filled_layers(study))[-1]]  # The files have their own names already.
    return [] if form == COMPLETE else [name]
