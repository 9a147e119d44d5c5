"""Content extractors against a gold text, their text as a corpus, and their effect on names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from scoring.counting import COUNTS
from scoring.scores import RATIOS, Score, with_ratios
from scoring.tasks import MISSED, SURPLUS
from scoring.tasks.content import (
    GRAMS,
    POSTS,
    SIMILARITIES,
    WORDS,
    Likeness,
    averaged,
    compare_grams,
    compare_posts,
    compare_words,
    differences,
    pooled,
)
from tagwise.corpus.extraction import posts_of, text_of
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.model import Annotation, Document, squeeze
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import covered_documents, layer_size, metadata
from tagwise.query.choices import Choices
from tagwise.query.derived_tables import derived_table, only
from tagwise.query.versions import revisions
from tagwise.query.view import BATCH, View
from tagwise.store.study import Study
from tagwise.tasks.base import SCORE_COLUMNS, Evaluation, Highlight, Panel

_COLUMNS = ["document", "label", *Likeness._fields]
_TYPES = dict.fromkeys(COUNTS, "int64") | dict.fromkeys(SIMILARITIES, "float64")

EXTRACTOR, PAGE = "extractor", "web page"
"""The metadata that say where such a text came from."""


def content_layers(study: Study) -> list[str]:
    return [name for name in study.layers("content") if layer_size(study, name).documents]


def extractions(
    study: Study, layer: str, ids: Sequence[str] | None = None
) -> Iterator[tuple[str, Annotation]]:
    """Yields what a layer holds for these pages (by default all), in their order."""
    wanted = study.ids(None) if ids is None else ids
    for first in range(0, len(wanted), BATCH):
        batch_ids = wanted[first : first + BATCH]
        annotations = study.annotations(layer, batch_ids)
        yield from ((id_, annotations[id_]) for id_ in batch_ids if id_ in annotations)


@dataclass(frozen=True)
class Content(Evaluation):
    task = "content"
    unit = "page"
    item = "word"
    headline = "macro"
    outcome_words = {MISSED: "lost", SURPLUS: "surplus"}  # noqa: RUF012

    def titles(self) -> "pd.Series[str]":
        def read() -> "pd.Series[str]":
            pages = self.study.entries("html")
            titles = [str(page.metadata.get("url") or page.id) for page in pages]
            return pd.Series(titles, index=[page.id for page in pages], dtype="str")

        study = self.study
        return get_or_compute("pages", revisions(study), read, lambda t: 300 * len(t))

    @cached_property
    def documents(self) -> pd.Index:
        return covered_documents(self.study, self.layers, "html").index

    def counts(self, system: str, measure: str = WORDS) -> pd.DataFrame:
        return only(self._rows(system), document=self.documents, label=[measure])

    def scores(self) -> pd.DataFrame:
        """Returns by distinct words `micro` and `macro`, then `4-grams` and, for forums,
        `posts`."""
        rows = []
        for system in self.systems:
            words, posts = self.counts(system), self.counts(system, POSTS)
            measures = {
                GRAMS: averaged(self.counts(system, GRAMS)),
                **({POSTS: pooled(posts)} if len(posts) else {}),
                "micro": pooled(words),
                "macro": averaged(words),
            }
            rows += [{"system": system, "label": label, **row} for label, row in measures.items()]
        return pd.DataFrame(rows, columns=[*SCORE_COLUMNS, *SIMILARITIES])

    def panels(self, document: str, system: str) -> list[Panel]:
        extracted = self._text(system, document)
        if self.gold is None:
            return [Panel(system, extracted, ())]
        gold = self._text(self.gold, document)
        lost, surplus = get_or_compute(
            ("differences", document),
            revisions(self.study, [self.gold, system]),
            lambda: differences(gold, extracted),
            lambda sides: 150 * sum(map(len, sides)),
        )
        return [
            Panel(self.gold, gold, [Highlight(*span, MISSED) for span in lost]),
            Panel(system, extracted, [Highlight(*span, SURPLUS) for span in surplus]),
        ]

    def outcomes(self, system: str, ids: Iterable[str]) -> pd.DataFrame:
        wanted = list(ids)
        if self.gold is None:
            pages = extractions(self.study, system, wanted)
            word_counts = [(id_, system, len(text_of(a).split())) for id_, a in pages]
            return pd.DataFrame(word_counts, columns=["Page", "System", "Words"])
        rows = self._rows(system)
        rows = with_ratios(only(rows, document=wanted)).assign(system=system)
        names = ["Page", "System", "Compared", "Shared", "Surplus", "Lost"]
        names += ["Precision", "Recall", "F1", "Levenshtein", "Jaccard"]
        columns = ["document", "system", "label", *COUNTS, *RATIOS, *SIMILARITIES]
        return rows[columns].set_axis(names, axis=1).round(2)

    def output(self, layer: str) -> pd.DataFrame:
        rows = [
            (id_, layer, number if "posts" in annotation.extra else None, text)
            for id_, annotation in extractions(self.study, layer)
            for number, text in enumerate(posts_of(annotation) or [""], start=1)
        ]
        table = pd.DataFrame(rows, columns=["page", "layer", "post", "text"])
        return table.astype({"post": "Int64"})

    def amount(self, layer: str) -> int:
        return get_or_compute(
            "extracted words",
            revisions(self.study, [layer]),
            lambda: sum(len(text_of(a).split()) for _, a in extractions(self.study, layer)),
        )

    def _text(self, layer: str, page: str) -> str:
        return text_of(self.study.annotations(layer, [page]).get(page, Annotation()))

    def _rows(self, system: str) -> pd.DataFrame:
        def compute(batch: Sequence[Annotated]) -> pd.DataFrame:
            rows = [(d.id, *row) for d, a in batch for row in _compare(a[self.truth], a[system])]
            return pd.DataFrame(rows, columns=_COLUMNS).astype(_TYPES)

        view = View(self.study, Choices())
        return derived_table(view, "extraction", [self.truth, system], compute, "html")


def _compare(gold: Annotation, extracted: Annotation) -> Iterator[tuple[object, ...]]:
    texts = text_of(gold), text_of(extracted)
    yield WORDS, *compare_words(*texts)
    yield GRAMS, *compare_grams(*texts)
    if "posts" in gold.extra:
        yield from ((POSTS, *post) for post in compare_posts(posts_of(gold), posts_of(extracted)))


def make_corpus(study: Study, layer: str) -> int:
    """Adds a text for each page from which the layer took any. Returns how many were new."""
    study = study.whole
    known = set(study.ids(None))
    pages = {entry.id: entry.metadata for entry in study.entries("html")}
    before = study.document_count()
    study.add_documents(
        Document(id_, text, {**pages.get(page, {}), EXTRACTOR: layer, PAGE: page})
        for page, annotation in extractions(study, layer)
        if (id_ := f"{page} ({layer})") not in known and (text := text_of(annotation)).strip()
    )
    return study.document_count() - before


def corpora(study: Study) -> dict[str, dict[str, str]]:
    """Returns, for each extractor whose text is in the corpus, the id of its text of each page."""
    fields = metadata(study)
    text_ids: dict[str, dict[str, str]] = defaultdict(dict)
    if {EXTRACTOR, PAGE} <= set(fields):
        for id_, extractor, page in fields[[EXTRACTOR, PAGE]].dropna().itertuples():
            text_ids[extractor][page] = id_
    return dict(text_ids)


def effect_on_names(study: Study, tagger: str, reference: str) -> pd.DataFrame:
    """Returns, by extractor, how many of a tagger's names in the reference's text it keeps.

    An extractor that took nothing from a page has lost its names. Untagged texts are left out.
    """
    choices = Choices(label_map=study.settings.label_map)
    view, texts = View(study, choices), corpora(study)

    def names(extractor: str, pages: list[str]) -> dict[str, set[tuple[str, str]]]:
        made = texts[extractor]
        empty = (p for p, a in extractions(study, extractor, pages) if not text_of(a).strip())
        names_by_page: dict[str, set[tuple[str, str]]] = {page: set() for page in empty}
        for text, layers in view.annotated([tagger], [made[p] for p in pages if p in made]):
            if tagger in layers:
                mentions = layers[tagger].mentions
                names_by_page[text.metadata[PAGE]] = {
                    (m.label, squeeze(m.name(text.text))) for m in mentions
                }
        return names_by_page

    def read() -> pd.DataFrame:
        others = [name for name in texts if name != reference and name in study.layers("content")]
        totals, sizes = dict.fromkeys(others, Score()), dict.fromkeys(others, 0)
        pages = list(texts.get(reference, ()))
        for first in range(0, len(pages), BATCH):
            truth = names(reference, pages[first : first + BATCH])
            for other in others:
                for page, given in names(other, list(truth)).items():
                    gold = truth[page]
                    totals[other] += Score(len(gold & given), len(given - gold), len(gold - given))
                    sizes[other] += 1
        rows = [(name, sizes[name], s.tp, s.fn, s.fp) for name, s in totals.items() if sizes[name]]
        columns = ["Extractor", "Pages", "Same names", "Lost names", "Surplus names"]
        return pd.DataFrame(rows, columns=columns)

    state = view.revisions([tagger, *study.layers("content")])
    return get_or_compute(("effect on names", tagger, reference), state, read)
