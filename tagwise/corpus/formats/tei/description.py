"""What a TEI file says of a text: its title, date, sender, recipient, place and language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from tagwise.corpus.formats.kit.safe_xml import XML, Element, descendants, local
from tagwise.corpus.formats.tei import dating
from tagwise.corpus.formats.tei.inline_names import PLACES, label_of
from tagwise.corpus.formats.tei.parts import language_of
from tagwise.corpus.formats.tei.walk import words_of

_PEOPLE = ("persName", "orgName", "name", "rs")
_ROLES = {
    "sender": re.compile(r"sender|absender|exp[eé]diteur|afzender", re.IGNORECASE),
    "recipient": re.compile(
        r"recipient|addressee|receiver|empf(?:ä|ae)nger|destinataire|ontvanger", re.IGNORECASE
    ),
    "place": re.compile(
        r"where|(?:composition|writing|orig(?:in)?|sender)[\W_]?(?:place|loc(?:ation)?)"
        r"|place(?:[\W_]?(?:of)?[\W_]?(?:composition|writing|origin|sender))?",
        re.IGNORECASE,
    ),
}
"""Without `correspDesc`, editions say who is who by a type, a role or an id in `sourceDesc`."""
_NO_LANGUAGE = ("und", "mul", "zxx", "mis")


class Description:
    """The metadata of one `<TEI>` element, and of the sections that it is cut into."""

    def __init__(self, edition: Element) -> None:
        self._edition = edition
        header = edition.find("{*}teiHeader")
        self._header = edition.makeelement("teiHeader") if header is None else header
        self._letters = list(descendants(self._header, "correspDesc"))
        self._letters_by_id = {f"#{e.get(f'{XML}id')}": e for e in self._letters}

    def of_text(self, datelines: Sequence[Element], *, is_volume: bool) -> dict[str, str]:
        """Returns the fields of the whole text.

        A single text's dateline says more than the year in which it was printed. In a volume it
        dates only one piece, and so is the last resort, as is a date in a heading.
        """
        telling = [] if is_volume else [line for line in datelines if local(line) != "head"]
        fields = self._fields(
            before_printing=telling,
            after_printing=datelines,
            letters=self._letters[:1] or [self._header],
        )
        return {} if fields == {"title": self._edition.get("n")} else fields

    def of_volume(self) -> dict[str, str]:
        """Returns what holds for every section: nothing that is said of only one of them."""
        fields = self._fields([], [], self._letters if len(self._letters) == 1 else [])
        return fields | ({"volume": fields["title"]} if "title" in fields else {})

    def of_section(self, start: Element | None, datelines: Sequence[Element]) -> dict[str, str]:
        """Returns what a section says of itself, or a `correspDesc` that it points to."""
        fields = _dated(dating.best(chain(*map(dating.in_dateline, datelines))), datelines)
        letters = self.pointed_to(start)
        return fields | _dated(dating.best(_sent_dates(letters)), []) | _correspondents(letters)

    def pointed_to(self, start: Element | None) -> list[Element]:
        """Returns each `correspDesc` that a section points to."""
        pointers = "" if start is None else f"{start.get('decls', '')} {start.get('corresp', '')}"
        return [self._letters_by_id[p] for p in pointers.split() if p in self._letters_by_id]

    def language(self) -> str | None:
        """Returns the text's main language by the header. Several that are not ranked give none."""
        usage: dict[str, float] = {}
        for language in self._header.iterfind("{*}profileDesc/{*}langUsage/{*}language"):
            if code := known_language(language.get("ident") or language.get("id")):
                share = re.match(r"\d+(?:\.\d+)?", language.get("usage", ""))
                usage[code] = float(share[0]) if share else 0
        main = [code for code, share in usage.items() if share == max(usage.values())]
        if len(main) == 1:
            return main[0]
        stated = {e.get("mainLang") for e in descendants(self._header, "textLang")} - {None}
        if len(stated) == 1:
            return known_language(stated.pop())
        return None if usage else known_language(language_of(self._edition))

    def _fields(
        self,
        before_printing: Sequence[Element],
        after_printing: Sequence[Element],
        letters: Sequence[Element],
    ) -> dict[str, str]:
        header = self._header
        dates = chain(
            _sent_dates(letters),
            dating.dates_of_writing(header),
            chain.from_iterable(map(dating.in_dateline, before_printing)),
            dating.dates_of_printing(header),
            self._edition.iterfind("{*}text/{*}front//{*}docDate"),
            self._edition.iterfind("{*}text/{*}front//{*}docImprint/{*}date"),
            chain.from_iterable(map(dating.in_dateline, after_printing)),
        )
        author = _first(header.iterfind(".//{*}titleStmt/{*}author"))
        fields = {"title": self._title(), "author": author}
        fields |= _dated(dating.best(dates), before_printing)
        fields |= self._roles() | _correspondents(letters)
        if fields.get("recipient") and not fields.get("sender") and not self._letters:
            fields["sender"] = author or _first(header.iterfind(".//{*}sourceDesc//{*}author"))
        fields = {name: value for name, value in fields.items() if value}
        for note in header.iterfind(".//{*}note[@type='metadata'][@n]"):
            fields[note.get("n", "")] = note.text or ""
        return fields

    def _title(self) -> str:
        """The piece's own main title comes before a subtitle and before that of its series."""

        def rank(title: Element) -> tuple[bool, bool, bool]:
            level, type_ = title.get("level"), title.get("type", "main").lower()
            return level != "a", level in ("s", "j") or type_ == "series", type_ != "main"

        own = self._header.iterfind("{*}fileDesc/{*}titleStmt/{*}title")
        of_source = self._header.iterfind("{*}fileDesc/{*}sourceDesc//{*}title")
        return _first(chain(sorted(own, key=rank), of_source))

    def _roles(self) -> dict[str, str]:
        fields: dict[str, str] = {}
        origins = descendants(self._header, "origin", "creation")
        if place := _first(chain(descendants(self._header, "origPlace"), *map(_places, origins))):
            fields["place"] = place
        for element in self._header.iterfind("{*}fileDesc/{*}sourceDesc//*"):
            marks = [element.get(key, "") for key in ("type", "role", f"{XML}id", "id")]
            if local(element) in ("name", "rs") and marks[0] == "place":
                continue  # That says what kind of name it is, and not what happened there.
            for field, role in _ROLES.items():
                is_marked = any(map(role.fullmatch, [*marks, local(element)]))
                if (
                    is_marked
                    and local(element) != "place"
                    and (words := words_of(element).rstrip(";, "))
                ):
                    fields.setdefault(field, words)
        return fields


