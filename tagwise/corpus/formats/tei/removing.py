"""Takes some of the texts out of a TEI file that holds several."""

from collections.abc import Collection

from lxml import etree

from tagwise.corpus.formats.base import Original
from tagwise.corpus.formats.kit.safe_xml import local, parse_xml
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.tei.reader import editions_in


def without_parts(original: Original, parts: Collection[int]) -> bytes:
    """Returns the file with these texts and their headers emptied. The others keep their place."""
    root = parse_xml(Source(original.name, original.data))
    for edition in [edition for part, edition in enumerate(editions_in(root)) if part in parts]:
        edition.attrib.clear()
        for child in list(edition):
            if local(child) == "text":
                child.clear()
            elif local(child) not in ("TEI", "TEI.2"):
                edition.remove(child)
    return etree.tostring(root.getroottree(), encoding="utf-8", xml_declaration=True)
