"""A made-up corpus whose taggers are of known quality."""

import random

from benchmarks.gold_corpora import judge
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.decide.judges import take_question
from tagwise.decide.spot_check import SpotCheck
from tagwise.query.choices import Choices

PEOPLE = ["Anna Bijns", "Jan de Witt", "Maria Tesselschade", "Piet Hein", "Hugo de Groot"]
PLACES = ["Delft", "Den Haag", "Leiden", "Oud Beijerland", "Gouda"]
SLOPPINESS = {"careful": 0.05, "fair": 0.35, "sloppy": 0.6}


def letter(id_, sentences=4):
    """The document, its real names, and words that are none."""
    chance, text, names, decoys = random.Random(id_), "", [], []
    for _ in range(sentences):
        parts = [
            "Gisteren",
            " schreef ",
            chance.choice(PEOPLE),
            " uit ",
            chance.choice(PLACES),
            ". ",
        ]
        for part, label in zip(parts, ["", None, "PER", None, "LOC", None], strict=True):
            if label is not None:
                mention = Mention(len(text), len(text) + len(part), label or "PER")
                (names if label else decoys).append(mention)
            text += part
    return Document(id_, text), names, decoys


def tagged(names, decoys, sloppiness, seed):
    chance, found = random.Random(seed), []
    for name in names:
        if chance.random() > sloppiness:
            found.append(name)
        elif chance.random() < 0.5:
            found.append(name._replace(end=name.end + (1 if name.label == "LOC" else -1)))
    return tuple(found + [decoy for decoy in decoys if chance.random() < sloppiness])


def add_letters(study, numbers, taggers=SLOPPINESS, *, gold=False, sentences=4):
    """Returns the real names by document. A tagger takes a second a letter."""
    study.settings.seed = 1
    letters = {f"letter {n}": letter(f"letter {n}", sentences) for n in numbers}
    known = set(study.ids())
    study.add_documents(parts[0] for id_, parts in letters.items() if id_ not in known)
    for name, sloppiness in taggers.items():
        study.save_layer(Layer(name, "tagger"))
        found = {i: tagged(*parts[1:], sloppiness, name + i) for i, parts in letters.items()}
        study.put(name, {i: Annotation(own, extra={"seconds": 1}) for i, own in found.items()})
    truth = {id_: names for id_, (_, names, _) in letters.items()}
    if gold:
        study.save_layer(Layer("gold", "human"))
        study.put("gold", {id_: Annotation(tuple(names)) for id_, names in truth.items()})
    return truth


def check_of(study):
    return SpotCheck(study, Choices.saved(study))


def answer(study, truth, number, name=""):
    """Answers as someone who knows the real names."""
    for _ in range(number):
        check = check_of(study)
        if (candidate := take_question(check, name)) is None:
            return
        check.save(
            {candidate: judge(candidate, truth[candidate.document], check.choices.labels)}, name
        )
