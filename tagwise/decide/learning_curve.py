"""How much better a trained model may be than its cross-validated score shows.

In the passages that it learned from, its layer holds the names of copies that learned from less.
"""

from collections.abc import Sequence

import pandas as pd

from ner_runners.trained import TRAINED
from ner_runners.training.lessons import decode_lessons
from scoring.counting import within
from tagwise.compare.comparison import Comparison
from tagwise.corpus.formats.base import Annotated
from tagwise.jobs.plan import stored_settings
from tagwise.query.derived_tables import derived_table, only
from tagwise.store.tagger_data import OPTION, read_data

STEEPEST = 0.5
"""Errors are taken to fall at most with this power of the amount that a model learns from."""


def room_to_gain(comparison: Comparison, system: str) -> float:
    """Returns the largest share of the system's scored errors that the model itself may avoid."""
    settings = stored_settings(comparison.view.study.layer(system))
    if not settings or settings.tagger != TRAINED.name or "folds" not in settings.options:
        return 0
    seen_by_a_copy = 1 - 1 / settings.options["folds"]
    share = _share_learned(comparison, str(settings.options.get(OPTION)))
    return float(share * (1 - seen_by_a_copy**STEEPEST))


def _share_learned(comparison: Comparison, key: str) -> float:
    """The share of the gold's scored names that stand in the lessons with this key."""
    view, gold = comparison.view, comparison.gold
    lessons = decode_lessons(read_data(view.study, key) or b"[]")

    def count(batch: Sequence[Annotated]) -> pd.DataFrame:
        rows = []
        for document, layers in batch:
            here = (x for x in lessons if document.text.startswith(x.text, x.start))
            spans = [(x.start, x.start + len(x.text)) for x in here]
            names = [m for m in layers[gold].mentions if m.label in comparison.choices.labels]
            rows.append((document.id, len(names), len(within(names, spans)) if spans else 0))
        table = pd.DataFrame(rows, columns=["document", "names", "learned"])
        return table.astype({"names": int, "learned": int})

    name = "learned from", key, comparison.choices.labels
    rows = only(derived_table(view, name, [gold], count), document=list(comparison.documents))
    return float(rows["learned"].sum() / max(1, rows["names"].sum()))
