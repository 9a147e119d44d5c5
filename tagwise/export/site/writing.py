"""Writes a site, page by page."""

import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

import numpy as np

from tagwise.assets import asset, map_script, map_style
from tagwise.corpus.dates import date_title
from tagwise.corpus.labels import in_order
from tagwise.corpus.segments import paragraphs
from tagwise.errors import TagwiseError
from tagwise.export.site.addresses import label_address
from tagwise.export.site.contents import Contents, DocumentPage
from tagwise.export.site.data_files import data_files
from tagwise.export.site.name_list import name_list
from tagwise.export.site.network_pages import SiteNetwork, SiteTie
from tagwise.export.site.pages import Page, SiteFiles, paged
from tagwise.export.site.publication import Publication, coverage_note, in_public, label_title
from tagwise.export.site.search_index import SearchIndex, as_script
from tagwise.export.site.texts import Marked, contexts, linked_paragraphs
from tagwise.export.site.trust import trust_in
from tagwise.names.index import IndexEntry, NameIndex
from tagwise.names.places import located, map_view
from tagwise.query.context import Context
from tagwise.query.study_labels import study_labels
from tagwise.wording import counted

T = TypeVar("T")
Progress = Callable[[float, str], object]
"""Takes the share that is done, and what is being done now."""

_STATIC = Path(__file__).with_name("static")
_ROWS_A_PAGE, _PASSAGES_A_PAGE, _PROMINENT = 3_000, 400, 12
_IN_ONE_LINE = 45
"""Of two names that start so close, the first one's passage shows both."""


class Passage(NamedTuple):
    """A mention. `anchor` is its place in the document's page, if that has one."""

    rank: int
    start: int
    anchor: str
    context: Context
    is_shown: bool
    """Whether it is quoted. Among snippets, one without any words around it is only counted."""


def write_site(
    index: NameIndex, publication: Publication, out: BinaryIO, progress: Progress = lambda *_: None
) -> list[str]:
    """Writes the zip, and returns a sentence on what it holds."""
    if not index.study.document_count():
        raise TagwiseError("There is no text to publish.")
    progress(0, "Counting the names")
    contents = Contents(in_public(index), publication)
    with zipfile.ZipFile(out, "w") as archive:
        _Site(contents, archive, progress).write()
    progress(1, "Done")
    mentions = counted(len(contents.mentions), "mention")
    return [
        f"The site has {counted(len(contents.documents), 'document')}, and "
        f"{counted(len(contents.entries), 'name')} with {mentions}. Unzip it, and open index.html."
    ]


