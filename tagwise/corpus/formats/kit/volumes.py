"""A file that is one running text: a document, or on request one for each of its sections."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tagwise.corpus.formats.base import EmptyFileError, Reading
from tagwise.corpus.formats.kit.headings import Heading, heading_lines
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import Document

FRONT_MATTER = "Front matter"
_NUMBERED = re.compile(r"\d|\b[IVXLC]+\b")
_MOSTLY = 0.75


@dataclass(frozen=True, slots=True)
class Volume:
    """What a reader found in a file."""

    text: str
    headings: Sequence[Heading] = ()
    """Those that the file marks as such, in order."""
    metadata: Mapping[str, str] = field(default_factory=dict)
    language: str | None = None
    contents: Sequence[Heading] = ()
    """Where its table of contents points. These serve if the text shows no headings."""


@dataclass(slots=True)
class _Section:
    start: int
    title: str
    above: str = ""
    """The heading of the part that it belongs to."""


def read_volume(source: Source, volume: Volume, *notes: str) -> Reading:
    """Returns one document named after the file or, with the option `split`, one a section."""
    if not volume.text.strip():
        raise EmptyFileError("It has no text in it.")
    metadata = {key: value.strip() for key, value in volume.metadata.items() if value.strip()}
    language = (volume.language or "").strip() or None
    whole = Document(source.path.stem or "text", volume.text, metadata, language=language)
    sections = _sections(volume)
    reading = Reading([whole], notes=list(notes), stated_ids=False, sections=len(sections) or 1)
    if source.options.get("split"):
        if sections:
            reading.documents = _documents(whole, sections)
        else:
            reading.notes.append("Found no headings to cut at, so it stays one document.")
    return reading


def _documents(whole: Document, sections: list[_Section]) -> list[Document]:
    """Front matter is number 0, so that the first chapter is number 1."""
    shared = {**whole.metadata, "volume": whole.metadata.get("title", whole.id)}
    ends = [*(section.start for section in sections[1:]), len(whole.text)]
    first = 0 if sections[0].title == FRONT_MATTER else 1
    documents = []
    for number, (section, end) in enumerate(zip(sections, ends, strict=True), first):
        metadata = {**shared, "title": section.title}
        if section.above:
            metadata["section"] = section.above
        text = whole.text[section.start : end].strip()
        documents.append(replace(whole, id=f"{whole.id}-{number:03}", text=text, metadata=metadata))
    return documents


def _sections(volume: Volume) -> list[_Section]:
    """Returns two sections or more, or none."""
    text = volume.text
    return (
        _cut(text, volume.headings)
        or _cut(text, heading_lines(text))
        or _cut(text, volume.contents)
    )


def _cut(text: str, headings: Sequence[Heading]) -> list[_Section]:
    """A heading with no text under it goes with the next one. A lone heading is only a title."""
    if len(headings) < 2:
        return []
    level = _level_to_cut_at(headings, len(text))
    cuts = [heading for heading in headings if heading.level <= level]
    if cuts[0].level < min(heading.level for heading in cuts[1:]):
        cuts[0] = cuts[0]._replace(level=0)  # The volume's own title.
    sections: list[_Section] = []
    parents: list[Heading] = []
    previous: Heading | None = None
    for heading in cuts:
        parents = [parent for parent in parents if 0 < parent.level < heading.level]
        above = parents[-1].title if parents else ""
        title = heading.title if heading.level else FRONT_MATTER
        if previous is None:
            if heading.level and text[: heading.start].strip():
                sections.append(_Section(0, FRONT_MATTER))
            sections.append(_Section(heading.start if sections else 0, title, above))
        elif not previous.level or text[previous.end : heading.start].strip():
            sections.append(_Section(heading.start, title, above))
        else:
            if previous.level == heading.level:
                title = f"{previous.title} {title}"
            sections[-1] = _Section(sections[-1].start, title, above)
        parents.append(heading)
        previous = heading
    return sections if len(sections) > 1 else []


def _level_to_cut_at(headings: Sequence[Heading], length: int) -> int:
    """Returns the highest level with several headings that do more than group those below them.

    Parts group chapters, and years group letters. A letter does not merely group its 'Text' and
    its 'Notes', nor a chapter its subtitle.
    """
    levels = sorted({heading.level for heading in headings})
    ends = [*(heading.start for heading in headings[1:]), length]
    for level, lower in pairwise(levels):
        higher_count = sum(heading.level <= level for heading in headings)
        titles = Counter(heading.title for heading in headings if heading.level == lower)
        lower_count = sum(n for title, n in titles.items() if n == 1 or _NUMBERED.search(title))
        text_under = [(h.level, end - h.end) for h, end in zip(headings, ends, strict=True)]
        under_lower = sum(size for its_level, size in text_under if its_level > level)
        group_count = sum(a.level <= level < b.level for a, b in pairwise(headings))
        mostly_lower = under_lower >= _MOSTLY * sum(size for _, size in text_under)
        if higher_count > 1 and not (mostly_lower and lower_count > group_count):
            return level
    return levels[-1]
