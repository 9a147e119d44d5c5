"""How likely each word of a corpus is to be part of a name, learned from what taggers marked in it.

No language is assumed. Capitals count for as much as they tell in these texts, which is little in
German and nothing in Arabic. Spellings, endings and neighbouring words carry the rest.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import regex

from scoring.scores import Floats
from scoring.spot_check.rates import logistic
from scoring.table import Flags, Ints
from tagwise.corpus.model import Span

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_WORD = regex.compile(rf"(?V1){_UNSPACED}|[[\p{{L}}\p{{M}}\p{{Nd}}]--{_UNSPACED}]+")
_OPENS_SENTENCE = regex.compile(r"[\p{Sentence_Terminal}:\n]")
_MARKED, _LEAST = 0.5, 1e-4
"""The chance of a word that a tagger marked, and the least chance of any word."""
_FITTED_ON = 60_000


class Words(NamedTuple):
    """A column each for the words of some texts, in order."""

    document: Ints
    start: Ints
    end: Ints
    chance: Floats


def likely_names(texts: Sequence[str], marked: Sequence[Sequence[Span]]) -> Words:
    """Returns every word of the texts. `marked` are the taggers' names in each."""
    table = pl.concat(_words(n, *pair) for n, pair in enumerate(zip(texts, marked, strict=True)))
    is_marked = table["marked"].to_numpy()
    chance = _fitted(_features(table), is_marked) if len(table) else np.zeros(0)
    chance = np.where(is_marked, _MARKED, chance.clip(_LEAST, _MARKED))
    document, start, end = (table[name].to_numpy() for name in ("document", "start", "end"))
    return Words(document, start, end, chance)


def touched(starts: Ints, ends: Ints, spans: Sequence[Span] | Ints) -> Flags:
    """Returns which of one text's words, given in order, overlap any of the spans."""
    edges, change = np.array(spans, np.int64).reshape(-1, 2), np.zeros(len(starts) + 1, np.int64)
    edges = edges[edges[:, 0] < edges[:, 1]]
    np.add.at(change, np.searchsorted(ends, edges[:, 0], side="right"), 1)
    np.add.at(change, np.searchsorted(starts, edges[:, 1]), -1)
    return change.cumsum()[:-1] > 0


def _words(number: int, text: str, marked: Sequence[Span]) -> pl.DataFrame:
    spans = np.array([word.span() for word in _WORD.finditer(text)], np.int64).reshape(-1, 2)
    starts, ends = spans.T
    stops = [0, *(stop.start() for stop in _OPENS_SENTENCE.finditer(text))]
    return pl.DataFrame(
        {
            "document": np.full(len(spans), number),
            "start": starts,
            "end": ends,
            "word": pl.Series([text[start:end] for start, end in spans.tolist()], dtype=pl.String),
            "opens": np.isin(np.arange(len(spans)), np.searchsorted(starts, stops)),
            "marked": touched(starts, ends, marked),
        }
    )


def _features(table: pl.DataFrame) -> Floats:
    """No share counts the word itself, or a marked word would give its own answer away."""
    word, folded, marked = pl.col("word"), pl.col("folded"), pl.col("marked").cast(pl.Float64)
    usual = (int(table["marked"].sum()) + 1) / (len(table) + 2)

    def share_elsewhere(flag: pl.Expr, key: pl.Expr, prior: float) -> pl.Expr:
        share = (flag.sum().over(key) - flag + prior) / pl.len().over(key)
        return (share / (1 - share)).log() - float(np.log(prior / (1 - prior)))

    def share_in_other_words(key: pl.Expr) -> pl.Expr:
        once = marked / pl.len().over(folded)
        words = (1 / pl.len().over(folded)).sum().over(key)
        share = (once.sum().over(key) - marked.mean().over(folded) + 2 * usual) / (words + 1)
        return (share / (1 - share)).log()

    capital = word.str.contains(r"^\p{Lu}").cast(pl.Float64)
    rarity = 1 / pl.len().over(folded).sqrt()
    columns = [
        capital,
        capital * pl.col("opens"),
        capital * rarity,
        rarity,
        word.str.contains(r"^\p{Lu}{2}"),
        word.str.contains(r"\d"),
        word.str.len_chars() <= 2,
        word.str.len_chars().log(),
        share_elsewhere(marked, word, usual),
        share_elsewhere(marked, folded, usual),
        share_elsewhere(marked, pl.col("before"), usual),
        share_elsewhere(marked, pl.col("after"), usual),
        share_elsewhere(capital, folded, 0.5),
        share_in_other_words(folded.str.tail(3)),
        share_in_other_words(folded.str.head(3)),
    ]
    table = table.with_columns(folded=word.str.to_lowercase())
    table = table.with_columns(before=folded.shift(1), after=folded.shift(-1))
    named = (column.cast(pl.Float64).alias(str(n)) for n, column in enumerate(columns))
    return table.select(*named, constant=pl.lit(1.0)).to_numpy()


def _fitted(features: Floats, marked: Flags) -> Floats:
    """A logistic regression with a standard normal prior, by Newton's method on a sample."""
    step = 1 + len(features) // _FITTED_ON
    rows, wanted, weights = features[::step], marked[::step], np.zeros(features.shape[1])
    for _ in range(12):
        chance = logistic(rows @ weights)
        curvature = (rows.T * (chance * (1 - chance))) @ rows + np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (wanted - chance) - weights)
    return logistic(features @ weights)
