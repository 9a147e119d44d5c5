"""The editor: a stretch of text in which the user marks names, by mouse or keyboard."""

from collections.abc import Callable, Iterable, Sequence
from importlib.resources import files
from typing import NamedTuple

import streamlit as st

from tagwise.corpus.edits import Edit
from tagwise.corpus.labels import describe
from tagwise.corpus.model import Document, Mention, Span
from tagwise.query.choices import Choices
from tagwise.query.study_labels import labels_to_mark, study_labels
from tagwise.store.study import Study
from tagwise.ui.failures import keeping_refusal, show_kept_refusal

HOW = (
    "Select words with the mouse, or with the arrow keys (Shift for more), and press a label. "
    "That also relabels or resizes a name."
)
_AROUND = 120


class Marking(NamedTuple):
    """What the user did since the last time, in offsets of the document."""

    edits: list[Edit]
    mentions: list[Mention]
    """All that the editor shows now."""
    finished: bool


def annotator(
    study: Study,
    choices: Choices,
    document: Document,
    span: Span,
    mentions: Iterable[Mention],
    save: Callable[[Marking], object],
    *,
    key: str,
    finish: str | None = None,
    at: Span | None = None,
) -> None:
    """Shows a span of a document with its mentions, and calls `save` before the page is redrawn.

    With `finish`, the title of a button, the editor is the page's task: it takes the keyboard and
    shows a little of the text around the span. `at` is selected when it opens.
    """
    folder = files("tagwise.ui.names")
    component = st.components.v2.component(
        "tagwise_annotator",
        html='<div class="tagwise-annotator"></div>',
        css=(folder / "annotator.css").read_text(encoding="utf-8"),
        js=(folder / "annotator.js").read_text(encoding="utf-8"),
        isolate_styles=False,  # Browsers differ on selections inside a shadow root.
    )
    (start, end), text, state = span, document.text, st.session_state
    passage, saved, problem = repr([document.id, span]), f"{key} saved", f"{key} problem"

    def receive() -> None:
        """Streamlit may drop a message for a newer one, so each repeats the unconfirmed edits."""
        sent = state[key].get("sent")
        if not sent or sent["passage"] != passage:
            return
        editor, last = state.get(saved, (None, 0))
        new = [edit for n, *edit in sent["edits"] if editor != sent["editor"] or n > last]
        state[saved] = sent["editor"], sent["count"]
        edits = [Edit(start + a, start + b, label, nested) for a, b, label, nested in new]
        marks = [Mention(start + a, start + b, label) for a, b, label in sent["marks"]]
        with keeping_refusal(problem):
            save(Marking(edits, marks, sent["finished"]))

    shown = text[start:end].rstrip()
    marks = _clipped(mentions, start, start + len(shown))
    labels, colours = labels_to_mark(study, choices), study_labels(study)
    before, after = text[max(0, start - _AROUND) : start].strip(), text[end : end + _AROUND].strip()
    data = {
        "passage": passage,
        "saved": state.get(saved, (None, 0)),
        "text": shown,
        "before": f"…{before}" if finish and before else "",
        "after": f"{after}…" if finish and after else "",
        "marks": marks,
        "labels": [label._asdict() | {"title": describe(label.name)} for label in labels],
        "colours": {label: colours.colour(label) for _, _, label in marks}
        | {label.name: label.colour for label in labels},
        "finish": finish,
        "at": at and next(iter(_clipped([Mention(*at, "")], start, start + len(shown))), None),
    }
    component(data=data, key=key, on_sent_change=receive)
    show_kept_refusal(problem)


def _clipped(mentions: Iterable[Mention], start: int, end: int) -> Sequence[tuple[int, int, str]]:
    touching = (m for m in mentions if m.start < end and start < m.end)
    return sorted(
        {(max(m.start, start) - start, min(m.end, end) - start, m.label) for m in touching}
    )
