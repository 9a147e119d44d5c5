"""Names that point at the text from elsewhere: `span`, `annotation`, and names with @corresp."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from tagwise.corpus.formats.kit.collector import mention
from tagwise.corpus.formats.kit.safe_xml import XML, Element, descendants, local, text_of
from tagwise.corpus.formats.kit.tally import Tally
from tagwise.corpus.formats.tei.inline_names import NAMES, label_of, link_of
from tagwise.corpus.formats.tei.outline import Branch, TextRun
from tagwise.corpus.labels import DEFAULT_MAP
from tagwise.corpus.model import Mention, Span

_OF_NAMES = re.compile(r"\b(ner?|names?)\b|entit", re.IGNORECASE)
_POINTER = re.compile(r"[^\s(]+(?:\([^)]*\))?")
_STRING_RANGE = re.compile(r"#string-range\(\s*#?([^\s,]+)\s*,\s*(\d{1,9})\s*,\s*(\d{1,9})\s*\)")
_RANGE = re.compile(r"#range\((.*)\)")


def pointers(edition: Element) -> list[Element]:
    """Returns the elements that may mark a name from a distance."""
    spans = descendants(edition, "span", "annotation")
    names = (name for part in edition.iterfind("{*}standOff") for name in descendants(part, *NAMES))
    return [
        *(span for span in spans if span.get("from") or span.get("target")),
        *(name for name in names if name.get("corresp", "").startswith("#")),
    ]


def standoff_mentions(edition: Element, outline: Branch, text: str, tally: Tally) -> list[Mention]:
    """Returns the names among them. Other annotations, such as parts of speech, are counted."""
    elements, mentions = pointers(edition), []
    targets = _Targets(outline) if elements else None
    for element in elements:
        if (label := _label(element)) is None:
            tally.count("Left out {} whose type is no kind of name.", "stand-off annotation")
            continue
        start, end = (targets and targets.span(element)) or (0, 0)
        if name := text[start:end].strip():
            start = text.index(name, start)
            linked = next(descendants(element, "ptr", "ref"), element)
            link = link_of(element, tally) or (linked is not element and linked.get("target"))
            mentions.append(mention(start, start + len(name), label, link=link))
        else:
            tally.count("Left out {} pointing at nothing in the reading text.", "stand-off name")
    return sorted(mentions, key=lambda m: (m.start, -m.end))


def _label(element: Element) -> str | None:
    """In a group of names any label counts, and elsewhere only a known one."""
    if local(element) in NAMES:
        return label_of(element)
    group = next(element.iterancestors("{*}spanGrp", "{*}listAnnotation"), element)
    stated = [element.get(key, "") for key in ("subtype", "type", "ana")] + [text_of(element)]
    stated += [group.get(key, "") for key in ("subtype", "type", "ana")]
    labels = [label.removeprefix("#") for label in stated if label]
    if known := [label for label in labels if label.lower() in DEFAULT_MAP]:
        return known[0]
    return labels[0] if any(map(_OF_NAMES.search, stated[:3] + stated[4:])) else None


class _Targets:
    """Follows pointers into the reading text."""

    def __init__(self, outline: Branch) -> None:
        self._branches: dict[str, Branch] = {}
        self._runs: dict[tuple[Element, bool], TextRun] = {}
        self._offsets: dict[str, list[tuple[int, TextRun]]] = {}
        for item in outline.descendants():
            if isinstance(item, TextRun):
                self._runs[item.element, item.tail] = item
            elif item.element is not None:
                self._branches[item.element.get(f"{XML}id") or item.element.get("id", "")] = item

    def span(self, element: Element) -> Span | None:
        """Returns from the first to the last of all that it points at."""
        keys = ("corresp",) if local(element) in NAMES else ("from", "to", "target")
        stated = " ".join(element.get(key, "") for key in keys)
        spans = [span for one in _POINTER.findall(stated) for span in self._follow(one)]
        if known := list(filter(None, spans)):
            whole = min(start for start, _ in known), max(end for _, end in known)
            return whole if len(known) == len(spans) else None
        return None

    def _follow(self, pointer: str) -> Iterator[Span | None]:
        if match := _STRING_RANGE.fullmatch(pointer):
            id_, start, length = match[1], int(match[2]), int(match[3])
            known = id_ in self._branches
            yield (self._at(id_, start), self._at(id_, start + length)) if known else None
        elif match := _RANGE.fullmatch(pointer):
            for part in match[1].split(","):
                yield from self._follow(part.strip())
        elif branch := self._branches.get(pointer.removeprefix("#")):
            stretch = branch.stretch
            yield stretch.end if stretch.start is None else stretch.start, stretch.end
        else:
            yield None

    def _at(self, id_: str, offset: int) -> int:
        """Returns the position in the reading text of an offset into an element's own text."""
        branch = self._branches[id_]
        if id_ not in self._offsets and branch.element is not None:
            self._offsets[id_], length = [], 0
            for element, tail, text in _texts(branch.element):
                if run := self._runs.get((element, tail)):
                    self._offsets[id_].append((length, run))
                length += len(text)
        runs = self._offsets[id_]
        if not (number := bisect_right(runs, offset, key=lambda pair: pair[0])):
            return branch.stretch.start or 0
        offset, run = offset - runs[number - 1][0], runs[number - 1][1]
        after = bisect_right(run.words, offset, key=lambda word: word[1])
        start, in_run = run.words[max(0, after - 1)]
        limit = run.words[after][0] if after < len(run.words) else run.stretch.end
        return min(start + max(0, offset - in_run), limit)


def _texts(element: Element) -> Iterator[tuple[Element, bool, str]]:
    yield element, False, element.text or ""
    for child in element:
        yield from _texts(child)
        yield child, True, child.tail or ""
