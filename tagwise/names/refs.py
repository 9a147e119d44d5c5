"""The entities that a file brings along: mentions with the same ref are one, however spelled."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import orjson
import pandas as pd
import polars as pl

from tagwise.corpus.columns import shown_name
from tagwise.corpus.formats.kit.safe_xml import parse_xml
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.tei.registers import correspondents_in, records_in, same_addresses
from tagwise.corpus.links import NIL, canonical, short
from tagwise.corpus.name_list import KnownName, NameList, running_form
from tagwise.names.authority import Authority, Name, as_spelling
from tagwise.names.facts import Facts
from tagwise.names.listed import with_identifier
from tagwise.names.name_parts import fullness
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import covered_documents
from tagwise.query.results import stored_table
from tagwise.query.view import View
from tagwise.store.originals import originals_of
from tagwise.store.study import ORIGINAL, Study
from tagwise.wording import shortened

_LINKS = {"document": int, "start": int, "end": int, "label": str, "spelling": str, "link": str}


def link_rows(view: View, layer: str) -> pl.LazyFrame:
    """Returns `document`, `start`, `end`, `label`, `spelling` and `link` of each linked mention."""

    def compute(batch: pd.DataFrame) -> pl.DataFrame:
        linked = view.study.linked(layer, batch["key"].tolist())
        rows = [
            (number, *m.key, as_spelling(shown_name(m, document.text)), m.link)
            for document, layers in view.annotated([layer], batch.index[batch["key"].isin(linked)])
            for number in [batch.index.get_loc(document.id)]
            for m in layers[layer].mentions
            if m.link and canonical(m.link) != NIL and max(map(abs, m.key[:2])) < 2**31
        ]
        table = pl.DataFrame(rows, _LINKS, orient="row")
        return table.unique(list(_LINKS)[:-1], keep="first", maintain_order=True)

    return view.stored("links", [layer], compute).cast({"start": pl.Int32, "end": pl.Int32})


def links_are_refs(study: Study, layer: str) -> bool:
    """Says whether its links came with a file. Those of a tagger that ran here are guesses."""
    known = study.layer(layer)
    if known.kind == "corrected" and known.inputs:
        return links_are_refs(study, known.inputs[0])
    return known.kind != "tagger" and not known.is_combined


@dataclass(slots=True)
class Referent:
    """Whom or what a ref stands for."""

    link: str
    record: KnownName | None
    """What the edition's own files say of it."""
    uses: Counter[str] = field(default_factory=Counter)
    """Its mentions by spelling."""


class Refs:
    """A layer's refs in the whole study, each under a heading of its own."""

    def __init__(self, view: View, layer: str, known: Authority) -> None:
        self._known = known
        state = view.revisions([layer]), len(view.study.files(ORIGINAL))
        self._uses, self._referents = get_or_compute(
            ("referents", layer), state, lambda: _referents(view, layer), lambda r: 200 * len(r[0])
        )
        self._owners: dict[Name, Counter[str]] = defaultdict(Counter)
        for (label, ref), referent in self._referents.items():
            for spelling, times in referent.uses.items():
                self._owners[label, spelling][ref] = times
        self._headings = dict(self._named())
        self.links = {
            (key[0], heading): self._referents[key].link for key, heading in self._headings.items()
        }
        """Each heading's ref, as the file has it."""
        self.keys = {(label, heading): ref for (label, ref), heading in self._headings.items()}
        """The same, in the form that all of its spellings share."""

    def by_link(self) -> pl.LazyFrame:
        """Returns the `heading` for each `document`, `label` and `link`."""
        rows = [(*key, heading) for key, heading in self._headings.items()]
        named = pl.DataFrame(rows, dict.fromkeys(["label", "ref", "heading"], str), orient="row")
        return self._uses.join(named, ["label", "ref"]).drop("ref").lazy()

    def by_spelling(self) -> dict[Name, str]:
        """Returns the heading for mentions without a ref, where their spelling has only one."""
        return {
            name: self._headings[name[0], next(iter(refs))]
            for name, refs in self._owners.items()
            if len(refs) == 1 and name not in self._known.placed
        }

    def facts(self) -> dict[Name, Facts]:
        facts = {}
        for key, heading in self._headings.items():
            link, record = self._referents[key].link, self._referents[key].record
            more, point = (record.identifiers, record.coordinates) if record else ((), None)
            facts[key[0], heading] = Facts.of([link, *more], point)
        return facts

    def _named(self) -> Iterator[tuple[Name, str]]:
        """A ref is under the entity that the user gave its identifier to. Else it has the name in
        the edition's list or headers, or the commonest of its fullest spellings."""
        taken = set[Name]()
        for label, ref in self._referents:
            if heading := self._known.identified.get((label, ref)):
                taken.add((label, heading))
                yield (label, ref), heading
        for (label, ref), referent in self._referents.items():
            if (label, ref) not in self._known.identified:
                heading = name = self._name(label, referent)
                owners, tail = self._owners.get((label, name)), short(referent.link).split("/")[-1]
                is_anothers = owners and owners.most_common(1)[0][0] != ref
                if (label, name) in taken or is_anothers:
                    heading = f"{name} ({as_spelling(shortened(tail.lstrip('#'), 24))})"
                while (label, heading) in taken:
                    heading += "′"
                taken.add((label, heading))
                yield (label, ref), heading

    def _name(self, label: str, referent: Referent) -> str:
        listed = self._known.listed.record_of(referent.link)
        if listed and (listed.identifier or "").startswith("#"):  # From a TEI list of its own.
            return as_spelling(listed.name)
        if referent.record and (name := referent.record.name):
            is_in_a_header = not (referent.record.identifier or "").startswith("#")
            return as_spelling(running_form(name) if is_in_a_header else name)
        uses = referent.uses
        return max(sorted(uses), key=lambda x: (fullness(label, x), uses[x], -len(x)))