def known_language(code: str | None) -> str | None:
    """Returns the code, unless it stands for an unknown language or for several."""
    return None if (code := (code or "").strip()).lower() in ("", *_NO_LANGUAGE) else code


def _dated(date: Element | None, datelines: Sequence[Element]) -> dict[str, str]:
    """Returns the date, and the place of a dateline or of the imprint that gave the date."""
    places: Iterable[Element] = chain.from_iterable(
        _places(line) for line in datelines if local(line) == "dateline"
    )
    if date is not None and dating.is_of_printing(date):
        places = chain(
            date.itersiblings("{*}pubPlace", preceding=True), date.itersiblings("{*}pubPlace")
        )
    fields = {
        "date": "" if date is None else dating.written(date),
        "place": _first(places).rstrip(" :,;"),
    }
    return {name: value for name, value in fields.items() if value}


def _actions(letters: Iterable[Element], type_: str) -> list[Element]:
    actions = (action for letter in letters for action in descendants(letter, "correspAction"))
    return [action for action in actions if action.get("type") == type_]


def _sent_dates(letters: Iterable[Element]) -> Iterator[Element]:
    for action in _actions(letters, "sent"):
        yield from (child for child in action if local(child) in dating.DATES)
        yield from action.iterfind("{*}p//{*}date")


def _correspondents(letters: Sequence[Element]) -> dict[str, str]:
    sent, received = _actions(letters, "sent"), _actions(letters, "received")
    fields = {
        "sender": _people(sent),
        "recipient": _people(received),
        "place": _first(chain.from_iterable(map(_places, sent))),
    }
    return {name: value for name, value in fields.items() if value}


def _people(actions: Iterable[Element]) -> str:
    """A body that someone wrote for is named only where no person is."""
    names = [e for action in actions for e in action if local(e) in _PEOPLE and not _is_place(e)]
    people = [name for name in names if local(name) != "orgName"] or names
    return "; ".join(dict.fromkeys(filter(None, map(words_of, people))))


def _places(element: Element) -> Iterator[Element]:
    for child in element:
        if _is_place(child):
            yield child
        elif local(child) not in ("note", *_PEOPLE):
            yield from _places(child)


def _is_place(element: Element) -> bool:
    return label_of(element) in ("placeName", "place", *PLACES)


def _first(elements: Iterable[Element]) -> str:
    return next(filter(None, map(words_of, elements)), "")
