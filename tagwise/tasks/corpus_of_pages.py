"""Extracted text as a corpus for NER, and what the choice of extractor does to the names found."""

from collections import defaultdict

import pandas as pd

from scoring.scores import Score
from tagwise.corpus.extraction import text_of
from tagwise.corpus.model import Document, squeeze
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import metadata
from tagwise.query.choices import Choices
from tagwise.query.view import BATCH, View
from tagwise.store.study import Study
from tagwise.tasks.content import extractions

EXTRACTOR, PAGE = "extractor", "web page"
"""The metadata that say where such a text came from."""


def make_corpus(study: Study, layer: str) -> int:
    """Adds a text for each page from which the layer took any. Returns how many were new."""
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