def _referents(view: View, layer: str) -> tuple[pl.DataFrame, dict[Name, Referent]]:
    """Returns the `ref` of each `document`, `label` and `link`, and by label and ref its referent,
    the most mentioned first."""
    links = link_rows(view, layer).filter(pl.col("spelling").str.contains(r"[\p{L}\p{N}]"))
    counts = links.group_by("document", "label", "link", "spelling").len().sort(pl.all()).collect()
    register = _Register(view.study) if len(counts) else None
    referents: dict[Name, Referent] = {}
    refs = []
    for document, label, link, spelling, times in counts.iter_rows():
        assert register
        ref, record = register.resolve(document, link)
        if ref:
            referents.setdefault((label, ref), Referent(link, record)).uses[spelling] += times
        refs.append(ref)
    uses = counts.select("document", "label", "link", ref=pl.Series(refs, dtype=pl.String))
    ranked = sorted(referents.items(), key=lambda item: -item[1].uses.total())
    return uses.unique(), dict(ranked)


class _Register:
    """The records in the TEI files that a study keeps."""

    def __init__(self, study: Study) -> None:
        self._anywhere: dict[str, KnownName] = {}
        self._in_file: dict[int, Mapping[str, KnownName]] = {}
        self._local = set[str]()
        """The ids that stand for different records in different files."""
        for documents, records in _records_by_file(study):
            own = {canonical(x): known for known in records for x in known.identifiers}
            self._in_file |= dict.fromkeys(documents, own)
            for id_, known in own.items():
                first = self._anywhere.setdefault(id_, known)
                if known.name and not first.name:
                    named = known.with_identifiers([*known.identifiers, *first.identifiers])
                    first = self._anywhere[id_] = named
                if id_.startswith("#") and first.name != known.name:
                    self._local.add(id_)

    def resolve(self, document: int, link: str) -> tuple[str | None, KnownName | None]:
        """Returns what all refs to the same record share, and that record if there is one.

        A record with no name and no identifier but its own id is a footnote, and says nothing
        about who is who.
        """
        own = with_identifier(self._in_file.get(document, {}), link)
        if own and not own.name and not own.other_identifiers:
            return None, None
        if own and own.identifier in self._local:
            return f"{own.identifier} {own.name}", own
        return canonical(link), with_identifier(self._anywhere, link)


def refs_of_names(study: Study) -> dict[str, str]:
    """Returns the ref of each person whom the files' headers or lists name, where there is one."""
    refs = defaultdict(set)
    for _, records in _records_by_file(study.whole):
        for known in records:
            if known.label == "PER" and known.identifier:
                refs[as_spelling(known.name)].add(canonical(known.identifier))
    return {name: own.pop() for name, own in refs.items() if len(own) == 1}


def _records_by_file(study: Study) -> Iterator[tuple[list[int], tuple[KnownName, ...]]]:
    """Yields the keys of a file's documents, and its records. A name with several addresses is a
    record without a name."""

    def compute(batch: pd.DataFrame) -> pl.DataFrame:
        rows = []
        for file in originals_of(study, batch.index):
            root = parse_xml(Source(file.name, file.data, options=file.options))
            same = (KnownName("", "", x[0], (), x[1:]) for x in dict.fromkeys(same_addresses(root)))
            if records := (*same, *correspondents_in(root), *records_in(root)):
                keys = orjson.dumps(batch["key"][list(file.parts)].tolist())
                first = batch.index.get_loc(next(iter(file.parts)))
                rows.append((first, keys, NameList("", records).encode()))
        return pl.DataFrame(rows, {"document": int, "keys": bytes, "records": bytes}, orient="row")

    name, texts = ("registers", len(study.files(ORIGINAL))), covered_documents(study, [])
    rows = stored_table(study, name, texts, [], compute).sort("document").collect()
    for _, keys, records in rows.iter_rows():
        yield orjson.loads(keys), NameList.decode("", records).names
