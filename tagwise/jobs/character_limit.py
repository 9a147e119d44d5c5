"""Keeps a job within a host's limit on characters: fewer texts, or the beginning of a long one."""

from collections.abc import Iterator, Mapping

from ner_runners.base import Passage
from ner_runners.llm.chunks import chunks
from tagwise.corpus.model import Layer
from tagwise.jobs import policy
from tagwise.jobs.order import lengths_in_order
from tagwise.store.study import Study

CUT_AT = "character_limit"
"""In the provenance of a layer that has only the beginning of texts longer than this."""


def capped(length: int) -> int:
    """Returns how much of a text of this length one job tags, at most."""
    limit = policy.current().characters
    return length if limit is None else min(length, limit)


def sizes(study: Study, lengths: Mapping[str, int], *, pages: bool) -> Iterator[int]:
    """Yields what each document counts for. A web page counts by its text, not by its markup."""
    by_text = pages and policy.current().characters is not None
    for id_, length in lengths.items():
        yield capped(_text_length(study.document(id_).text) if by_text else length)


def fitting(study: Study, lengths: Mapping[str, int], *, pages: bool = False) -> list[str]:
    """Returns the ids, from the first on, that one job can take. The first always fits."""
    room, ids = policy.current().characters, []
    if room is None:
        return list(lengths)
    for id_, size in zip(lengths, sizes(study, lengths, pages=pages), strict=True):
        if (room := room - size) < 0:
            break
        ids.append(id_)
    return ids


def beginning(passage: Passage, length: int) -> Passage:
    """Returns the whole sentences within `length` characters, or part of the first if none is."""
    runs = chunks(passage.text[: length + 1], length)
    end = runs[0][1] if runs and runs[0][1] <= length else length
    if passage.tokens is None:
        return Passage(passage.text[:end])
    sentences = (tuple(span for span in spans if span[1] <= end) for spans in passage.tokens)
    return Passage(passage.text[:end], tuple(filter(None, sentences)))


def beginnings(study: Study, layer: Layer) -> dict[str, int]:
    """Returns the whole length of each text of which the layer has only the beginning."""
    if CUT_AT not in layer.provenance:
        return {}
    long = {i: n for i, n in lengths_in_order(study).items() if n > layer.provenance[CUT_AT]}
    tagged = study.annotations(layer.name, list(long))
    return {id_: long[id_] for id_, annotation in tagged.items() if annotation.regions is not None}


def completable(study: Study, layer: Layer) -> set[str]:
    """Returns those of the `beginnings` that can be tagged whole here, as on a laptop."""
    return {id_ for id_, length in beginnings(study, layer).items() if capped(length) == length}


def _text_length(html: str) -> int:
    from lxml import etree

    root = etree.fromstring(html.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
    if root is None:
        return 0
    etree.strip_elements(root, "script", "style", etree.Comment, with_tail=False)
    return len(" ".join(etree.tostring(root, method="text", encoding="unicode").split()))
