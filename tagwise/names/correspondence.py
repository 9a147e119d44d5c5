"""Who wrote to whom, by the documents' metadata."""

import io
import re
from collections import Counter, defaultdict
from functools import cached_property

import pandas as pd

from tagwise.corpus.formats.rows import heading_key
from tagwise.corpus.name_list import running_form
from tagwise.names.authority import as_spelling
from tagwise.names.index import NameIndex
from tagwise.names.refs import refs_of_names
from tagwise.query.catalogue import catalogue, documents_noun, metadata
from tagwise.query.document_groups import UNKNOWN
from tagwise.query.selection import field_values
from tagwise.store.study import Study
from tagwise.wording import counted

_SENDERS = "sender from author writer afzender van absender von expéditeur creator".split()
_RECIPIENTS = "recipient to addressee receiver ontvanger aan empfänger an destinataire".split()
_NOBODY = r"(?i)\W*(?:unknown|unidentified|unbekannt|onbekend|inconnu|n\.? ?n)?\W*"


def correspondence_fields(study: Study) -> tuple[str, str] | None:
    """Returns the fields of the sender and the recipient, if the metadata has both."""
    fields = {heading_key(str(field)): str(field) for field in metadata(study.whole)}
    sender, recipient = (
        next(filter(None, map(fields.get, names)), None) for names in (_SENDERS, _RECIPIENTS)
    )
    return (sender, recipient) if sender and recipient else None


class Correspondence:
    """A correspondent who is in the index has that entry's heading, and so follows its merges."""

    def __init__(self, index: NameIndex, fields: tuple[str, str]) -> None:
        self.index, self._fields = index, fields

    @cached_property
    def letters(self) -> dict[tuple[str, str], list[str]]:
        """The documents by sender and recipient, the busiest first. One may be under several."""
        senders, recipients = map(self._people, self._fields)
        letters = defaultdict(list)
        for id_ in catalogue(self.index.study).index:
            for sender in senders.get(id_, ()):
                for recipient in recipients.get(id_, ()):
                    letters[sender, recipient].append(id_)
        return dict(sorted(letters.items(), key=lambda item: -len(item[1])))

    @cached_property
    def people(self) -> Counter[str]:
        """How many documents each sent or received."""
        ids = defaultdict(set)
        for pair, own in self.letters.items():
            for person in pair:
                ids[person].update(own)
        return Counter({person: len(own) for person, own in ids.items()})

    def sentence(self) -> str:
        study = self.index.study
        with_both = len({id_ for ids in self.letters.values() for id_ in ids})
        whole = counted(len(catalogue(study)), documents_noun(study))
        said = f"{with_both:,} of {whole}{f' ({study.selection})' if study.selection else ''} name"
        said += f"{'s' if with_both == 1 else ''} both a sender and a recipient"
        for (sender, recipient), ids in list(self.letters.items())[:1]:
            people = counted(len(self.people), "correspondent")
            most = f"The busiest tie has {len(ids):,}, from {sender} to {recipient}"
            return f"{said}: {people} in all. {most}."
        return f"{said}."

    def table(self) -> pd.DataFrame:
        """Returns the ties, with the columns that Gephi reads."""
        rows = [(*pair, "Directed", len(ids)) for pair, ids in self.letters.items()]
        return pd.DataFrame(rows, columns=["Source", "Target", "Type", "Weight"])

    def gexf(self) -> bytes:
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from((person, {"letters": n}) for person, n in self.people.items())
        graph.add_weighted_edges_from((*pair, len(ids)) for pair, ids in self.letters.items())
        nx.write_gexf(graph, file := io.BytesIO())
        return file.getvalue()

    def _stated(self, field: str) -> "pd.Series[str]":
        """A field's people by document. Semicolons stand between several."""
        stated = field_values(self.index.study, field).str.split(";").explode().map(as_spelling)
        return stated[~stated.str.fullmatch(_NOBODY) & (stated != UNKNOWN)]

    def _people(self, field: str) -> dict[str, list[str]]:
        people: dict[str, list[str]] = defaultdict(list)
        for id_, name in self._stated(field).items():
            if (heading := self._headings[name]) not in people[str(id_)]:
                people[str(id_)].append(heading)
        return people

    @cached_property
    def _headings(self) -> dict[str, str]:
        """Names are one if they have one ref. Else 'Moffat, Robert, 1795-1883' is Robert Moffat,
        unless a namesake has other years."""
        index, refs = self.index, refs_of_names(self.index.study)
        ways: dict[str, list[str]] = defaultdict(list)
        for stated in pd.concat(map(self._stated, self._fields)).value_counts().index:
            ways[refs.get(stated) or running_form(stated)].append(stated)
        people = index.entries.filter(label="PER").select("spellings", "name")
        by_spelling = dict(people.explode("spellings").unique("spellings", keep="none").rows())
        by_ref = (
            {ref: name for name, ref in index.headings.refs.keys.items()}
            if index.headings.refs
            else {}
        )
        headings, merged = dict[str, str](), index.authority.merged
        taken = {name for _, name in by_ref.values()}
        for key, own in ways.items():
            name, has_ref = running_form(own[0]), own[0] in refs
            if key in by_ref:
                usual = index.authority.entry(by_ref[key])[1]
            else:
                usual = merged.get(("PER", name)) or by_spelling.get(name, name)
            years = {tuple(re.findall(r"\d{3,4}", stated)) for stated in own} - {()}
            if has_ref and key not in by_ref and usual in taken:
                usual = own[0]
            namesakes = not has_ref and len(years) > 1
            taken.add(usual)
            headings |= {x: merged.get(("PER", x), x if namesakes else usual) for x in own}
        return headings
