"""A study's counts, and what can truthfully be said of them: on the page, in files and in print."""

from collections.abc import Iterator

import pandas as pd

from scoring.prevalence import FEWEST_PASSAGES
from tagwise.corpus.labels import describe
from tagwise.corpus.model import Layer
from tagwise.counts.table import PER_WORDS, Counts, rates
from tagwise.counts.uneven_errors import uneven_errors
from tagwise.derived.corrected_layer import correction_count, open_layer
from tagwise.derived.passage_gold import finished_passages, passage_layer
from tagwise.query.choices import Choices, labels_in
from tagwise.query.coverage import scope
from tagwise.query.dates import date_field, years
from tagwise.query.document_groups import LANGUAGE, UNKNOWN, groupings
from tagwise.query.short_names import short_names
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.wording import counted, listed


def counts_of(study: Study, choices: Choices, layer: str, grouping: str | None) -> Counts:
    """Returns the layer's counts, which know how the gold's passages were drawn."""
    passages = finished_passages(study) if _drawn_here(study, choices.gold) else []
    draws = {(passage.document, passage.span[0]): passage for passage in passages}
    return Counts(study, choices, layer, grouping, draws)


def saved_grouping(study: Study) -> str | None:
    """Returns the grouping that the user chose, or else the decade of the date.

    Documents that all lie in one decade go by year.
    """
    offered, field = groupings(study), date_field(study)
    period = "year" if (years(study) // 10).nunique() == 1 else "decade"
    default = field and f"{period}:{field}"
    chosen = study.settings.get(Saved.count_by, default)
    return chosen if chosen in offered else default if chosen else None


def first_label(study: Study, choices: Choices, layer: str) -> str:
    """Returns the label to show at first: a chosen one that the layer uses, if there is one."""
    used = labels_in(study, [layer], choices.label_map)
    return next((label for label in choices.labels if label in used), choices.labels[0])


def headline(counts: Counts, rows: pd.DataFrame) -> str:
    """Says what the rows of one label in `Counts.table` come to."""
    whole = rows.iloc[-1]
    said = (
        f"{describe(whole['label'])}: {_shown(counts)} has {counted(whole['found'], 'mention')} "
        f"{scope(counts.study, [counts.layer])}."
    )
    if pd.isna(whole["estimate"]):
        return f"{said} {raw_sentence(counts)}"
    if check := counts.spot_check:
        return (
            f"{said} By the spot check's {counted(check.sample().size, 'answer')} there are about "
            f"{whole['estimate']:,.0f} (95% interval {whole['low']:,.0f} to {whole['high']:,.0f})."
        )
    if whole["low"] == whole["high"]:
        return f"{said} The gold has {whole['estimate']:,.0f} in the same text."
    return (
        f"{said} Corrected with {_units(counts, whole['passages'])} of gold, that is about "
        f"{whole['estimate']:,.0f} (95% interval {whole['low']:,.0f} to {whole['high']:,.0f})."
    )


def raw_sentence(counts: Counts) -> str:
    """Says whose errors are in a count that was not corrected."""
    layer = counts.study.layer(counts.layer)
    if _is_only_answered(counts.study, layer) and not counts.study.layer(layer.inputs[0]).by_people:
        return "That count has the tagger's errors in it, except those that the answers mended."
    if layer.kind == "corrected":
        return "That count has the errors in it that you have not corrected."
    if counts.layer == counts.choices.gold or layer.by_people:
        return "These names are taken as right, so the count needs no correction."
    if layer.kind == "imported":
        return "That is a raw count, of the names as they stand in the files that you brought."
    return "That is a raw count, with the tagger's errors in it."


def extremes(rows: pd.DataFrame) -> str:
    """Names the groups with the highest and lowest corrected rate, unless that may be chance."""
    groups = rates(rows[:-1].dropna(subset="estimate"))
    groups = groups[groups["group"] != UNKNOWN]
    if len(groups) < 2:
        return ""
    least, most = (row for _, row in groups.sort_values("estimate").iloc[[0, -1]].iterrows())
    if most["low"] <= least["high"]:
        return "The intervals of the highest and the lowest group overlap, so claim no difference."
    opening = "Of the groups that can be corrected, the" if len(too_few(rows)) else "The"
    return (
        f"{opening} rate is highest in “{most['group']}” ({most['estimate']:,.0f} in {PER_WORDS:,} "
        f"words) and lowest in “{least['group']}” ({least['estimate']:,.0f})."
    )


def too_few(rows: pd.DataFrame) -> pd.DataFrame:
    """Returns those groups among one label's rows that lack the passages for a corrected count."""
    groups = rows[:-1]
    return groups[groups["estimate"].isna() & (groups["group"] != UNKNOWN) & (groups["words"] > 0)]


def cautions(counts: Counts, rows: pd.DataFrame) -> Iterator[str]:
    """Yields what a reader must know before trusting one label's rows."""
    if counts.gold is None:
        if counts.spot_check and len(rows) > 1 and rows["estimate"].notna().any():
            yield "A spot check corrects only the total. To correct each group, mark passages."
        if counts.layer == counts.choices.gold and counts.gold_stops_early:
            yield (
                f"{counts.layer} stops before the end of some texts. The words after its last "
                "name in each text are not counted."
            )
        return
    whole, lacking = rows.iloc[-1], too_few(rows)
    if not whole["passages"] and whole["label"] not in counts.gold_labels:
        yield f"{counts.gold} marks no names of this kind, so it cannot correct their count."
        return
    if pd.isna(whole["estimate"]):
        yield (
            f"Correcting the {'total' if len(rows) > 1 else 'count'} takes at least "
            f"{FEWEST_PASSAGES} passages of gold drawn from all texts, and there "
            f"{'is' if whole['passages'] == 1 else 'are'} {whole['passages']}."
        )
    if len(lacking):
        names = [f"“{group}”" for group in lacking["group"]]
        which = listed(names) if len(names) <= 4 else f"{len(names):,} of {len(rows) - 1:,} groups"
        yield f"Too few passages of gold (under {FEWEST_PASSAGES}) to correct {which}."
    estimated = (rows["low"] < rows["high"]).any()
    if estimated and counts.scaled:
        yield (
            f"{counts.gold} stops before the end of some texts, so each text counts as marked only "
            "up to its last name. The corrected counts hold only if the tagger errs alike in the "
            "rest."
        )
    elif estimated and not _drawn_here(counts.study, counts.gold):
        yield (
            f"{counts.gold} was not drawn at random in Tagwise. The corrected counts hold only "
            "if its texts are a random sample of these."
        )
    yield from uneven_errors(counts, whole["label"], _shown(counts))


def method(counts: Counts, table: pd.DataFrame) -> str:
    """Returns a sentence of method for an article."""
    layer = counts.study.layer(counts.layer)
    source = f"with {counts.layer}"
    if layer.kind == "corrected":
        tagger = next(iter(layer.made_from), "a tagger")
        source = f"in the names of {tagger} as we corrected them"
        if _is_only_answered(counts.study, layer):
            source = f"in the names of {tagger}, changed only where our spot check asked about one"
    elif layer.by_people or counts.layer == counts.choices.gold:
        source = f"in the annotations of {counts.layer}"
    said = (
        f"Mentions were counted {source}, {scope(counts.study, [counts.layer])}, and are given per "
        f"{PER_WORDS:,} words{_grouped_by(counts.grouping)}"
    )
    if counts.spot_check and table["estimate"].notna().any():
        return (
            f"{said}. The totals were corrected, with 95% intervals, by the spot check's estimate "
            "of all real names, on which its recall also rests."
        )
    if not (table["low"] < table["high"]).any():
        if table["estimate"].notna().any():
            return f"{said}, beside the counts in the gold."
        return (
            f"{said}."
            if counts.layer == counts.choices.gold
            else f"{said}, with no statistical adjustment."
        )
    size = max(len(counts.sample(label)) for label in counts.choices.labels)
    drawn = (
        "drawn at random"
        if _drawn_here(counts.study, counts.gold)
        else "taken to be a random sample"
    )
    if counts.scaled:
        return (
            f"{said}. The counts were scaled, with 95% intervals, by the ratio of the gold's names "
            f"to those found in {_units(counts, size)}, each up to its last marked name."
        )
    return (
        f"{said}. The counts were corrected for its errors, with 95% intervals, by "
        "prediction-powered inference (Angelopoulos et al. 2023) on "
        f"{_units(counts, size)} of gold, {drawn}."
    )


def _grouped_by(grouping: str | None) -> str:
    if grouping is None:
        return ""
    if grouping == LANGUAGE:
        return ", by the language of the text"
    period, _, field = grouping.partition(":")
    unit = "" if period == "field" else f"the {period} in "
    return f", by {unit}the metadata field “{field}”"


def _drawn_here(study: Study, gold: str | None) -> bool:
    return gold is not None and gold == passage_layer(study)


def _units(counts: Counts, number: int) -> str:
    return counted(number, "passage" if _drawn_here(counts.study, counts.gold) else "text")


def _is_only_answered(study: Study, layer: Layer) -> bool:
    """Whether corrected names differ from their tagger's by the spot check's answers alone."""
    return layer == open_layer(study) and bool(layer.inputs) and not correction_count(study)


def _shown(counts: Counts) -> str:
    layer, short = counts.study.layer(counts.layer), short_names(counts.study)
    if _is_only_answered(counts.study, layer):
        return f"{short.get(layer.inputs[0], layer.inputs[0])} (with your answers)"
    if layer.kind == "corrected":
        return " of ".join(["Your corrected version", *layer.made_from])
    return short.get(counts.layer, counts.layer)
