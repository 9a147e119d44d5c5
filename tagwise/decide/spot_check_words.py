"""Where a spot check stands, in plain sentences."""

from math import ceil

import pandas as pd

from scoring.spot_check.sample import FEWEST_ANSWERS, Sample
from scoring.spot_check.stopping import MARGIN
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.verdict import CLOSE
from tagwise.judgements.answers import answers_by_judge, judge_title, saved_answers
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
    so_far = f"{counted(saved := check.study.judgements.count('answer'), 'answer')} saved"
    so_far += f", to {len(check.answers):,} questions." if saved > len(check.answers) else "."
    if sample.finished and sample.settled:
        return f"{so_far} No question is left."
    if not sample.enough:
        return f"{so_far} A first verdict takes {max(1, FEWEST_ANSWERS - sample.size)} more."
    alone = len(check.choices.systems) == 1
    if not sample.choice_settled:
        return f"{so_far} {_open_race(sample)}"
    safe = sample.race.safe
    choice = "" if alone else f"no tagger is more than {MARGIN:.0f} points better than the leader"
    if len(safe) > 1:
        either = "either" if len(safe) == 2 else "any of them"
        choice = f"the best {len(safe)} are too close to tell apart, so {either} will do"
    elif (
        not alone and (gap := sample.estimates.lead(*sample.estimates.ranking[:2])).points <= MARGIN
    ):
        choice += "" if gap.clear else ", and the second is about as good"
    if sample.settled:
        known = "the share of wrong names is roughly known"
        return f"{so_far} You can stop: {choice and f'{choice}, and '}{known}."
    unknown = "the share of wrong names is not known yet"
    return f"{so_far} Go on a little: {choice and f'{choice}, but '}{unknown}."


def _open_race(sample: Sample) -> str:
    estimates = sample.estimates
    leader, second = estimates.ranking[:2]
    behind = counted(ceil(sample.race.most_behind(leader)), "point")
    gap = estimates.lead(leader, second)
    if gap.low >= -CLOSE and gap.high <= CLOSE and not gap.clear:
        return (
            "The best two are too close to tell so far. Either will do, unless a few points matter "
            f"to you: another may yet prove up to {behind} better than the leader."
        )
    return (
        f"More could still change the choice: another tagger may yet prove up to {behind} better. "
        f"You can stop when that is {MARGIN:.0f} or less."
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
    """Returns each judge's answers about the selected documents, and which of them count."""
    selected, counting = catalogue(study).index, saved_answers(study)
    answers = {q: given for q, given in answers_by_judge(study).items() if q.document in selected}
    texts = {d.id: d.text for d in study.documents({question.document for question in answers})}
    rows = []
    for question, given in answers.items():
        words = texts[question.document][question.start : question.end]
        for judge, (judgement, fix) in given.items():
            fixed = fix.key if fix else (None, None, None)
            final = counting[question].judgement
            rows.append((*question, words, judgement, *fixed, judge_title(judge), final))
    columns = """document start end label text answer fixed_start fixed_end fixed_label judge
        counts_as""".split()
    return pd.DataFrame(rows, columns=columns).convert_dtypes()