class _Site:
    def __init__(self, contents: Contents, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._contents, self._index, self._progress = contents, contents.index, progress
        self._publication, self._network = contents.publication, SiteNetwork(contents)
        self._places = located(self._index)
        self._labels = {x: label_address(x) for x in in_order(e.label for e in contents.entries)}
        self._passages: dict[int, list[Passage]] = defaultdict(list)
        self._files = SiteFiles(
            archive,
            publication=self._publication,
            documents=contents.documents,
            addresses=contents.addresses.of_entry,
            labels=self._labels,
            colour=study_labels(self._index.study).colour,
            menu=self._menu(),
            coverage=coverage_note(self._index),
        )

    def _menu(self) -> list[tuple[str, str]]:
        """Further labels are reached from the first three, and from the front page."""
        labels = [(address, label_title(label)) for label, address in self._labels.items()][:3]
        menu = [("documents.html", "Documents"), *labels]
        if self._places:
            menu.append(("map.html", "Map"))
        if self._network.ties:
            menu.append(("network.html", "Network"))
        return [*menu, ("search.html", "Search"), ("data.html", "Data")]

    def write(self) -> None:
        self._front_page(self._document_list())
        self._search(self._documents())
        self._entities()
        self._progress(0.85, "Writing the index, the map and the data")
        for label in self._labels:
            self._name_list(label)
        self._map()
        self._network_pages()
        self._data()
        for name in ("site.css", "hit.js"):
            self._files.save(f"static/{name}", (_STATIC / name).read_text(encoding="utf-8"))
        self._files.save("static/LICENCES.txt", asset("vendor/LICENCES.txt"))

    def _counting(self, items: Sequence[T], shares: tuple[float, float], doing: str) -> Iterator[T]:
        for number, item in enumerate(items):
            if number % (1 + len(items) // 50) == 0:
                self._progress(shares[0] + (shares[1] - shares[0]) * number / len(items), doing)
            yield item

    def _front_page(self, periods: dict[str, str]) -> None:
        contents, trust = self._contents, trust_in(self._index)
        text, by_label = self._publication.introduction, defaultdict(list)
        for entry in contents.entries:
            by_label[entry.label].append(entry)
        self._files.page(
            "index.html",
            "front",
            introduction=[text[start:end] for start, end in paragraphs(text)],
            years=contents.years,
            names=len(contents.entries),
            mentions=len(contents.mentions),
            timeline=contents.timeline(range(len(contents.documents))),
            periods=periods,
            by_label=by_label,
            prominent=_PROMINENT,
            trust=trust,
        )
        self._files.page("method.html", "method", trust=trust)

    def _document_list(self) -> dict[str, str]:
        """Returns where each period starts."""
        pages = paged("documents.html", self._contents.documents, _ROWS_A_PAGE)
        groups, starts = _grouped(pages, lambda document: document.period)
        for page, own in zip(pages, groups, strict=True):
            self._files.page(page.address, "documents", page=page, groups=own, starts=starts)
        return starts

    def _documents(self) -> dict[str, object] | None:
        """Writes their pages. Returns what the search needs for the texts, if those are public."""
        contents, is_whole = self._contents, not self._publication.snippets_only
        rows, words = contents.mentions.select(Marked._fields), SearchIndex(self._files.save)
        edges = np.searchsorted(
            contents.mentions["rank"], range(len(contents.documents) + 1)
        ).tolist()
        texts = self._index.study.documents(page.id for page in contents.documents)
        for rank, page in enumerate(
            self._counting(contents.documents, (0.1, 0.5), "Writing the documents")
        ):
            text = next(texts).text
            self._document(
                rank,
                page,
                text,
                list(map(Marked._make, rows[edges[rank] : edges[rank + 1]].rows())),
            )
            if is_whole:
                words.add(text)
        return words.finish() if is_whole else None

    def _document(self, rank: int, page: DocumentPage, text: str, mentions: list[Marked]) -> None:
        entries, is_whole = self._contents.entries, not self._publication.snippets_only
        lines = contexts(text, mentions, snippets_only=not is_whole)
        for mention, line in zip(mentions, lines, strict=True):
            anchor = f"#m{mention.start}" if mention.fits and is_whole else ""
            is_shown = is_whole or bool(line.before or line.after)
            self._passages[mention.entry].append(
                Passage(rank, mention.start, anchor, line, is_shown)
            )
        named = defaultdict(list)
        for number, times in Counter(mention.entry for mention in mentions).most_common():
            named[entries[number].label].append((entries[number], times))
        self._files.page(
            page.address,
            "document",
            document=page,
            rank=rank,
            paragraphs=linked_paragraphs(text, mentions, self._link) if is_whole else [],
            snippets=[] if is_whole else [line for line in lines if line.before or line.after],
            named=named,
            is_covered=page.id in self._index.documents.index,
        )

    def _link(self, number: int) -> str:
        kind = list(self._labels).index(self._contents.entries[number].label)
        return f'class="k{kind}" href="../{self._contents.addresses.of_entry[number]}"'

    def _entities(self) -> None:
        contents = self._contents
        uses = contents.mentions.group_by("entry", "spelling").len()
        spellings = {(entry, spelling): times for entry, spelling, times in uses.rows()}
        company = self._network.company()
        for entry in self._counting(contents.entries, (0.5, 0.85), "Writing the names"):
            passages = self._passages[entry.entry]
            about = {
                "entry": entry,
                "spellings": [(name, spellings[entry.entry, name]) for name in entry.spellings],
                "timeline": contents.timeline(passage.rank for passage in passages),
                "company": [
                    (contents.entries[n], times) for n, times in company.get(entry.entry, [])
                ],
                "unit": self._network.unit,
            }
            for page in paged(contents.addresses.of_entry[entry.entry], passages, _PASSAGES_A_PAGE):
                self._files.page(page.address, "entity", page=page, **about)
        for address, entry in contents.addresses.redirects():
            self._files.page(address, "moved", entry=entry)

    def _name_list(self, label: str) -> None:
        rows = name_list(self._contents, label)
        pages = paged(self._labels[label], rows, _ROWS_A_PAGE)
        groups, starts = _grouped(pages, lambda row: row.letter)
        for page, letters in zip(pages, groups, strict=True):
            about = {"label": label, "count": sum(not row.see for row in rows), "starts": starts}
            self._files.page(page.address, "names", page=page, groups=letters, **about)

    def _map(self) -> None:
        if not self._places:
            return
        addresses = self._contents.addresses.of_entry
        view = map_view(self._index, self._index) | {
            "addresses": [addresses[e.entry] for e in self._places]
        }
        rest = [e for e in self._contents.entries if e.label == "LOC" and not e.coordinates]
        self._files.page("map.html", "map", places=self._places, rest=rest)
        self._files.save("static/map.css", map_style())
        self._script("map", map_script(), as_script("map", view))

    def _network_pages(self) -> None:
        network = self._network
        if not network.ties:
            return
        self._files.page("network.html", "network", ties=network.ties, unit=network.unit)
        self._script(
            "network", asset("vendor/cytoscape.js"), as_script("network", network.elements())
        )
        for tie in network.ties:
            for page in paged(tie.address, self._shared_passages(tie), _PASSAGES_A_PAGE):
                self._files.page(page.address, "tie", page=page, tie=tie, unit=network.unit)

    def _shared_passages(self, tie: SiteTie) -> list[Passage]:
        own, theirs = ({p[:2]: p for p in self._passages[e.entry]} for e in (tie.one, tie.other))
        passages = []
        for rank, start, other_start in tie.meetings:
            first, second = sorted(
                [own[rank, start], theirs[rank, other_start]], key=lambda p: p.start
            )
            is_near = (
                second.start - first.start < _IN_ONE_LINE and not self._publication.snippets_only
            )
            passages += [first] if is_near else [first, second]
        return passages

    def _search(self, texts: dict[str, object] | None) -> None:
        contents = self._contents

        def row(entry: IndexEntry) -> list[object]:
            note = f"{label_title(entry.label)}, {counted(entry.mentions, 'mention')}"
            address = contents.addresses.of_entry[entry.entry]
            return [address, entry.name, " ".join(entry.spellings), note, entry.mentions]

        documents = [
            [d.address, d.title, date_title(d.date), d.language] for d in contents.documents
        ]
        catalogue = {
            "names": list(map(row, contents.entries)),
            "documents": documents,
            "texts": texts,
        }
        self._files.page("search.html", "search")
        self._script("search", asset("vendor/minisearch.js"), as_script("catalogue", catalogue))

    def _script(self, name: str, library: str, data: str) -> None:
        """Saves what the page with this name loads."""
        self._files.save(f"static/{name}-library.js", library.partition("//# sourceMappingURL")[0])
        self._files.save(f"static/{name}.js", (_STATIC / f"{name}.js").read_text(encoding="utf-8"))
        self._files.save(f"static/{name}-data.js", data)

    def _data(self) -> None:
        files = data_files(self._contents)
        self._files.page("data.html", "data", files=files)
        for file in files:
            with self._files.open(file.address) as out:
                file.write(self._contents, out)  # type: ignore[arg-type]


def _grouped(
    pages: Sequence[Page[T]], title_of: Callable[[T], str]
) -> tuple[list[list[tuple[str, list[T]]]], dict[str, str]]:
    """Returns each page's rows under their titles, and the address at which each title starts."""
    groups = [
        [(title, list(rows)) for title, rows in groupby(page.rows, title_of)] for page in pages
    ]
    starts: dict[str, str] = {}
    for page, own in zip(pages, groups, strict=True):
        for number, (title, _) in enumerate(own, 1):
            starts.setdefault(title, f"{page.address}#g{number}")
    return groups, starts
