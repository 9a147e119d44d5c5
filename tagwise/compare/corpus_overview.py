"""What a study holds, for the Corpus page: the paper's Table 1, its documents and its layers."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import pandas as pd
import polars as pl

from tagwise.compare.document_view import text_at
from tagwise.corpus import segments
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.labels import describe
from tagwise.corpus.layer_descriptions import describe_models
from tagwise.corpus.model import UNPLACED, Layer
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, layer_size, with_ids
from tagwise.query.choices import Choices
from tagwise.query.coverage import part_clause
from tagwise.query.derived_tables import derived_table
from tagwise.query.view import View
from tagwise.store.study import Study
from tagwise.wording import counted, listed

COUNTED_AT_ONCE = 5_000_000
"""A corpus of more characters is counted when the user asks."""
_SIZES = ("Words and punctuation (tokens)", "Sentences")
_OWN_TAGGERS = {"list": "Your list", "trained": "Trained here, from"}
_MADE = {
    "tagger": "A tagger",
    "human": "People",
    "vote": "A vote",
    "combination": "A learned combination",
    "imported": "A file",
}


def is_large(study: Study) -> bool:
    return bool(catalogue(study)["length"].sum() > COUNTED_AT_ONCE)


def statistics(study: Study, choices: Choices, layer: str | None) -> pd.DataFrame:
    """Returns names, tokens and sentences per document, in the documents that the layer covers.

    Names are counted through no lens. A layer with its own tokens is measured in those.
    """
    key, state = ("statistics", choices.labels), _view(study, choices).revisions([layer])
    return get_or_compute(key, state, lambda: _statistics(study, choices, layer))


def _statistics(study: Study, choices: Choices, layer: str | None) -> pd.DataFrame:
    rows = _counts(study, choices, layer) if layer else text_sizes(study)
    sizes = rows[rows["label"] == ""].set_index("document") if layer else rows
    series = {}
    if layer:
        names = rows[rows["label"] != ""]
        for label in choices.labels:
            per_document = names[names["label"] == f"={label}"].set_index("document")["names"]
            series[describe(label)] = per_document.reindex(sizes.index, fill_value=0)
        if series:
            series["All of these names"] = pd.concat(series, axis=1).sum(axis=1)
    series |= dict(zip(_SIZES, (sizes["tokens"], sizes["sentences"]), strict=True))
    table = [(name, s.sum(), s.mean(), s.median(), s.max(), s.std()) for name, s in series.items()]
    columns = ["What", "Count", "Mean per document", "Median", "Most", "Standard deviation"]
    return pd.DataFrame([*table, ("Documents", len(sizes), *[None] * 4)], columns=columns).round(1)


def statistics_sentence(study: Study, table: pd.DataFrame, layer: str | None) -> str:
    rows = table.set_index("What")
    documents = counted(int(rows["Count"]["Documents"]), "document")
    if "All of these names" in rows.index:
        total, median, most = rows.loc["All of these names"][["Count", "Median", "Most"]].to_numpy()
        said = f"{layer} marks {counted(int(total), 'name')} in {documents}"
        said += part_clause(study, [layer]) if layer else ""
    else:
        total, median, most = rows.loc[_SIZES[0]][["Count", "Median", "Most"]].to_numpy()
        said = f"The corpus has {counted(int(total), 'token')} in {documents}"
    if rows["Count"]["Documents"] < 2:
        return f"{said}."
    return f"{said}: {median:,.0f} in a typical one, and {most:,.0f} at most."


def layer_table(study: Study, choices: Choices, *, count: bool) -> pd.DataFrame:
    """Returns a row for each layer, with its size.

    Flagged names are those whose position is wrong. Finding them means reading every text.
    """
    rows = []
    for name, layer in study.layers(None).items():
        size = layer_size(study, name)
        counts = count and layer.task == "ner"
        flagged = int(_flagged(study, choices, name)["flagged"].sum()) if counts else None
        shown = f"{name} (the gold)" if name == choices.gold else name
        names = size.mentions if layer.task == "ner" else None
        rows.append((shown, origin(layer), size.documents, names, flagged))
    table = pd.DataFrame(rows, columns=["Layer", "Made by", "Documents", "Names", "Flagged"])
    table = table.astype({"Names": "Int64", "Flagged": "Int64"})
    return table if count else table.drop(columns="Flagged")


def origin(layer: Layer) -> str:
    provenance = layer.provenance
    if layer.kind in ("corrected", "version") and layer.made_from:
        return f"Corrections to {layer.made_from[0]}"
    detail = describe_models(layer)
    detail = detail or provenance.get("file") or provenance.get("note", "")
    detail = listed(layer.made_from) if layer.is_combined and layer.made_from else detail
    made = _MADE["human" if layer.by_people else layer.kind]
    made = _OWN_TAGGERS.get(str(provenance.get("tagger")), made)
    return f"{made}: {detail}" if detail else made


def flagged_names(
    study: Study, choices: Choices, layer: str, limit: int | None = None
) -> pd.DataFrame:
    """Returns the names, up to `limit`, whose position does not hold what their source quoted."""
    rows = _flagged(study, choices, layer)
    ids = rows["document"].tolist()[:limit]
    misplaced = [
        (document.id, m.start, m.end, m.label, m.text, text_at(m, document.text))
        for document, layers in _view(study, choices).annotated([layer], ids)
        for m in layers[layer].mentions
        if (m.start, m.end) != (UNPLACED, UNPLACED) and not m.fits(document.text)
    ]
    columns = ["Document", "Start", "End", "Label", "The source says", "The text has there"]
    return pd.DataFrame(misplaced[:limit], columns=columns)


def _view(study: Study, choices: Choices) -> View:
    return View(study, Choices(label_map=choices.label_map))


def _flagged(study: Study, choices: Choices, layer: str) -> pd.DataFrame:
    view = _view(study, choices)

    def compute(batch: pd.DataFrame) -> pl.DataFrame:
        (mentions,) = view.tables([layer], batch)
        wrong = mentions.document[
            ~mentions.fits & ((mentions.start != UNPLACED) | (mentions.end != UNPLACED))
        ]
        return pl.DataFrame({"document": wrong}).group_by("document").len("flagged")

    return with_ids(study, view.stored("flagged", [layer], compute).sort("document"))


def text_sizes(study: Study) -> pd.DataFrame:
    """Returns each text's number of `tokens` and `sentences`, by id."""

    def compute(batch: Sequence[Annotated]) -> pd.DataFrame:
        texts = (document for document, _ in batch)
        rows = [
            (d.id, segments.count_words(d.text), len(segments.sentences(d.text))) for d in texts
        ]
        table = pd.DataFrame(rows, columns=["document", "tokens", "sentences"])
        return table.astype({"tokens": int, "sentences": int})

    sizes = derived_table(View(study, Choices()), "text sizes", [], compute)
    return sizes.astype({"document": "str"}).set_index("document")


def _counts(study: Study, choices: Choices, layer: str) -> pd.DataFrame:
    """Returns, for each document, a row with the label '' that holds its tokens and sentences,
    and a row for each label, written as '=PER', that holds its number of names."""

    def compute(batch: Sequence[Annotated]) -> pd.DataFrame:
        rows = []
        for document, layers in batch:
            mentions, tokenised = layers[layer].mentions, layers[layer].tokens
            size = (sum(map(len, tokenised)), len(tokenised)) if tokenised else sizes()[document.id]
            rows.append((document.id, "", 0, *size))
            labels = Counter(mention.label for mention in mentions)
            rows += [(document.id, f"={label}", n, 0, 0) for label, n in labels.items()]
        numbers = ["names", "tokens", "sentences"]
        table = pd.DataFrame(rows, columns=["document", "label", *numbers])
        return table.astype(dict.fromkeys(numbers, int))

    @cache
    def sizes() -> dict[str, tuple[int, int]]:
        rows = text_sizes(study).itertuples()
        return {id_: (tokens, sentences) for id_, tokens, sentences in rows}

    return derived_table(_view(study, choices), "table 1", [layer], compute)
