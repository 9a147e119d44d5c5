"""How an edition marks each kind of name, so that new names are marked in the same way."""

import re
from collections import Counter
from collections.abc import Mapping

from tagwise.corpus.formats.kit.safe_xml import Element, descendants, local
from tagwise.corpus.formats.tei.inline_names import ELEMENTS, NAMES, PLACES, label_of, type_of
from tagwise.corpus.links import NIL, address, canonical
from tagwise.corpus.model import Mention

Markup = tuple[str, str | None]
"""An element's name, and its @type."""

_TYPES = {"PER": "person", "LOC": "place", "ORG": "org"}
_IN_ADDRESS = r"(?:[\w.~:/?@!$&'()*+,;=-]|%[0-9a-fA-F]{2})"
_ADDRESS = re.compile(rf"(?=.)(?:[a-zA-Z][a-zA-Z0-9+.-]*:{_IN_ADDRESS}+)?(?:#{_IN_ADDRESS}+)?")


class Habits:
    """Counts an edition's names by kind. `kinds` leads from any label to its kind, such as PER."""

    def __init__(self, kinds: Mapping[str, str], fallback: "Habits | None" = None) -> None:
        self.kinds, self._fallback = kinds, fallback
        self._seen: dict[str, Counter[Markup]] = {}

    def learn(self, root: Element) -> None:
        """Headers are left out: they use `persName` whatever the text does."""
        for body in descendants(root, "body"):
            for name in descendants(body, *NAMES):
                typed = local(name) in ("rs", "name")
                markup = local(name), name.get("type") if typed else None
                self._seen.setdefault(self.kinds[label_of(name)], Counter())[markup] += 1

    def tag(self, name: Mention) -> tuple[str, dict[str, str]]:
        """Returns the element and the attributes for a name."""
        element, type_ = self.markup(name.label)
        attributes = {"type": type_} if type_ else {}
        finer = element == "date" and name.label.lower() != "date"
        if finer or self.kinds[type_ or element] != self.kinds[name.label]:
            attributes["n"] = name.label
        link = (name.link or "").strip()
        if canonical(link) != NIL:
            target = link if _ADDRESS.fullmatch(link) else address(link) or ""
            attributes |= {"ref": target} if _ADDRESS.fullmatch(target) else {"key": link}
        return element, attributes

    def markup(self, label: str) -> Markup:
        """Returns how to mark a name: with its label if that is a TEI element for places, else as
        the edition marks its kind. A new kind gets `rs` or `name` if the usual ones do."""
        kind = self.kinds[label]
        if label in PLACES and kind == "LOC":
            return label, None
        for habits in filter(None, (self, self._fallback)):
            if kind in habits._seen:
                return habits._seen[kind].most_common(1)[0][0]
        usual = self._usual_element() or (self._fallback and self._fallback._usual_element())
        generic = usual if usual in ("rs", "name") else None
        if kind in ELEMENTS and not generic:
            return ELEMENTS[kind], None
        if kind == "TIME":
            return "date", None
        return generic or "name", _TYPES.get(kind) or type_of(label, self.kinds) or None

    def _usual_element(self) -> str | None:
        counts = Counter[str]()
        for kind in ELEMENTS:
            for (element, _), count in self._seen.get(kind, {}).items():
                counts[element if element in ("rs", "name") else "specific"] += count
        return max(counts, key=counts.__getitem__, default=None)
