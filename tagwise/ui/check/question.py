"""One question of the spot check, with the buttons and keys that answer it."""

from functools import partial

import streamlit as st

from scoring.spot_check.pool import PooledName
from scoring.spot_check.unmarked import WORD
from tagwise.corpus.label_set import LabelSet
from tagwise.corpus.model import Mention, Span
from tagwise.corpus.segments import words
from tagwise.decide.question_markup import in_sentence
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.stated_answers import ABOUT_TITLES, kind_of, likely_extent, wording
from tagwise.judgements.answers import last_answer
from tagwise.palette import GREY
from tagwise.query.study_labels import labels_to_mark, study_labels
from tagwise.ui.text import plain
from tagwise.undo import undo

_FIXING = "spot check fix"
_AROUND = 170
_ONE_A_PRESS = """<script>
if (!window.oneAnswerAPress) {
  window.oneAnswerAPress = true;
  const ignore = (event) => { event.preventDefault(); event.stopImmediatePropagation(); };
  window.addEventListener("keydown", (event) => {
    const answers = /^([a-z0-9]|Enter)$/i.test(event.key) && !event.target.matches("input");
    if (event.repeat && answers && document.querySelector("p.spot-check")) ignore(event);
  }, true);
  window.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest(".st-key-spot-check-answers")) ignore(event);
  }, true);
}
</script>"""


def one_answer_a_press() -> None:
    """Makes the browser ignore a held key's repeats and a double click's second half, since
    these would answer questions that nobody has read."""
    st.html(_ONE_A_PRESS, unsafe_allow_javascript=True)


def ask(check: SpotCheck, judge: str, question: PooledName) -> None:
    """Shows the words in their sentence, with the buttons that answer.

    Each button's key names the question, so a late second press cannot answer the next one.
    """
    text, key = check.study.document(question.document).text, ascii(tuple(question))
    fixing, name = st.session_state.get(_FIXING, (None, None))
    if fixing == question:
        _fix_extent(check, judge, question, text, name)
        return
    labels = study_labels(check.study)
    st.subheader(plain(wording(question)), anchor=False)
    _rule(labels, question.label)
    if question.label == WORD:
        st.caption(ABOUT_TITLES)
    colour = labels.colour(question.label) if question.label else GREY
    st.html(in_sentence(text, (question.start, question.end), colour))
    with st.container(key="spot-check-answers"):
        _rulings(check, judge, question, key)
        _near_misses(check, judge, question, key, text)


def undo_button(check: SpotCheck, judge: str) -> None:
    last = last_answer(check.study, judge)
    st.button(
        "Undo",
        key=f"undo {last and last.id}",
        shortcut="Z",
        type="tertiary",
        icon=":material/undo:",
        disabled=not last,
        on_click=partial(undo, check.study, last),
    )


def _rule(labels: LabelSet, label: str) -> None:
    for rule in labels.rules([label]).values():
        st.markdown(f":material/rule: Your rule: {plain(rule)}")


def _rulings(check: SpotCheck, judge: str, question: PooledName, key: str) -> None:
    """A word that is part of a name is answered by saying what kind of name."""
    rulings = {"right": ("Right", "Y"), "wrong": ("Wrong", "N"), "unsure": ("Unsure", "U")}
    if question.label == WORD:
        rulings = {"wrong": ("No", "N"), "unsure": rulings["unsure"]}
    with st.container(horizontal=True, gap="xsmall"):
        for ruling, (title, shortcut) in rulings.items():
            st.button(
                title,
                key=f"{ruling} {key}",
                shortcut=shortcut,
                width=130,
                on_click=check.answer,
                args=(question, ruling, None, judge),
            )
        undo_button(check, judge)


def _near_misses(check: SpotCheck, judge: str, question: PooledName, key: str, text: str) -> None:
    is_word = question.label == WORD
    span = likely_extent(text, question) if is_word else (question.start, question.end)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.caption("Yes:" if is_word else "Nearly right:", width="content")
        if not is_word:
            st.button(
                "Starts or ends elsewhere",
                key=f"extent {key}",
                shortcut="E",
                size="small",
                on_click=_keep,
                args=(question, Mention(*span, question.label)),
            )
        for label in labels_to_mark(check.study, check.choices):
            name = Mention(*span, label.name)
            if label.name != question.label:
                st.button(
                    plain(f"It is {kind_of(label.name)}"),
                    key=f"label {label.name} {key}",
                    shortcut=label.key or None,
                    size="medium" if is_word else "small",
                    on_click=partial(_keep, question, name)
                    if is_word
                    else partial(check.answer, question, "label", name, judge),
                )


def _keep(question: PooledName | None, name: Mention | None) -> None:
    st.session_state[_FIXING] = question, name


def _fix_extent(
    check: SpotCheck, judge: str, question: PooledName, text: str, name: Mention
) -> None:
    """Shows buttons that move the name's start and end a word at a time, and save them."""
    start, end, label = name.key
    near = words(text, (max(0, start - _AROUND), min(len(text), end + _AROUND)))
    moves: dict[tuple[str, str], list[Span]] = {
        ("Start earlier", "A"): [(a, end) for a, _ in near if a < start][-1:],
        ("Start later", "S"): [(a, end) for a, _ in near if start < a < min(end, question.end)][:1],
        ("End earlier", "K"): [(start, b) for _, b in near if max(start, question.start) < b < end][
            -1:
        ],
        ("End later", "L"): [(start, b) for _, b in near if b > end][:1],
    }

    def save() -> None:
        fix = None if name.key == question[1:] else name
        check.answer(question, "right" if question.label == WORD else "extent", fix, judge)
        _keep(None, None)

    st.subheader("Where does the name start and end?", anchor=False)
    labels = study_labels(check.study)
    _rule(labels, label)
    st.html(in_sentence(text, (start, end), labels.colour(label)))
    with st.container(horizontal=True, gap="xsmall"):
        for (title, shortcut), moved in moves.items():
            st.button(
                title,
                shortcut=shortcut,
                disabled=not moved,
                on_click=_keep,
                args=(question, *(name.at(*span) for span in moved)),
            )
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.button("Save", shortcut="E", type="primary", size="small", on_click=save)
        st.button("Back", shortcut="B", size="small", on_click=_keep, args=(None, None))
        st.caption("With the whole name, Tagwise can tell how many names all taggers miss.")
