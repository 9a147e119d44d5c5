"""The concordance of errors with its filters, and the names that the gold may have wrong."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import streamlit as st

from scoring.error_classes import CLASSES
from scoring.outcomes import OUTCOMES
from tagwise.compare.comparison import Comparison
from tagwise.corpus.labels import describe
from tagwise.explain import suspects
from tagwise.explain.breakdowns import facets
from tagwise.explain.concordance import KINDS, Concordance, Selection
from tagwise.explain.lines import Line, lines
from tagwise.explain.mistakes import FAMILIES
from tagwise.judgements.causes import CAUSES, causes
from tagwise.query.short_names import short_names
from tagwise.ui.address import change, in_address
from tagwise.ui.explain.line_list import line_list
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain, sentence
from tagwise.wording import shortened

_ERRORS = CLASSES | {"wrong label": "Only the label is wrong"}
_ERRORS |= {key: family.title for key, family in FAMILIES.items()}


def concordance(comparison: Comparison) -> None:
    selection = Selection.of(st.query_params.to_dict())
    _filters(comparison, selection)
    _narrowings(comparison, selection)
    errors = Concordance(comparison, selection)
    sentence(errors.sentence())
    short = short_names(comparison.study)
    line_list(
        comparison.study,
        comparison.choices,
        "concordance",
        total=len(errors),
        read=errors.lines,
        what=lambda line: (
            CLASSES[line.error],
            _counts_as(line, short[line.system], len(errors.systems)),
        ),
    )


def _counts_as(line: Line, system: str, systems: int) -> str:
    counts = f"Counts as {OUTCOMES[line.outcome].lower()}"
    return f"{counts} for {system}" if systems > 1 else counts


def _filters(comparison: Comparison, selection: Selection) -> None:
    study, marked = comparison.study, Counter(causes(comparison.study).values())
    short = short_names(study)

    def choose(title: str, name: str, values: Iterable[str], show: Callable[[str], str]) -> None:
        """A value from the address that is not on offer is shown too, so it can be taken off."""
        given = getattr(selection, name)
        options = list(dict.fromkeys([*values, *([] if given is None else [given])]))
        st.selectbox(
            title, options, None, show, placeholder="All", **in_address(study, name, options)
        )

    columns = iter(st.columns([4, 6, 4, 5, 4, *([4] if marked or selection.cause else [])]))
    with next(columns):
        choose("Tagger", "system", comparison.systems, lambda name: short.get(name, name))
    with next(columns):
        kind = in_address(study, "kind", KINDS, "errors")
        st.selectbox("Show", list(KINDS), format_func=lambda key: KINDS[key][0], **kind)
    with next(columns):
        choose("Label", "label", comparison.choices.labels, describe)
    with next(columns):
        offered = [key for key in FAMILIES if comparison.mode.pairing or key != "edges"]
        choose("Kind of error", "error", offered, lambda key: _ERRORS.get(key, key))
    with next(columns):
        search = bound(study, "search", selection.search or "", lambda s: change(search=s or None))
        st.text_input("Search", placeholder="Name or document", **search)
    for column in columns:
        with column:
            choose("Marked cause", "cause", marked, lambda key: CAUSES.get(key, key))


def _narrowings(comparison: Comparison, selection: Selection) -> None:
    """Shows a button to take off each filter that a click has set, and that has no field."""
    facet = facets(comparison.study).get(selection.facet or "")
    chips = [
        ("name", selection.name, "Name", {"name": None}),
        ("other", selection.other, "The other side has", {"other": None}),
        ("group", facet and selection.group, facet, {"facet": None, "group": None}),
    ]
    if shown := [chip for chip in chips if chip[1] is not None]:
        with st.container(horizontal=True):
            for key, value, title, without in shown:
                st.button(
                    plain(f"{title}: {shortened(str(value), 50)}"),
                    key=f"without-{key}",
                    icon=":material/close:",
                    size="small",
                    help="Take this filter off",
                    on_click=change,
                    kwargs=without,
                )


def doubtful_gold(comparison: Comparison) -> None:
    doubtful = suspects.suspects(comparison)
    sentence(suspects.suspects_sentence(comparison, doubtful))
    sizes = doubtful["doubt"].value_counts()
    doubts = [doubt for doubt in suspects.DOUBTS if doubt in sizes]
    if not doubts:
        return
    doubt = st.pills(
        "Why the gold may be wrong",
        doubts,
        format_func=lambda key: f"{suspects.DOUBTS[key]} ({sizes[key]:,})",
        required=True,
        label_visibility="collapsed",
        **in_address(comparison.study, "doubt", doubts, doubts[0]),
    )
    rows = doubtful[doubtful["doubt"] == doubt]

    def read(first: int, count: int) -> Iterator[Line]:
        return lines(comparison.view, comparison.gold, rows.iloc[first : first + count])

    st.caption(
        "Taggers can all be wrong in the same way. Correcting only where they disagree with the "
        "gold raises their scores, so check with the text, not with the majority."
    )
    line_list(
        comparison.study,
        comparison.choices,
        "doubtful-gold",
        total=len(rows),
        read=read,
        what=lambda line: ("An unusual label" if doubt == "mixed" else CLASSES[line.error], ""),
        sides=(
            "The gold has",
            f"{rows['system'].iloc[0]} has" if doubt == "mixed" else "The taggers have",
        ),
    )
