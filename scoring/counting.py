"""Counts right, wrong and missed names for each document and label."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd

from scoring.matching import overlapping
from scoring.modes import Mode
from scoring.paper import count_as_paper
from scoring.table import Ints, MentionTable, by_group, tabulate
from tagwise.corpus.columns import pack
from tagwise.corpus.model import Annotation, Document, Mention, Span
from tagwise.corpus.tokens import Tokens

COUNTS = ["tp", "fp", "fn"]


def count(gold: MentionTable, predicted: MentionTable, modes: Iterable[Mode]) -> dict[str, Ints]:
    """Returns TP, FP and FN for each group of the tables, by mode.

    Where the gold states its regions, only mentions that start in them count.
    """
    gold, predicted = gold.within(gold), predicted.within(gold)
    overlaps = overlapping(gold.spans.rows, predicted.spans.rows)
    return {mode.name: mode.count(gold, predicted, overlaps) for mode in modes}


class Scorer:
    """Compares systems with a gold, on documents and annotations given as parallel lists.

    Counting tokens, and counting as the paper does, need the texts and so go through here.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        gold: Sequence[Annotation],
        systems: Mapping[str, Sequence[Annotation]],
    ) -> None:
        self._ids = pd.Index([document.id for document in documents], dtype="str")
        self._texts = [document.text for document in documents]
        self._gold = gold
        self._layers: dict[str | None, Sequence[Annotation]] = dict(
            [(None, gold), *systems.items()]
        )
        self._tables: dict[bool, dict[str | None, MentionTable]] = {}

    def count(self, system: str, mode: Mode, *, as_paper: bool = False) -> pd.DataFrame:
        """Returns the columns `document` (its id), `label`, `tp`, `fp` and `fn`."""
        (counts,) = self.count_modes(system, [mode], as_paper=as_paper).values()
        columns = dict(zip(COUNTS, counts.T, strict=True))
        table = by_group(self.tables(system, mode)[0], columns).to_pandas()
        return table.assign(document=self._ids.take(table["document"].to_numpy()))

    def count_modes(self, system: str, modes: Sequence[Mode], *, as_paper: bool) -> dict[str, Ints]:
        """Returns what the function `count` does. All of the modes count tokens, or none."""
        gold, predicted = self.tables(system, modes[0])
        if not as_paper:
            return count(gold, predicted, modes)
        sides = self._texts, gold.labels, self._scored(None), self._scored(system)
        return {m.name: count_as_paper(m.paper_rule, *sides) for m in modes if m.paper_rule}

    def matched(self, system: str, mode: Mode) -> tuple[dict[Mention, bool], dict[Mention, bool]]:
        """Returns whether each gold and each predicted mention of the only document is a hit."""
        gold, predicted = self.tables(system, mode)
        golds, predictions = mode.matched(gold.within(gold), predicted.within(gold))
        return (
            dict(zip(self._scored(None)[0], golds, strict=True)),
            dict(zip(self._scored(system)[0], predictions, strict=True)),
        )

    def tables(self, system: str, mode: Mode) -> tuple[MentionTable, MentionTable]:
        """Returns the gold and the prediction, as the mode takes them."""
        if mode.on_tokens not in self._tables:
            layers = (self._snapped(n) if mode.on_tokens else self._layers[n] for n in self._layers)
            tables = tabulate(*(list(map(pack, self._texts, layer)) for layer in layers))
            self._tables[mode.on_tokens] = dict(zip(self._layers, tables, strict=True))
        return self._tables[mode.on_tokens][None], self._tables[mode.on_tokens][system]

    def _scored(self, layer: str | None) -> list[Sequence[Mention]]:
        pairs = zip(self._layers[layer], self._gold, strict=True)
        return [within(annotation.mentions, gold.regions) for annotation, gold in pairs]

    def _snapped(self, layer: str | None) -> list[Annotation]:
        """The regions have done their work before a mention is stretched."""
        snapped = self._tokens.snap(self._scored(layer))
        pairs = zip(self._layers[layer], snapped, strict=True)
        return [
            replace(annotation, mentions=tuple(moved), regions=None) for annotation, moved in pairs
        ]

    @cached_property
    def _tokens(self) -> Tokens:
        return Tokens(self._texts, [annotation.tokens for annotation in self._gold])


def within(mentions: Sequence[Mention], regions: Iterable[Span] | None) -> Sequence[Mention]:
    """Returns the mentions that start in one of the regions, or nowhere. None is the whole text."""
    if regions is None:
        return mentions
    spans = list(regions)
    return [m for m in mentions if m.start < 0 or any(a <= m.start < b for a, b in spans)]
