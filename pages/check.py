"""Check: the goal, the spot check and marking passages, each at its own address."""

from tagwise.ui.check import goal, marking, spot_check, together
from tagwise.ui.menu import current_part
from tagwise.ui.session import current_study

_PARTS = {
    "goal": goal.show,
    "spot_check": spot_check.show,
    "together": together.show,
    "make_gold": marking.show,
}


def show() -> None:
    study = current_study()
    begun = study is not None and study.judgements.count("answer") > 0
    _PARTS[current_part("spot_check" if begun else None)]()
