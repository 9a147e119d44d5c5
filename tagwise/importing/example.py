"""The bundled example: twelve biographies, model-labelled gold, and three taggers' output."""

import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path

from ner_runners.local.words import conll_tokens
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.errors import TagwiseError
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace

TITLE = "Example: twelve biographies"
GOLD = "gold (model-labelled)"

FOLDER = Path(__file__).parents[1] / "examples" / "ner"
RECORDINGS = FOLDER / "recorded.json"

_NAME = re.compile(r"\[([^|\]]+)\|(\w+)\]")


def open_example(workspace: Workspace) -> Study:
    """Opens the workspace's example, which is made if it is not there. No tagger is run."""
    if made := made_before(workspace, TITLE):
        return made
    texts = biographies()
    study = workspace.create(TITLE)
    with study.transaction():
        study.add_documents(document for document, _ in texts)
        note = "Labelled by a language model, not by people. It only serves to show Tagwise."
        study.save_layer(Layer(GOLD, "imported", {"note": note}))
        study.put(GOLD, {document.id: gold for document, gold in texts})
        for name, run in json.loads(RECORDINGS.read_bytes()).items():
            study.save_layer(Layer(name, "tagger", run["provenance"]))
            annotations = {
                id_: Annotation(
                    tuple(Mention(*m) for m in recorded["mentions"]), extra=recorded["extra"]
                )
                for id_, recorded in run["documents"].items()
            }
            study.put(name, annotations)
        study.settings.update(gold=GOLD, language="en")
    return study


def made_before(workspace: Workspace, title: str) -> Study | None:
    """Opens the example with this title, unless it was never made, or renamed or damaged since."""
    for name in (name for name in workspace.names() if name.startswith("example-")):
        with suppress(TagwiseError):
            if (study := workspace.open(name)).title == title and study.document_count(None):
                return study
            study.close()
    return None


def biographies() -> list[tuple[Document, Annotation]]:
    """Returns the texts, each with its gold."""
    texts = []
    for fields in tomllib.loads((FOLDER / "biographies.toml").read_text("utf-8"))["biography"]:
        id_, marked = fields.pop("id"), fields.pop("text")
        text, mentions, removed = _NAME.sub(r"\1", marked), [], 0
        for name in _NAME.finditer(marked):
            start = name.start() - removed
            mentions.append(Mention(start, start + len(name[1]), name[2]))
            removed += len(name[0]) - len(name[1])
        gold = Annotation(tuple(mentions), tokens=conll_tokens(text))
        texts.append((Document(id_, text, fields), gold))
    return texts
