"""Random journeys through a study, checked against a model made of dictionaries."""

import itertools
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Answer
from tagwise.corpus.edits import Edit
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.derived.corrected_layer import CorrectedLayer, open_layer, saved_corrections
from tagwise.derived.votes import add_vote
from tagwise.editing import changes
from tagwise.export import archive
from tagwise.judgements.answers import save_answers, saved_answers
from tagwise.names.authority import merge, separate, variants
from tagwise.query.choices import Choices
from tagwise.refresh import refresh
from tagwise.store.study import Study
from tagwise.undo import undo

WORDS = ["Anna", "Piet", "Joop"]
TEXT = " ".join(WORDS)
SPANS = [(0, 4), (5, 9), (10, 14)]
spans, picks = st.sampled_from(SPANS), st.integers(0, 99)
layer_names = st.sampled_from("abcd")


def pick(options, number):
    return sorted(options)[number % len(options)]


class Journey(RuleBasedStateMachine):
    """The layer `base` stays, and is the one that is corrected. Other layers come and go."""

    def __init__(self):
        super().__init__()
        self.folder, self.numbers = TemporaryDirectory(), itertools.count()
        self.study = Study(self.new_path(), create=True)
        self.documents = {}  # The word that only this one has, by id.
        self.layers = {}  # By name and document, the spans.
        self.votes = {}  # By name, its members, or None once it has lost one.
        self.answers, self.corrections, self.merged = {}, [], {}

    def new_path(self):
        return Path(self.folder.name, f"{next(self.numbers)}.tagwise")

    def teardown(self):
        self.study.close()
        self.folder.cleanup()

    @initialize()
    def begin(self):
        self.study.save_layer(Layer("base", "tagger"))
        self.study.settings.chosen_layer = "base"
        self.layers["base"] = {}
        self.add("x")
        self.tag("a", 0, {SPANS[0]})

    @rule(id_=st.sampled_from("xyz"))
    def add(self, id_):
        if id_ not in self.documents:
            self.documents[id_] = f"Unique{next(self.numbers)}q"
            self.study.add_documents([Document(id_, f"{TEXT} {self.documents[id_]}")])
            self.put("base", id_, set(SPANS[:2]))

    def put(self, layer, id_, marked):
        mentions = tuple(Mention(*span, "PER") for span in sorted(marked))
        self.study.put(layer, {id_: Annotation(mentions)})
        self.layers[layer][id_] = marked

    @precondition(lambda self: self.documents)
    @rule(layer=layer_names, number=picks, marked=st.sets(spans))
    def tag(self, layer, number, marked):
        if layer not in self.votes:
            self.study.save_layer(Layer(layer, "tagger"))
            self.layers.setdefault(layer, {})
            self.put(layer, pick(self.documents, number), marked)

    @rule(name=layer_names, member=layer_names)
    def vote(self, name, member):
        if name not in self.layers and member not in self.votes and self.layers.get(member):
            add_vote(self.study, Choices(), ["base", member], 2, name)
            self.layers[name], self.votes[name] = {}, member

    @precondition(lambda self: self.documents)
    @rule(number=picks)
    def remove_document(self, number):
        word = self.documents.pop(id_ := pick(self.documents, number))
        changes.remove_documents(self.study, [id_])
        for marked in self.layers.values():
            marked.pop(id_, None)
        self.answers = {name: x for name, x in self.answers.items() if name.document != id_}
        self.corrections = [made for made in self.corrections if made[0] != id_]
        self.merged.pop(word, None)
        assert word.encode() not in self.study.path.read_bytes()

    @rule(name=layer_names)
    def remove_layer(self, name):
        if name in self.layers:
            changes.remove_layer(self.study, name)
            del self.layers[name]
            self.votes = {v: None if m == name else m for v, m in self.votes.items() if v != name}

    @rule(old=layer_names, new=layer_names)
    def rename(self, old, new):
        if old in self.layers and new not in self.layers:
            changes.rename_layer(self.study, old, new)
            self.layers[new] = self.layers.pop(old)
            swap = {old: new}
            self.votes = {swap.get(v, v): swap.get(m, m) for v, m in self.votes.items()}

    @precondition(lambda self: self.documents)
    @rule(number=picks, span=spans, ruling=st.sampled_from(["right", "wrong", "unsure"]))
    def answer(self, number, span, ruling):
        name = PooledName(pick(self.documents, number), *span, "PER")
        save_answers(self.study, {name: Answer(ruling)})
        self.answers.pop(name, None)
        self.answers[name] = ruling

    @precondition(lambda self: self.documents)
    @rule(number=picks, span=spans, label=st.sampled_from(["LOC", "ORG"]))
    def correct(self, number, span, label):
        id_ = pick(self.documents, number)
        if self.final_names(id_).get(span) != label:
            self.corrections.append((id_, span, label))
        CorrectedLayer(self.study, "base").correct(id_, Edit(*span, label))

    @precondition(lambda self: self.documents)
    @rule(number=picks)
    def merge(self, number):
        word = self.documents[pick(self.documents, number)]
        merge(self.study, "PER", [word], "The heading")
        self.merged[word] = "The heading"

    @precondition(lambda self: self.merged)
    @rule(number=picks)
    def undo_a_merge(self, number):
        word = pick(self.merged, number)
        separate(self.study, ("PER", word))
        del self.merged[word]

    @precondition(lambda self: self.answers)
    @rule()
    def undo_an_answer(self):
        undo(self.study, self.study.judgements.last("answer"))
        self.answers.popitem()

    @precondition(lambda self: self.corrections)
    @rule(number=picks)
    def undo_a_correction(self, number):
        number %= len(self.corrections)
        undo(self.study, saved_corrections(self.study)[number])
        del self.corrections[number]

    @rule()
    def pack_and_unpack(self):
        id_ = archive.pack(self.study, file := BytesIO())
        archive.unpack(file, path := self.new_path())
        self.study.close()
        self.study = Study(path)
        assert archive.pack(self.study, BytesIO()) == id_

    @rule()
    def reopen_a_copy_of_the_one_file(self):
        (path := self.new_path()).write_bytes(self.study.path.read_bytes())
        self.study.close()
        self.study = Study(path)

    def final_names(self, id_):
        names = dict.fromkeys(self.layers["base"][id_], "PER")
        for name, ruling in self.answers.items():
            if (name.document, ruling) == (id_, "right"):
                names[name.start, name.end] = "PER"
            elif (name.document, ruling) == (id_, "wrong"):
                names.pop((name.start, name.end), None)
        return names | {span: label for where, span, label in self.corrections if where == id_}

    def stored(self, layer):
        annotations = self.study.annotations(layer, list(self.documents)).items()
        return {id_: {(m.start, m.end): m.label for m in x.mentions} for id_, x in annotations}

    @invariant()
    def the_study_equals_the_model(self):
        refresh(self.study, final_names=True)
        for vote, member in self.votes.items():
            if member:
                ballots = self.layers[member].items()
                self.layers[vote] = {id_: x & self.layers["base"][id_] for id_, x in ballots}
        final = open_layer(self.study)
        assert self.study.ids() == list(self.documents)
        assert set(self.study.layers()) - {final and final.name} == set(self.layers)
        for layer, marked in self.layers.items():
            assert {id_: set(names) for id_, names in self.stored(layer).items()} == marked
        expected = {id_: self.final_names(id_) for id_ in self.documents}
        assert self.stored(final.name if final else "base") == expected
        given = [(name, answer.judgement) for name, answer in saved_answers(self.study).items()]
        assert given == list(self.answers.items())
        assert {name: heading for (_, name), heading in variants(self.study).items()} == self.merged


TestJourney = Journey.TestCase
TestJourney.settings = settings(max_examples=25, stateful_step_count=25)
