"""Research goals, each with the way of scoring that suits it."""

from dataclasses import dataclass, replace

from scoring.modes import MODES
from tagwise.corpus.labels import CORE_LABELS, describe, in_order
from tagwise.query.choices import Choices, default_labels, filled_layers, labels_in
from tagwise.query.study_labels import study_labels
from tagwise.store.study import Study
from tagwise.wording import listed


@dataclass(frozen=True, slots=True)
class Goal:
    name: str
    title: str
    example: str
    labels: tuple[str, ...]
    mode: str
    beta: float
    why_labels: str
    why_mode: str
    why_beta: str


GOALS = {
    goal.name: goal
    for goal in (
        Goal(
            "network",
            "A network of people and places",
            "Who is named together with whom, and where?",
            CORE_LABELS,
            "partial",
            0.5,
            "They are the network's nodes.",
            "It has to be the right person or place. A title more or less does not change that.",
            "A wrong name adds a false node and false ties to everything near it.",
        ),
        Goal(
            "index",
            "A search index",
            "Where does this person or place come up?",
            CORE_LABELS,
            "partial",
            2,
            "They are what readers look up.",
            "Part of a name still leads a reader to the right place.",
            "A reader can skip a wrong hit, but never learns of a missed one.",
        ),
        Goal(
            "edition",
            "An annotated edition",
            "A text with each name marked, as in TEI.",
            (*CORE_LABELS, "TIME", "ARTWORK"),
            "exact",
            1,
            "An edition marks people, places and organisations, and dates and works if it can.",
            "Readers see where each tag starts and ends.",
            "An editor has to mend either kind by hand.",
        ),
        Goal(
            "counts",
            "Counts over time",
            "Is this place named more often after 1800?",
            CORE_LABELS,
            "partial",
            1,
            "They are what is usually counted.",
            "Every occurrence counts, and a word too many or too few does not change a count.",
            "Wrong names raise a count as much as missed names lower it.",
        ),
    )
}


def goal_labels(study: Study, goal: Goal) -> list[str]:
    """Returns those of the goal's labels and the user's own that can be scored: the gold's, or
    else the taggers'. Without a gold, an own label waits there for a tagger that gives it."""
    choices, user_labels = Choices.saved(study), study_labels(study).own
    if not filled_layers(study):
        return in_order([*goal.labels, *user_labels])
    layers = [choices.gold] if choices.gold else list(choices.systems)
    used = labels_in(study, layers, choices.label_map)
    wanted = [label for label in goal.labels if label in used]
    wanted = wanted or list(default_labels(study, layers, choices.label_map))
    return in_order(
        [*wanted, *(label for label in user_labels if label in used or not choices.gold)]
    )


def set_goal(study: Study, name: str) -> None:
    goal = GOALS[name]
    with study.transaction():
        labels = goal_labels(study, goal)
        study.settings.update(goal=name, labels=labels, mode=goal.mode, beta=goal.beta)
        study.settings.goal_labels = labels


def with_goal(study: Study, choices: Choices, goal: Goal) -> Choices:
    """Returns the choices as they would be after `set_goal`, and saves nothing."""
    return replace(choices, labels=tuple(goal_labels(study, goal)), mode=goal.mode, beta=goal.beta)


def current_goal(study: Study) -> Goal | None:
    """The goal that was chosen, unless its settings have since been changed on any page."""
    settings = study.settings
    goal, now = GOALS.get(settings.goal or ""), (settings.labels, settings.mode, settings.beta)
    return goal if goal and now == (settings.goal_labels, goal.mode, goal.beta) else None


def weighing(beta: float) -> str:
    """What beta means, as a clause."""
    if beta == 1:
        return "a wrong name and a missed name are equally bad"
    if beta in (0, float("inf")):
        return f"only {'missed' if beta else 'wrong'} names count"
    times = max(beta, 1 / beta)
    worse, other = ("missed", "wrong") if beta > 1 else ("wrong", "missed")
    factor = "twice" if times == 2 else f"{times:.2g} times"
    return f"a {worse} name is {factor} as bad as a {other} one"


def summary(choices: Choices, mode: str) -> str:
    """How names are scored, in a sentence."""
    labels = listed(map(describe, choices.labels))
    return f"{labels}; {MODES[mode].title.lower()} matching; {weighing(choices.beta)}."
