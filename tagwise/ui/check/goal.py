"""What the names are for, which decides how taggers are scored."""

from functools import partial

import streamlit as st

from scoring.modes import MODES
from tagwise.compare.rankings import measure_name
from tagwise.corpus.labels import describe
from tagwise.decide.goals import GOALS, Goal, current_goal, set_goal, weighing
from tagwise.query.choices import Choices, filled_layers
from tagwise.query.study_labels import hidden_labels_note
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.ui.glossary import explain
from tagwise.ui.labels import label_editor, label_picker
from tagwise.ui.menu import draw_parts, link, next_step
from tagwise.ui.remembered import bound
from tagwise.ui.session import require_texts
from tagwise.ui.text import plain, sentence
from tagwise.wording import listed

_OWN = "own"
_TITLES = {name: goal.title for name, goal in GOALS.items()} | {_OWN: "My own mix"}


def show() -> None:
    st.title("Check", anchor=False)
    draw_parts()
    study = require_texts()
    choices, goal, chosen = Choices.saved(study), current_goal(study), _chosen(study)
    sentence("The best tagger depends on what you will do with the names.")
    left, right = st.columns([2, 3], gap="large")
    left.radio(
        "**What do you want to make?**",
        list(_TITLES),
        index=None,
        format_func=_TITLES.__getitem__,
        captions=[*(goal.example for goal in GOALS.values()), "Set each choice yourself."],
        **bound(study, "goal", chosen, partial(_choose, study)),
    )
    with right.container(border=True):
        if goal:
            _reasons(study, goal, choices)
        elif chosen:
            _own_mix(study, choices)
        else:
            st.write("Pick a goal to see how taggers will be scored for it, and why.")
    with right:
        label_editor(study, "goal label editor")
    if not filled_layers(study):
        next_step("taggers", "choose taggers and run them")
    elif choices.gold:
        next_step("verdict", "see which tagger suits this goal")
    else:
        next_step("spot_check", "judge a sample of names")


def goal_question(study: Study, choices: Choices) -> None:
    """Asks for the goal in one line, on a page whose answer depends on it."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "What do you want to make with the names?",
            list(_TITLES),
            index=None,
            placeholder="Choose a goal",
            format_func=_TITLES.__getitem__,
            width=330,
            **bound(study, "goal in a line", _chosen(study), partial(_choose, study)),
        )
        if _chosen(study) == _OWN:
            link("goal", "Set your own mix")
        else:
            st.caption(plain(f"{weighing(choices.beta).capitalize()}."), width="content")


def _chosen(study: Study) -> str | None:
    goal = current_goal(study)
    return goal.name if goal else _OWN if Saved.goal in study.settings else None


def _choose(study: Study, name: str | None) -> None:
    if name in GOALS:
        set_goal(study, name)
    else:
        study.settings.goal = _OWN


def _reasons(study: Study, goal: Goal, choices: Choices) -> None:
    counting = f"Which names count: {listed(map(describe, choices.labels))}"
    worse = f"What is worse: {weighing(goal.beta)} ({measure_name(goal.beta)})"
    for heading, reason in (
        (counting, f"{goal.why_labels} {hidden_labels_note(study, choices)}"),
        (f"A name is right if {_RULES[goal.mode]} ({goal.mode} matching)", goal.why_mode),
        (worse, goal.why_beta),
    ):
        st.markdown(f"**{plain(heading)}**  \n{plain(reason)}", help=explain(heading))
    st.caption("These settings now hold on every page.")


def _own_mix(study: Study, choices: Choices) -> None:
    save = study.settings.update
    label_picker(study, choices, "goal labels")
    st.radio(
        "**When is a name right?** Its label is right, and…",
        list(MODES),
        format_func=lambda name: f"{_RULES.get(name, MODES[name].rule)} ({name})",
        **bound(study, "goal mode", choices.mode, lambda mode: save(mode=mode)),
    )
    st.selectbox(
        "**Which is worse, a wrong name or a missed one?**",
        sorted({1 / 3, 0.5, 1.0, 2.0, 3.0, choices.beta}),
        format_func=lambda beta: f"{weighing(beta).capitalize()} ({measure_name(beta)})",
        **bound(study, "goal beta", choices.beta, lambda beta: save(beta=beta)),
    )


_RULES = {
    "exact": "it starts and ends in the right place",
    "contained": "it lies inside the real name",
    "partial": "it overlaps the real name",
    "bag": "the document has that name, anywhere",
    "iob": "it covers the right words",
}
