"""A TEI corpus with a layer's names inline, and each text exactly as it is."""

import re
from collections.abc import Sequence
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

from tagwise import __version__
from tagwise.corpus.formats.base import Export
from tagwise.corpus.formats.kit.tally import Losses
from tagwise.corpus.formats.tei.inline_names import ELEMENTS, type_of
from tagwise.corpus.formats.tei.tags import FORBIDDEN, nested_tags, start_tag, within_depth
from tagwise.corpus.labels import LabelMap
from tagwise.corpus.model import Document, Mention

_DEEPEST = 200
"""XML parsers refuse deeper nesting than about this."""


def write(export: Export, out: BinaryIO) -> list[str]:
    losses, layer = Losses(["link", "confidence", "metadata"]), export.layers[0].name
    kinds = LabelMap({written: label.name for written, label in export.labels.items()})

    def put(markup: str) -> None:
        markup, replaced = FORBIDDEN.subn(" ", markup)
        losses.count("Wrote a space for {} that XML forbids.", "control character", replaced)
        out.write(markup.encode())

    lenses = f"<p>Lenses: {escape(', '.join(export.lenses))}</p>" if export.lenses else ""
    application = (
        f'<encodingDesc><appInfo><application ident="Tagwise" version="{__version__}" '
        f"n={quoteattr(layer)}><label>Tagwise</label>{lenses}</application></appInfo></encodingDesc>"
    )
    put('<?xml version="1.0" encoding="UTF-8"?>\n<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">\n')
    put(_header(export.title or layer, more=application, rights=export.rights))
    for number, (document, layers) in enumerate(export.documents(), 1):
        names = losses.placed(document, layers[layer])
        put(f"<TEI n={quoteattr(document.id)}>\n{_header(*_description(document))}")
        inline = _inline(document.text, names, kinds, f"d{number}", losses)
        language = f" xml:lang={quoteattr(document.language)}" if document.language else ""
        put(f'<text{language}><body><ab xml:space="preserve">{inline}</ab></body></text>\n</TEI>\n')
    put("</teiCorpus>\n")
    return losses.sentences()


def _description(document: Document) -> tuple[str, str]:
    notes = "".join(
        f'<note type="metadata" n={quoteattr(key)}>{escape(str(value))}</note>'
        for key, value in document.metadata.items()
        if value is not None
    )
    title = str(document.metadata.get("title") or document.id)
    return title, notes and f"<notesStmt>{notes}</notesStmt>"


def _header(title: str, notes: str = "", more: str = "", rights: Sequence[str] = ()) -> str:
    statement = "".join(f"<p>{escape(line)}</p>" for line in [*rights, "Exported from Tagwise."])
    return (
        f"<teiHeader><fileDesc><titleStmt><title>{escape(title)}</title></titleStmt>"
        f"<publicationStmt>{statement}</publicationStmt>{notes}"
        f"<sourceDesc><p>A text in a Tagwise study.</p></sourceDesc></fileDesc>{more}</teiHeader>\n"
    )


def _inline(text: str, names: list[Mention], kinds: LabelMap, prefix: str, losses: Losses) -> str:
    """A name that crosses the end of another is cut there, and its pieces are chained by @prev."""
    kept = list(within_depth(names, _DEEPEST))
    losses.count("Left out {} nested too deep.", "name", len(names) - len(kept))
    parts: list[str] = []
    opened_at: dict[int, int] = {}
    done = 0
    spans = {number: (name.start, name.end) for number, name in enumerate(kept)}
    for here, number, opens in nested_tags(spans):
        if done < here or not parts:
            parts.append(escape(text[done:here], {"\r": "&#13;"}))
        done, name = here, kept[number]
        element = ELEMENTS.get(kinds[name.label], "name")
        if not opens:
            parts.append(f"</{element}>")
            continue
        attributes = _attributes(name, element, kinds)
        if (at := opened_at.get(number)) is not None:
            losses.count("Made {} in names that cross, and chained the pieces.", "cut")
            parts[at] = f'{parts[at][:-1]} xml:id="{prefix}-{at}">'
            attributes["prev"] = f"#{prefix}-{at}"
        opened_at[number] = len(parts)
        parts.append(start_tag(element, attributes))
    return "".join(parts) + escape(text[done:], {"\r": "&#13;"})


def _attributes(name: Mention, element: str, kinds: LabelMap) -> dict[str, str]:
    """@type takes only one word and @ref only addresses, so @n and @key hold the rest."""
    attributes = {"n": name.label}
    if element == "name" and (type_ := type_of(name.label, kinds)):
        attributes["type"] = type_
    if name.link:
        attributes["ref" if re.fullmatch(r"(#|\w+:)\S+", name.link) else "key"] = name.link
    if name.confidence is not None and 0 <= name.confidence <= 1:
        attributes["cert"] = str(abs(name.confidence))
    return attributes
