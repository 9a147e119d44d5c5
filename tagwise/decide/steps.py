"""How far a study has come."""

from tagwise.query.catalogue import catalogue
from tagwise.query.choices import Choices
from tagwise.store.study import Study


def steps_done(study: Study) -> set[str]:
    """Returns the pages whose work the study holds: texts, tagged names, a gold or answers."""
    choices = Choices.saved(study)
    done = {
        "corpus": not catalogue(study).empty,
        "taggers": choices.systems,
        "check": choices.gold or study.judgements.count("answer"),
    }
    return {page for page, there in done.items() if there}
