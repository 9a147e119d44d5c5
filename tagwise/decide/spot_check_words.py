"""Where a spot check stands, in plain sentences."""

import pandas as pd

from scoring.spot_check.sample import FEWEST_ANSWERS, Sample
from tagwise.decide.spot_check import SpotCheck
from tagwise.judgements.answers import saved_answers
from tagwise.query.catalogue import catalogue
from tagwise.query.coverage import part_clause
from tagwise.query.short_names import short_names
from tagwise.store.study import Study
from tagwise.wording import counted


def advice(check: SpotCheck, sample: Sample) -> str:
    """Returns whether to go on, and why."""
    if not check.answers:
        return (
            "Answer by mouse or key. You are not told which tagger found the name. About a hundred "
            "answers take ten minutes, and each is saved at once."
        )
    so_far = f"{counted(len(check.answers), 'answer')} saved."
    if sample.finished:
        return f"{so_far} No name is left to ask about."
    if len(sample.counted) < FEWEST_ANSWERS:
        return f"{so_far} A first verdict takes {FEWEST_ANSWERS - len(sample.counted)} more."
    alone = len(check.choices.systems) == 1
    if sample.settled:
        choice = "" if alone else "more answers are unlikely to change the choice, and "
        return f"{so_far} You can stop: {choice}the share of wrong names is roughly known."
    if sample.choice_settled:
        choice = "" if alone else "the choice looks safe, but "
        return f"{so_far} Go on a little: {choice}the share of wrong names is not known yet."
    estimates = sample.estimates
    chance = int(100 * estimates.chance_near_best(estimates.ranking[0]))
    return (
        f"{so_far} More could still change the choice. It is {chance}% sure that no tagger is "
        "clearly better than the leader, and 95% is enough."
    )


def caveats(check: SpotCheck, sample: Sample) -> list[str]:
    """Returns what the estimates leave out."""
    notes = []
    if aside := len(check.answers) - sample.drawn:
        notes.append(
            f"Set aside for now: {counted(aside, 'answer')} given out of turn, or with other "
            "taggers, labels, lenses or documents. Each counts when you change back, or when the "
            "draw reaches its name."
        )
    if check.mode.name != check.choices.mode:
        notes.append(f"A spot check cannot count in {check.choices.mode} mode, so it uses exact.")
    corpus = len(catalogue(check.study))
    if len(check.documents) == check.finished_documents < corpus:
        done = counted(len(check.documents), "document")
        notes.append(f"Names are drawn from the {done} (of {corpus:,}) that all taggers finished.")
    elif len(check.documents) < corpus:
        notes.append(
            f"Names are drawn from {len(check.documents):,} of your {counted(corpus, 'document')}; "
            f"all taggers have finished {check.finished_documents:,}."
        )
    if part := part_clause(check.study, check.choices.systems, check.documents):
        notes.append(f"Names are drawn from {counted(len(check.documents), 'document')}{part}.")
    return notes


def standing(check: SpotCheck, sample: Sample, measure: str) -> str:
    """Returns the sentence above the estimates."""
    leader = sample.estimates.ranking[0]
    return (
        f"In {counted(len(check.documents), 'document')}, {short_names(check.study)[leader]} has "
        f"the highest score ({measure}) so far: {sample.estimates.f(leader):.0f} out of 100. "
        "Each bar shows where a score probably lies (95% interval)."
    )


def answers_table(study: Study) -> pd.DataFrame:
    """Returns the answers about the selected documents."""
    selected = catalogue(study).index
    answers = {n: answer for n, answer in saved_answers(study).items() if n.document in selected}
    texts = {d.id: d.text for d in study.documents({c.document for c in answers})}
    rows = []
    for name, (judgement, fix) in answers.items():
        words = texts.get(name.document, "")[name.start : name.end]
        rows.append((*name, words, judgement, *(fix.key if fix else (None, None, None))))
    columns = "document start end label text answer fixed_start fixed_end fixed_label".split()
    return pd.DataFrame(rows, columns=columns).convert_dtypes()
