"""A plug-in tagger for testing jobs. It marks capitalised words, and logs what it is asked.

It is steered through files in the folder TAGWISE_PROBE, and by words in the text.
"""

import json
import os
import re
import time
from pathlib import Path

import psutil

from ner_runners.base import Failure, Model, Tagger
from tagwise.corpus.model import Annotation, Mention
from tagwise.errors import TagwiseError


class Controls:
    def __init__(self, folder):
        self.folder = Path(folder)

    def log(self, event, model, text=None):
        with (self.folder / "log").open("a", encoding="utf-8") as file:
            file.write(json.dumps([event, model, os.getpid(), text]) + "\n")

    def events(self, kind):
        """(model, process id, text) of each 'load', 'begin' or 'tag' so far."""
        path = self.folder / "log"
        lines = path.read_text(encoding="utf-8").split("\n")[:-1] if path.exists() else []
        return [tuple(rest) for event, *rest in map(json.loads, lines) if event == kind]

    def texts(self):
        return [text for _, _, text in self.events("tag")]

    def set(self, name, value):
        """`allowed`: how many texts may be tagged in all. `revision`. `seconds`: a text's time."""
        (self.folder / "new").write_text(json.dumps(value))
        (self.folder / "new").replace(self.folder / name)

    def get(self, name, default):
        path = self.folder / name
        return json.loads(path.read_text()) if path.exists() else default


def names(text):
    return tuple(Mention(*match.span(), "PER") for match in re.finditer(r"[A-Z][a-z]+", text))


class Probe:
    def __init__(self, settings, access):
        self.controls, self.model = Controls(os.environ["TAGWISE_PROBE"]), settings.model
        self.controls.log("load", self.model)
        print("Libraries print while they load.")
        if self.model in ("offline", self.controls.get("offline", None)):
            raise TagwiseError("There is no network. Connect, then try again.")
        if self.model == "leaky":
            raise RuntimeError(f"Bad key {access.key}")
        if self.model == "huge":
            psutil.Process().kill()
        self.provenance = {"revision": self.controls.get("revision", "1"), "device": "CPU"}

    def tag(self, passages):
        return [self._one(passage) for passage in passages]

    def _one(self, passage):
        self.controls.log("begin", self.model, passage.text)
        while len(self.controls.texts()) >= self.controls.get("allowed", 10**9):
            time.sleep(0.01)
        if "CRASH" in passage.text:
            psutil.Process().kill()
        if "RAISE" in passage.text:
            raise IndexError("out of range")
        self.controls.log("tag", self.model, passage.text)
        if "FAIL" in passage.text:
            return Failure("It is unreadable.")
        if passage.tokens:
            return Annotation((Mention(*passage.tokens[0][0], "FIRST"),))
        seconds = self.controls.get("seconds", 60)  # So slow that each text is its own batch.
        return Annotation(names(passage.text), extra={"seconds": seconds} if seconds else {})


PROBE = Tagger(
    "probe",
    "Probe",
    Probe,
    lambda language: [Model("probe-a"), Model("probe-b")],
    trained_on=lambda settings: ["en"] if settings.model == "probe-english" else [],
)
_SPOKEN = ("de", "fr", "en")
POLYGLOT = Tagger(
    "polyglot",
    "Polyglot",
    Probe,
    lambda language: [Model(f"polyglot-{language}")] if language in _SPOKEN else [],
    trained_on=lambda settings: [settings.model[-2:]],
    reads_language=False,
)
PROBE_PAGES = Tagger("probe-pages", "Page probe", Probe, task="content")
ABSENT = Tagger("absent", "Absent", Probe, needs=("no_such_library",))
