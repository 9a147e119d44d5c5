"""A tagger, a format and a lens, as another package adds them."""

import re

from ner_runners.base import Model, Tagger
from scoring.lenses.base import Lens
from tagwise.corpus.formats.base import LayerData, Reader, Reading
from tagwise.corpus.model import Annotation, Document, Layer, Mention


class Capitals:
    """Takes every capitalised word for a person."""

    @property
    def provenance(self):
        return {"revision": "1", "labels": ["PER"]}

    def tag(self, passages):
        found = (re.finditer(r"[A-Z]\w*", passage.text) for passage in passages)
        return [Annotation(tuple(Mention(*word.span(), "PER") for word in own)) for own in found]


def read_stars(source):
    """Reads 'Ik zag *Anna*', in which stars stand around people."""
    text, mentions = "", []
    for number, piece in enumerate(source.text.split("*")):
        if number % 2:
            mentions.append(Mention(len(text), len(text) + len(piece), "PER"))
        text += piece
    layer = LayerData(Layer("starred"), {source.path.stem: Annotation(tuple(mentions))})
    return Reading([Document(source.path.stem, text)], [layer])


def drop_short(mentions, scene):
    return [mention for mention in mentions if mention.end - mention.start > 2]


TAGGER = Tagger("capitals", "Capitals", lambda *_: Capitals(), lambda language: [Model("plain")])
READER = Reader("stars", "Starred text", lambda source: source.suffix == ".stars", read_stars, 99)
LENS = Lens("long-names", "Long names only", "Drops names of two letters or fewer.", drop_short)
