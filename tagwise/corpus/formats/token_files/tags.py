"""Turns a column of tags into names, whether it is in IOB1, IOB2, BIOES or BILOU."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_TAG = re.compile(r"([BIESLUM])[-_](\S+(?: \S+){0,4})|([BIES])", re.IGNORECASE)
_OUTSIDE = ("O", "o", "0", "_", "-", "")
_ALIKE = {"L": "E", "U": "S", "M": "I"}


class Chunk(NamedTuple):
    """The tokens of one name, the last one included."""

    first: int
    last: int
    label: str
    unopened: bool
    """Whether it began with a tag for the inside or the end of a name."""


@lru_cache(4096)
def parse(tag: str) -> tuple[str, str] | None:
    """Splits a tag into B, I, E, S or O, and the label. None for what is no tag."""
    if tag in _OUTSIDE:
        return "O", ""
    match = _TAG.fullmatch(tag)
    if match is None or (match[3] and match[3].islower()):
        return None
    role = (match[1] or match[3]).upper()
    return _ALIKE.get(role, role), match[2] or ""


def chunks(tags: Iterable[str]) -> list[Chunk]:
    """Finds the names as conlleval does: a tag that cannot go on with a name opens one."""
    names: list[Chunk] = []
    label_open: str | None = None
    for position, tag in enumerate(tags):
        role, label = parse(tag) or ("O", "")
        if role in "IE" and label_open == label.casefold():
            names[-1] = names[-1]._replace(last=position)
        elif role != "O":
            names.append(Chunk(position, position, label, role in "IE"))
        label_open = label.casefold() if role in "BI" else None
    return names
