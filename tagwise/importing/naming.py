"""Decides which of an import's annotations form one layer, and what each layer is called."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from posixpath import basename, commonpath, dirname, splitext
from typing import TypeVar

from tagwise.corpus.model import Layer
from tagwise.query.choices import is_called_gold

K = TypeVar("K", bound=Hashable)


@dataclass(slots=True)
class Part:
    """What one file, or a run of files in one folder, holds of a layer."""

    file: str
    format: str
    layer: Layer
    named: bool
    tickets: dict[str, int] = field(default_factory=dict)
    """Where the spool has its annotations, by document."""
    labels: Counter[str] = field(default_factory=Counter)
    flagged: int = 0
    files: int = 1
    whole_document: bool = False
    """Whether its file is one document with its names, as an edition has one for each letter."""
    new_document: bool = False

    @property
    def folder(self) -> str:
        return dirname(self.file)

    @property
    def stem(self) -> str:
        return splitext(basename(self.file))[0]


def name_layers(parts: list[Part], chosen: str | None = None) -> dict[str, list[Part]]:
    """Groups the parts into layers, by name. `chosen` is used if one layer can take it.

    No two parts of a layer share a document.
    """
    named: list[tuple[str, Part]] = []
    with_names = any(part.layer.task == "ner" for part in parts)
    families = _grouped(parts, lambda part: (part.named and part.layer.name, part.layer.task))
    for (name, task), family in families.items():
        takes_it = chosen and not name and not _overlap(family)
        titled = [(str(chosen), part) for part in family] if takes_it else _name_family(family)
        if task == "slots" and with_names and not name:
            titled = [
                (f"{title.removesuffix(' relations')} relations", part) for title, part in titled
            ]
        named += titled
    order = {id(part): number for number, part in enumerate(parts)}
    layers: dict[str, list[Part]] = {}
    covered: dict[str, set[str]] = {}
    for wanted, part in sorted(named, key=lambda pair: order[id(pair[1])]):
        name, number = wanted, 1
        while name in layers and (
            not covered[name].isdisjoint(part.tickets)
            or layers[name][0].layer.task != part.layer.task
        ):
            number += 1
            name = f"{wanted} ({number})"
        layers.setdefault(name, []).append(part)
        covered.setdefault(name, set()).update(part.tickets)
    return {chosen: parts} if chosen and len(layers) == 1 else layers


def _name_family(family: list[Part]) -> list[tuple[str, Part]]:
    """Versions of the same documents are told apart by their folders, else by their files."""
    folders = _grouped(family, lambda part: part.folder)
    holders = Counter(i for ps in folders.values() for i in {i for p in ps for i in p.tickets})
    rivals = [f for f, parts in folders.items() if _shared(parts, holders) > 0.5]
    top = commonpath(rivals) if rivals else ""
    last_names = Counter(map(basename, rivals))
    named, rest = [], []
    for folder, parts in folders.items():
        if _shared(parts, Counter(i for part in parts for i in part.tickets)) > 0.5:
            uses = Counter(part.layer.name for part in parts)
            named += [
                (
                    _qualified(
                        p, p.layer.name if uses[p.layer.name] == 1 and not p.named else p.stem
                    ),
                    p,
                )
                for p in parts
            ]
        elif folder in rivals and folder != top:
            short = basename(folder) if last_names[basename(folder)] == 1 else folder[len(top) :]
            named += [(_qualified(part, short.strip("/")), part) for part in parts]
        else:
            rest += parts
    for parts in _grouped(rest, lambda part: part.format).values():
        name = _common_name(parts)
        named += [(name, part) for part in parts]
    return named


def _common_name(parts: list[Part]) -> str:
    names = {part.layer.name for part in parts}
    folder = basename(commonpath([part.folder for part in parts]))
    if len(names) == 1 and (parts[0].named or folder.lower() != "gold"):
        return names.pop()
    if all(map(is_called_gold, names)):
        return "gold"
    return folder or parts[0].format


def _qualified(part: Part, place: str) -> str:
    return f"{part.layer.name} ({place})" if part.named else place


def _shared(parts: list[Part], holders: Counter[str]) -> float:
    """The share of the parts' annotations whose document has several holders."""
    ids = [id_ for part in parts for id_ in part.tickets]
    return sum(holders[id_] > 1 for id_ in ids) / max(1, len(ids))


def _overlap(parts: list[Part]) -> bool:
    return _shared(parts, Counter(id_ for part in parts for id_ in part.tickets)) > 0


def _grouped(parts: Iterable[Part], key: Callable[[Part], K]) -> dict[K, list[Part]]:
    groups: dict[K, list[Part]] = {}
    for part in parts:
        groups.setdefault(key(part), []).append(part)
    return groups
