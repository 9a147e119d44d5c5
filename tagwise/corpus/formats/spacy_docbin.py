"""spaCy's binary corpora (`DocBin`), which end in .spacy."""

import zlib
from typing import Any

from tagwise.corpus.formats import limits
from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.collector import Collector, mention
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import Sentences
from tagwise.errors import TagwiseError

_DAMAGED = "It is not a sound spaCy file. Save it again with DocBin.to_disk."


def read(source: Source) -> Reading:
    """Reads `doc.ents` as the file's layer, and each group of `doc.spans` as one of its own."""
    collector = Collector(source)
    for doc in _docs(source.data):
        if not doc.text.strip():
            collector.count("Left out {} without text.", "document")
            continue
        id_ = collector.document(None, doc.text)
        groups = {None: doc.ents} if doc.has_annotation("ENT_IOB") else {}
        for name, spans in (groups | dict(doc.spans)).items():
            if collector.covers(id_, name):
                collector.count("Of {} with the same text, the last counts.", "repeated document")
            entry = collector.entry(id_, name)
            entry.tokens = _tokens(doc)
            entry.mentions = [
                mention(s.start_char, s.end_char, s.label_, link=s.kb_id_) for s in spans
            ]
    return collector.reading()


def _docs(data: bytes) -> list[Any]:
    try:
        room = min(limits.room_for(len(data)), limits.current().upload_bytes)
        limits.check_size(len(zlib.decompressobj().decompress(data, room + 1)), len(data))
    except zlib.error as error:
        raise TagwiseError(_DAMAGED) from error
    try:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab
    except ImportError as error:
        raise TagwiseError(
            "Reading it needs spaCy, which is not installed here. Add it to Tagwise on your own "
            "computer, or save each document with Doc.to_json as a line of a .jsonl file."
        ) from error
    try:
        return list(DocBin().from_bytes(data).get_docs(Vocab()))
    except Exception as error:  # The library raises all kinds.
        raise TagwiseError(_DAMAGED) from error


def _tokens(doc: Any) -> Sentences | None:
    sentences = doc.sents if doc.has_annotation("SENT_START") else [doc]
    spans = ([(t.idx, t.idx + len(t)) for t in sent if t.text.strip()] for sent in sentences)
    return tuple(tuple(tokens) for tokens in spans if tokens) or None


READER = Reader("spacy-docbin", "spaCy DocBin", lambda s: s.suffix == ".spacy", read, priority=100)
