"""Which tagger comes first, by each way of counting, and sentences that say so."""

from dataclasses import replace

import pandas as pd

from scoring.modes import MODES
from tagwise.compare.comparison import Comparison
from tagwise.corpus.labels import describe
from tagwise.query.catalogue import layer_size
from tagwise.query.choices import filled_layers
from tagwise.wording import listed

LEANINGS = {
    0.0: "Only wrong names matter (precision)",
    0.5: "A wrong name is worse (F0.5)",
    1.0: "Both are as bad (F1)",
    2.0: "A missed name is worse (F2)",
    float("inf"): "Only missed names matter (recall)",
}
"""Answers to 'Which is worse for you?', by their beta."""


def measure_name(beta: float) -> str:
    """Returns what the F-score with this weight is called: F1, F2, precision."""
    return {0: "precision", float("inf"): "recall"}.get(beta) or f"F{beta:.2g}"


def with_named_f(scores: pd.DataFrame, beta: float) -> pd.DataFrame:
    """Returns a table for a download, in which the column `f` is named after its weight."""
    names = {f"f{end}": f"{measure_name(beta).lower()}{end}" for end in ("", "_low", "_high")}
    repeated = [old for old, new in names.items() if new in scores]
    return scores.drop(columns=["total", *repeated], errors="ignore").rename(columns=names)


def total(scores: pd.DataFrame, which: str = "micro") -> pd.DataFrame:
    return scores[scores["total"] & (scores["label"] == which)]


def best(rows: pd.DataFrame, column: str) -> list[str]:
    """The systems with the highest value, as far as one decimal shows."""
    values = rows[column].round(1)
    return list(rows.loc[values == values.max(), "system"])


def ranking_by_label(scores: pd.DataFrame) -> pd.DataFrame:
    """Tables 6 and 7 of the paper, for any beta: rows of `scores` with their `rank`."""
    rows = scores[~scores["total"] | (scores["label"] == "micro")]
    ranks = rows["f"].round(1).groupby([rows["label"], rows["total"]])
    return rows.assign(rank=ranks.rank(method="min", ascending=False).astype(int))


def ranking_sentence(scores: pd.DataFrame, beta: float) -> str:
    leaders = best(total(scores), "f")
    wins: dict[str, list[str]] = {}
    for label, rows in scores[~scores["total"]].groupby("label", sort=False):
        if not set(winners := best(rows, "f")) & set(leaders):
            wins.setdefault(listed(winners), []).append(str(label) or describe(""))
    others = [f"{system} on {listed(labels)}" for system, labels in wins.items()]
    lead = f"By {measure_name(beta)}, {listed(leaders)} {'leads' if len(leaders) == 1 else 'lead'}"
    if scores["system"].nunique() == 1:
        return f"{leaders[0]} scores {total(scores)['f'].iloc[0]:.0f} by {measure_name(beta)}."
    if scores["total"].all():
        return f"{lead}."
    return f"{lead} overall, but {'; '.join(others)}." if others else f"{lead} on every label."


def scores_by_mode(comparison: Comparison) -> pd.DataFrame:
    """All score tables in one. Tokens count as a mode only where the gold has its own."""
    modes = [
        m
        for m in comparison.modes
        if comparison.has_tokens or not m.on_tokens or m is comparison.mode
    ]
    tables = {mode.name: comparison.scores(mode) for mode in modes}
    return pd.concat(tables, names=["mode"]).reset_index("mode").reset_index(drop=True)


def modes_sentence(by_mode: pd.DataFrame, beta: float, mode: str, which: str = "micro") -> str:
    """Says who is first in `mode`, and in which modes another is. It follows a first clause."""
    totals = total(by_mode, which)
    if "tp" in totals and not totals[["tp", "fp", "fn"]].to_numpy().any():
        return "there is no name with these labels."
    measure = f"macro {measure_name(beta)}" if which == "macro" else measure_name(beta)
    firsts = {str(name): best(rows, "f") for name, rows in totals.groupby("mode", sort=False)}
    leaders = firsts[mode]
    if totals["system"].nunique() == 1:
        return f"{leaders[0]} scores as follows ({measure})."
    lead = f"{listed(leaders)} {'has' if len(leaders) == 1 else 'share'} the best {measure}"
    others: dict[str, list[str]] = {}
    for name, winners in firsts.items():
        if not set(leaders) <= set(winners):
            others.setdefault(listed(winners), []).append(MODES[name].title.lower())
    if not others:
        return f"{lead}, however you count." if len(firsts) > 1 else f"{lead}."
    rest = "; ".join(f"{systems} under {listed(modes)}" for systems, modes in others.items())
    return f"{lead} under {MODES[mode].title.lower()}, but {rest}."


def token_runs(comparison: Comparison) -> pd.DataFrame | None:
    """The paper's Table 2: each run on the gold's tokens (IOB match), beside the same tagger on
    raw text (exact span match), on the documents that they all cover. None without such a run."""
    layers = filled_layers(comparison.study)
    modes = {}
    for name, layer in layers.items():
        if layer.tokens_from and layer_size(comparison.study, comparison.gold).tokenised:
            modes[name] = "iob"
            for other in layers.values():
                same = all(
                    other.provenance.get(k) == layer.provenance.get(k) for k in ("tagger", "model")
                )
                if same and not other.tokens_from:
                    modes[other.name] = "exact"
    if not modes:
        return None
    choices = replace(comparison.choices, systems=tuple(modes), counting="standard")
    both = Comparison(comparison.study, choices)
    tables = {mode: both.scores(MODES[mode]) for mode in set(modes.values())}
    return pd.concat(
        tables[mode][tables[mode]["system"] == name].assign(mode=mode)
        for name, mode in modes.items()
    )


def token_runs_sentence(runs: pd.DataFrame, beta: float) -> str:
    means = total(runs).groupby("mode")["f"].mean()
    first = f"Given the gold's tokens, the taggers average {means['iob']:.1f} "
    first += f"(IOB match, {measure_name(beta)})"
    if "exact" not in means:
        return f"{first}. Run them on the raw text too, to see what their own splitting costs."
    return f"{first}; on raw text, as you would use them, {means['exact']:.1f} (span match)."
