"""Small studies, written so that they can be counted by hand."""

import re

from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.decide.working_layer import corrected_layer, working_layer
from tagwise.refresh import refresh
from tagwise.store.settings import declaration
from tagwise.undo import undo

_MARK = re.compile(r"\[([^\]|]*)\|([^\]]*)\]")


def marked(markup):
    """The text and mentions of '[Anna|PER] te [Delft|LOC]'."""
    text, mentions, position = "", [], 0
    for match in _MARK.finditer(markup):
        text += markup[position : match.start()]
        mentions.append(Mention(len(text), len(text) + len(match[1]), match[2]))
        text, position = text + match[1], match.end()
    return text + markup[position:], tuple(mentions)


def fill(study, layers):
    """Adds {layer: {document id: markup}}. Layers with 'gold' in their name are human."""
    for name, documents in layers.items():
        study.save_layer(Layer(name, "human" if "gold" in name else "tagger"))
        for id_, markup in documents.items():
            text, mentions = marked(markup)
            if id_ not in study.ids():
                study.add_documents([Document(id_, text)])
            assert study.document(id_).text == text
            study.put(name, {id_: Annotation(mentions)})
    return study


def save_settings(study, values):
    """Saves settings by the names under which they are stored."""
    for name, value in values.items():
        study.settings[declaration(name)] = value


def settings_of(study):
    return {setting.name: value for setting, value in study.settings.stated().items()}


def copy_layer(study, source, layer):
    study.save_layer(layer)
    study.copy_annotations(source, layer.name)


def undo_last(study, kind):
    layer = study.settings.gold if kind == "gold correction" else None
    undo(study, study.judgements.last(kind, layer))


def corrected(study):
    """The corrected names, as a page that shows them has them."""
    refresh(study, final_names=True)
    return corrected_layer(study)


def working(study):
    refresh(study, final_names=True)
    return working_layer(study)
