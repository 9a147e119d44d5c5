"""What the user's lists say about who is who.

A list of their own holds for each name that fits one row. A published gazetteer has many
namesakes, so it holds only for an identifier.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from tagwise.corpus.links import canonical
from tagwise.corpus.name_list import KnownName, NameList
from tagwise.corpus.word_forms import word_key
from tagwise.names.facts import Facts
from tagwise.query.cache import get_or_compute
from tagwise.query.choices import label_map
from tagwise.store.entities import Name
from tagwise.store.study import Study
from tagwise.store.tagger_data import list_keys, name_lists


class Listed:
    """Get one from `listed_names`."""

    def __init__(self, lists: Sequence[NameList], labels: Mapping[str, str], state: str) -> None:
        self.lists, self.state = lists, state
        rows: dict[Name, dict[object, KnownName]] = defaultdict(dict)
        headings = set[Name]()
        for known in (known for names in lists if not names.is_published for known in names.names):
            headings.add((labels[known.label], known.name))
            for spelling in (known.name, *known.variants):
                same = known.name, known.identifier, known.coordinates
                rows[labels[known.label], spelling][same] = known
        sure = {name: fitting.popitem()[1] for name, fitting in rows.items() if len(fitting) == 1}
        self.merged = {name: known.name for name, known in sure.items() if name not in headings}
        """The heading of each variant."""
        self.facts = {
            name: Facts.of(known.identifiers, known.coordinates)
            for name, known in sure.items()
            if name in headings and (known.identifier or known.coordinates)
        }

    @property
    def gazetteers(self) -> list[NameList]:
        return [names for names in self.lists if names.is_published]

    def record_of(self, identifier: str) -> KnownName | None:
        """Returns the row of any list that has this identifier."""
        return with_identifier(self._by_identifier, identifier) if self.lists else None

    @cached_property
    def published_identifiers(self) -> list[str | None]:
        """The main identifier of each place in the gazetteers."""
        return [known.identifier for names in self.gazetteers for known in names.names]

    def places_called(self, name: str) -> list[KnownName]:
        """Returns the gazetteers' places with this name or variant, in any case or accents."""
        return self._places.get(plain_name(name), [])

    @cached_property
    def _by_identifier(self) -> dict[str, KnownName]:
        rows = (known for names in self.lists for known in names.names)
        return {canonical(x): known for known in rows for x in known.identifiers if not x.isdigit()}

    @cached_property
    def _places(self) -> dict[str, list[KnownName]]:
        places = defaultdict(list)
        for known in (known for names in self.gazetteers for known in names.names):
            for key in set(map(plain_name, (known.name, *known.variants))):
                places[key].append(known)
        return dict(places)


def listed_names(study: Study) -> Listed:
    edits = study.settings.label_map
    state = repr([list_keys(study), edits])

    def read() -> Listed:
        return Listed(name_lists(study), label_map(study, edits), state)

    def size(listed: Listed) -> int:
        return 600 * sum(len(names.names) for names in listed.lists)

    return get_or_compute("listed names", state, read, size)


def with_identifier(records: Mapping[str, KnownName], ref: str) -> KnownName | None:
    """Returns the record that a ref points to. '#p1' is also 'p1' and 'people.xml#p1'."""
    return records.get(canonical(ref)) or records.get(f"#{ref.rpartition('#')[2]}")


def plain_name(name: str) -> str:
    return "".join(filter(str.isalnum, word_key(name)))
