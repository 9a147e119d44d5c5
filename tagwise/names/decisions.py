"""What the user decides about the entries of an index: who is one, who is not, and their facts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations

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
from tagwise.store.judgements import Judgement
from tagwise.wording import counted

_UNDONE = 100
"""So many decisions can be taken back."""


@contextmanager
def deciding(index: NameIndex, names: Iterable[Name], said: str) -> Iterator[None]:
    """Frames a change to these entries, in one transaction. `said` tells it, for `undo`.

    An entry that a ref made is first saved with that ref, so that it keeps its heading whatever
    spellings later texts bring.
    """
    study, refs, given = index.study, index.headings.refs, index.authority.given
    with study.transaction():
        with study.entities.watched() as rows:
            if refs:
                new = (name for name in names if name in refs.links and name not in given)
                set_identifiers(study, {name: refs.links[name] for name in new})
            yield
        if any(changed for by_table in rows for changed in by_table.values()):
            study.judgements.add(Judgement("naming", None, says={"said": said, "rows": rows}))
            if study.judgements.count("naming") > 2 * _UNDONE:
                study.judgements.remove(study.judgements.of("naming")[:-_UNDONE])


def settle_group(
    index: NameIndex, same: Sequence[Name], others: Collection[Name], heading: str
) -> None:
    """Lists the `same` under one heading, and remembers that the `others` are not they."""
    (label, first), heading = same[0], as_spelling(heading) or same[0][1]
    with deciding(index, [*same, *others], f"Merged {len(same)} as {heading}."):
        if len(same) > 1:
            merge(index.study, label, [name for _, name in same], heading)
        for _, other in others:
            index.study.entities.keep_apart(label, first, other)


def refuse_group(index: NameIndex, names: Sequence[Name]) -> None:
    """Remembers that no two of these are one."""
    with deciding(index, names, f"Kept {names[0][1]} and the rest of its group apart."):
        for (label, one), (_, other) in combinations(names, 2):
            index.study.entities.keep_apart(label, one, other)


def list_as(index: NameIndex, entry: IndexEntry, typed: str) -> Name:
    """Gives an entry another heading, and returns it. Raises if that is another entry's name."""
    name = entry.label, as_spelling(typed) or entry.name
    other = index.again(index.study.whole).find(name)
    if other and other.key != entry.key:
        raise TagwiseError(
            f"The index has {name[1]} already, under {other.name}. If these are one, merge them. "
            "If not, add a year or a role to the name."
        )
    if name != entry.key:
        with deciding(index, [entry.key, name], f"Listed {entry.name} as {name[1]}."):
            if other and name in index.authority.given:  # It was merged in, with facts of its own.
                merge(index.study, entry.label, [entry.name, name[1]], name[1])
            else:
                rename_entry(index.study, entry.key, name[1])
    return name


def take_in(index: NameIndex, entry: IndexEntry, other: str) -> None:
    """Merges the entry with the heading or spelling `other` into this one."""
    name = entry.label, as_spelling(other)
    if name[1] and index.authority.entry(name) != entry.key:
        with deciding(index, [entry.key, name], f"Merged {name[1]} into {entry.name}."):
            merge(index.study, entry.label, [name[1]], entry.name)


def separate_spelling(index: NameIndex, entry: IndexEntry, spelling: str) -> None:
    """Makes one of an entry's spellings, or a heading that was merged into it, an entry again."""
    name = entry.label, spelling
    if index.authority.entry(name) == entry.key:
        with deciding(index, [entry.key], f"Separated {spelling} from {entry.name}."):
            separate(index.study, name)
            index.study.entities.keep_apart(entry.label, entry.name, spelling)
    else:  # A ref or a move put it here.
        move_mentions(index, entry, pl.col("spelling") == spelling, spelling)


def move_mentions(index: NameIndex, entry: IndexEntry, which: pl.Expr, typed: str) -> Name:
    """Gives some of an entry's `mentions` to another entry, which may be new. Returns that one."""
    target = index.authority.entry((entry.label, as_spelling(typed)))
    if not target[1] or target == entry.key:
        raise TagwiseError(
            f"That is how {entry.name} is spelled too. Give another name, such as one with a year "
            "or a role."
        )
    rows = index.mentions([entry.entry]).filter(which)
    places = with_ids(
        index.study, rows.filter(pl.col("start") >= 0).select("document", "start", "end")
    )
    if places.empty:
        raise TagwiseError("None of these mentions has a position in its text, so none was moved.")
    said = f"Moved {counted(len(places), 'mention')} from {entry.name} to {target[1]}."
    with deciding(index, [entry.key, target], said):
        index.study.entities.place_mentions(places.itertuples(index=False, name=None), target)
        index.study.entities.keep_apart(entry.label, entry.name, target[1])
    return target


def give_facts(
    index: NameIndex, name: Name, identifiers: Sequence[str] = (), point: Point | None = None
) -> None:
    """Does `save_facts` for an entry."""
    what = "an identifier" if identifiers else "coordinates"
    with deciding(index, [name], f"Gave {name[1]} {what}."):
        save_facts(index.study, name, identifiers, point)


def take_identifier(index: NameIndex, name: Name, identifier: str) -> None:
    with deciding(index, [name], f"Took an identifier from {name[1]}."):
        index.study.entities.unidentify(name, identifier)


def take_coordinates(index: NameIndex, name: Name) -> None:
    """Takes away those that the user gave the entry, or what was merged into it."""
    known = index.authority
    with deciding(index, [], f"Took the coordinates from {name[1]}."):
        index.study.entities.locate({own: None for own in known.given if known.entry(own) == name})
