"""Linkers against a gold. A linking layer is a layer of names whose mentions have links."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd
import polars as pl

from scoring.counting import COUNTS
from scoring.modes import MODES, Pairing
from scoring.scores import RATIOS, with_ratios
from scoring.tasks.linking import Link, LinkOutcome, count, judge, scored_links
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.links import NIL, address, canonical, graph_of, short
from tagwise.corpus.model import Annotation, Mention
from tagwise.errors import TagwiseError
from tagwise.query.choices import Choices, filled_layers
from tagwise.query.derived_tables import derived_table, only
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.tasks.base import SCORE_COLUMNS, Evaluation, Highlight, Panel, task_of_tagger
from tagwise.wording import listed

MATCHES = {"exact": "Perfect", "contained": "Contained", "partial": "Overlapping"}
"""The modes that linking has, with their names in the Orbis paper."""


def linking_layers(study: Study) -> list[str]:
    """Returns the layers that have links, and the linkers that found nothing.

    An imported layer without any name counts as such a linker, where there are others.
    """
    view, layers = View(study, Choices()), filled_layers(study)
    linking = {
        name
        for name, layer in layers.items()
        if layer.provenance.get("graph")
        or task_of_tagger(layer) == "linking"
        or len(_graph_counts(view, name))
    }
    if linking:
        imported = (name for name, layer in layers.items() if task_of_tagger(layer) is None)
        linking.update(name for name in imported if not study.size(name).mentions)
    return [name for name in layers if name in linking]


def graph_record(study: Study, layer: str) -> tuple[str, str]:
    """Returns a layer's recorded graph, or else that of most of its links, and its version."""
    provenance = study.layer(layer).provenance
    graph = provenance.get("graph") or _main_graph(View(study, Choices()), layer)
    return str(graph or ""), str(provenance.get("graph_version") or "")


def record_graph(study: Study, name: str, graph: str, version: str) -> None:
    study = study.whole
    layer = study.layer(name)
    stated = {"graph": graph.strip(), "graph_version": version.strip()}
    study.save_layer(replace(layer, provenance={**layer.provenance, **stated}))


