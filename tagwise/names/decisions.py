"""What the user decides about the entries of an index: who is one, who is not, and their facts."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import polars as pl

from tagwise.corpus.coordinates import Point
from tagwise.errors import TagwiseError
from tagwise.names.authority import (
    Name,
    as_spelling,
    merge,
    rename_entry,
    save_facts,
    separate,
    set_identifiers,
)
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.query.catalogue import with_ids

Undo = Callable[[], None]


@contextmanager
def deciding(index: NameIndex, names: Iterable[Name]) -> Iterator[None]:
    """Frames a change to these entries, in one transaction.

    One that a ref made is first saved with that ref, so that it keeps its heading whatever
    spellings later texts bring.
    """
    refs, given = index.headings.refs, index.authority.given
    with index.study.transaction():
        if refs:
            new = (name for name in names if name in refs.links and name not in given)
            set_identifiers(index.study, {name: refs.links[name] for name in new})
        yield


def settle_group(
    index: NameIndex, same: Sequence[Name], others: Collection[Name], heading: str
) -> Undo:
    """Lists the `same` under one heading, and remembers that the `others` are not they."""
    study, label = index.study, same[0][0]
    heading = as_spelling(heading) or same[0][1]
    refusals = [(label, same[0][1], name) for _, name in others]
    followers = (name for name in index.authority.merged if index.authority.entry(name) in same)
    changed = (*same, *followers, (label, heading))
    before = {name: index.authority.placed.get(name) for name in changed}
    with deciding(index, [*same, *others]):
        if len(same) > 1:
            merge(study, label, [name for _, name in same], heading)
        for refusal in refusals:
            study.entities.keep_apart(*refusal)

    def undo() -> None:
        with study.transaction():
            study.entities.unplace(before)
            study.entities.place({name: to for name, to in before.items() if to})
            for refusal in refusals:
                study.entities.allow(*refusal)

    return undo


def list_as(index: NameIndex, entry: IndexEntry, typed: str) -> Name:
    """Gives an entry another heading, and returns it. If another has that, the two are merged."""
    name = entry.label, as_spelling(typed) or entry.name
    other = index.again(index.study.whole).find(name)
    if name != entry.key:
        with deciding(index, [entry.key, name]):
            if other and other.key != entry.key:
                merge(index.study, entry.label, [entry.name], other.name)
                return other.key
            if other and name[1] in entry.spellings and name in index.authority.given:
                merge(index.study, entry.label, [entry.name, name[1]], name[1])
            else:
                rename_entry(index.study, entry.key, name[1])
    return name


def take_in(index: NameIndex, entry: IndexEntry, other: str) -> None:
    """Merges the entry with the heading or spelling `other` into this one."""
    name = entry.label, as_spelling(other)
    if name[1] and index.authority.entry(name) != entry.key:
        with deciding(index, [entry.key, name]):
            merge(index.study, entry.label, [name[1]], entry.name)


def separate_spelling(index: NameIndex, entry: IndexEntry, spelling: str) -> None:
    """Makes one of an entry's spellings, or a heading that was merged into it, an entry again."""
    name = entry.label, spelling
    if index.authority.entry(name) == entry.key:
        with deciding(index, [entry.key]):
            separate(index.study, name)
            index.study.entities.keep_apart(entry.label, entry.name, spelling)
    else:  # A ref or a move put it here.
        move_mentions(index, entry, pl.col("spelling") == spelling, spelling)


def move_mentions(index: NameIndex, entry: IndexEntry, which: pl.Expr, typed: str) -> Name:
    """Gives some of an entry's `mentions` to another entry, which may be new. Returns that one."""
    target = index.authority.entry((entry.label, as_spelling(typed)))
    if not target[1] or target == entry.key:
        raise TagwiseError(
            f"Give another name than {entry.name}, such as one with a year or a role."
        )
    rows = index.mentions([entry.entry]).filter(which)
    places = with_ids(
        index.study, rows.filter(pl.col("start") >= 0).select("document", "start", "end")
    )
    if places.empty:
        raise TagwiseError("None of these mentions has a position in its text, so none was moved.")
    with deciding(index, [entry.key, target]):
        index.study.entities.place_mentions(places.itertuples(index=False, name=None), target)
        index.study.entities.keep_apart(entry.label, entry.name, target[1])
    return target


def give_facts(
    index: NameIndex, name: Name, identifiers: Sequence[str] = (), point: Point | None = None
) -> None:
    """Does `save_facts` for an entry."""
    with deciding(index, [name]):
        save_facts(index.study, name, identifiers, point)


def take_identifier(index: NameIndex, name: Name, identifier: str) -> None:
    with deciding(index, [name]):
        index.study.entities.unidentify(name, identifier)


def take_coordinates(index: NameIndex, name: Name) -> None:
    """Takes away those that the user gave the entry, or what was merged into it."""
    known = index.authority
    index.study.entities.locate({own: None for own in known.given if known.entry(own) == name})