@dataclass(frozen=True)
class Linking(Evaluation):
    """Scores links with the mode, lenses, label map and labels (if any) of `choices`."""

    choices: Choices = field(default_factory=lambda: Choices(labels=()))
    count_nil: bool = True

    task = "linking"
    item = "link"

    @cached_property
    def view(self) -> View:
        return View(self.study, replace(self.choices, gold=self.gold))

    @property
    def lenses(self) -> Sequence[str]:
        return self.choices.lenses

    @property
    def pairing(self) -> Pairing:
        pairing = MODES[self.choices.mode].pairing if self.choices.mode in MATCHES else None
        if pairing is None:
            raise TagwiseError(
                f"Linking has no mode called {self.choices.mode}. Use {listed(MATCHES, 'or')}."
            )
        return pairing

    def remarks(self) -> list[str]:
        remarks = super().remarks()
        if self.gold is None:
            return remarks
        graph, version = graph_record(self.study, self.gold)
        seen = _main_graph(self.view, self.gold)
        for system in self.systems:
            its_graph, its_version = graph_record(self.study, system)
            its_seen = _main_graph(self.view, system)
            if seen and its_seen and seen != its_seen:
                remarks.append(
                    f"{system} links to {its_seen}, but the gold to {seen}, so its links count "
                    "as wrong. Translate between the graphs with an owl:sameAs file or a table."
                )
            elif (
                graph.casefold() == its_graph.casefold()
                and version
                and its_version not in ("", version)
                and "graph-changes" not in self.lenses
            ):
                remarks.append(
                    f"{system} uses version {its_version} of {graph}, but the gold version "
                    f"{version}. Entities that changed in between count as mistakes."
                )
        return remarks

    def counts(self, system: str, measure: str = "linking") -> pd.DataFrame:
        def compute(batch: Sequence[Annotated]) -> pd.DataFrame:
            gold, predicted = self._links(batch, system)
            return count([d.id for d, _ in batch], list(gold), list(predicted), self.pairing)

        name = "links", self.choices.mode, self.count_nil, self.choices.labels
        rows = derived_table(self.view, name, [self.truth, system], compute)
        return only(rows, label=[measure], document=self.documents)

    def scores(self) -> pd.DataFrame:
        """Returns rows `recognition`, `disambiguation`, `micro`, and `macro`, the mean over
        texts."""
        rows = []
        for system in self.systems:
            for measure in ("recognition", "disambiguation", "linking"):
                sums = self.counts(system, measure)[COUNTS].sum().to_frame().T
                total = with_ratios(sums).iloc[0].to_dict()
                label = "micro" if measure == "linking" else measure
                rows.append({"system": system, "label": label, **total})
            means = self.by_document(system)[RATIOS].mean().fillna(0).to_dict()
            rows.append(rows[-1] | {"label": "macro"} | means)
        return pd.DataFrame(rows, columns=SCORE_COLUMNS).astype(dict.fromkeys(COUNTS, "int64"))

    def panels(self, document: str, system: str) -> list[Panel]:
        annotated = self.view.document(document, self.layers)
        gold, predicted = self._links([annotated], system)
        verdicts = self._judge(gold, predicted)
        sides = [(system, predicted, {v.found: v.outcome for v in verdicts})]
        if self.gold:
            sides.insert(0, (self.gold, gold, {v.gold: v.outcome for v in verdicts}))
        return [
            Panel(name, annotated[0].text, [_mark(m, outcomes[link]) for link, m in links.items()])
            for name, links, outcomes in sides
        ]

    def outcomes(self, system: str, ids: Iterable[str]) -> pd.DataFrame:
        rows = []
        for batch in self.view.batches([system, *([self.gold] if self.gold else [])], ids):
            gold, predicted = self._links(batch, system)
            judged = [(v.found or v.gold, v) for v in self._judge(gold, predicted)]
            for link, (outcome, right, given) in sorted(judged, key=lambda item: item[0] or ()):
                assert link
                document, mention = batch[link.document][0], (predicted if given else gold)[link]
                place = document.id, system, mention.name(document.text), link.start, link.end
                rows.append((*place, outcome, _cell(given), _cell(right)))
        columns = ["Text", "System", "Name", "Start", "End", "Outcome", "Its link", "Gold link"]
        table = pd.DataFrame(rows, columns=columns)
        return table if self.gold else table.drop(columns=["Outcome", "Gold link"])

    def output(self, layer: str) -> pd.DataFrame:
        rows = [
            (d.id, layer, m.start, m.end, m.name(d.text), m.label, m.link or NIL, m.confidence)
            for d, layers in self.view.annotated([layer])
            for m in layers.get(layer, Annotation()).mentions
        ]
        columns = ["document", "layer", "start", "end", "name", "label", "link", "confidence"]
        return pd.DataFrame(rows, columns=columns)

    def amount(self, layer: str) -> int:
        return int(_graph_counts(self.view, layer).sum())

    def _links(
        self, batch: Sequence[Annotated], system: str
    ) -> tuple[dict[Link, Mention], dict[Link, Mention]]:
        gold, predicted = (
            [layers.get(name or "", Annotation()) for _, layers in batch]
            for name in (self.gold, system)
        )
        truth, given = (
            scored_links(side, gold, count_nil=self.count_nil, labels=self.choices.labels)
            for side in (gold, predicted)
        )
        return truth, given

    def _judge(self, gold: Iterable[Link], predicted: Iterable[Link]) -> list[LinkOutcome]:
        if self.gold is None:
            return [LinkOutcome("", None, link) for link in predicted]
        return judge(list(gold), list(predicted), self.pairing)


def _mark(mention: Mention, outcome: str) -> Highlight:
    link = mention.link
    return Highlight(
        mention.start,
        mention.end,
        outcome,
        short(link),
        address(link),
        canonical(link),
        mention.label,
    )


def _cell(link: Link | None) -> str:
    return link.entity if link else ""


def _graph_counts(view: View, layer: str) -> "pd.Series[int]":
    """How many of a layer's links go to each graph, or to NIL."""

    def compute(batch: pd.DataFrame) -> pl.DataFrame:
        linked = view.study.linked(layer, batch["key"].tolist())
        tally = Counter(
            (document.id, graph_of(mention.link) or NIL)
            for document, layers in view.annotated([layer], batch.index[batch["key"].isin(linked)])
            for mention in layers[layer].mentions
            if mention.link
        )
        rows = [(batch.index.get_loc(id_), graph, links) for (id_, graph), links in tally.items()]
        return pl.DataFrame(rows, {"document": int, "graph": str, "links": int}, orient="row")

    counts = view.stored("graphs", [layer], compute).group_by("graph").agg(pl.sum("links"))
    return counts.sort("graph").collect().to_pandas().set_index("graph")["links"]


def _main_graph(view: View, layer: str) -> str | None:
    counts = _graph_counts(view, layer).drop(NIL, errors="ignore")
    return str(counts.idxmax()) if len(counts) else None
