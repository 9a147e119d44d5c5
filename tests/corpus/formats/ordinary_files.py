"""Books, office files, finding aids and Tropy exports, made in memory."""

import json
from urllib.parse import quote

from tests.importing.files import zipped

ORDINARY = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"


def docx(body, styles="", namespace=ORDINARY, main="word/document.xml"):
    base = "http://purl.oclc.org/ooxml" if namespace == STRICT else "http://schemas.example/2006"
    relationship = f'<Relationship Type="{base}/relationships/officeDocument" Target="/{main}"/>'
    return zipped(
        {
            "_rels/.rels": f"<Relationships>{relationship}</Relationships>",
            main: f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>',
            "word/styles.xml": f'<w:styles xmlns:w="{namespace}">{styles}</w:styles>',
        }
    )


def paragraph(text, style=None):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f'<w:p>{properties}<w:r><w:t xml:space="preserve">{text}</w:t></w:r></w:p>'


def flat_odt(body):
    names = {"office": "office", "text": "text", "table": "table", "draw": "drawing"}
    declared = " ".join(f'xmlns:{prefix}="{_OASIS}:{name}:1.0"' for prefix, name in names.items())
    return (
        f"<office:document {declared}><office:body><office:text>{body}</office:text>"
        "</office:body></office:document>"
    )


def odt(body, parts=None):
    mimetype = "application/vnd.oasis.opendocument.text"
    return zipped({"mimetype": mimetype, "content.xml": flat_odt(body), **(parts or {})})


def rtf(body, header=r"\ansi\ansicpg1252"):
    return (r"{\rtf1" + header + " " + body + "}").encode("latin-1")


def epub(pages, metadata="", parts=None, items="", spine=None):
    """`pages` are bodies by name, in the order of the spine. The zip has them the other way."""
    listed = "".join(
        f'<item id="p{n}" href="text/{quote(name)}" media-type="application/xhtml+xml"/>'
        for n, name in enumerate(pages)
    )
    order = "".join(
        f'<itemref idref="{id_}"/>' for id_ in spine or map("p{}".format, range(len(pages)))
    )
    opf = "http://www.idpf.org/2007/opf"
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": f'<package xmlns="{opf}" xmlns:opf="{opf}" '
        f'xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata>{metadata}</metadata>'
        f"<manifest>{listed}{items}</manifest><spine>{order}</spine></package>",
    }
    for name, body in reversed(pages.items()):
        files[f"book/text/{name}"] = (
            '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">'
            f'<head><title/><script src="a.js"/></head><body>{body}</body></html>'
        )
    return zipped(files | (parts or {}))


def ead(description, header="", namespace="urn:isbn:1-931666-22-9"):
    return (
        f'<ead xmlns="{namespace}">{header}\n'
        f'<archdesc level="collection">{description}</archdesc></ead>'
    )


def tropy(*items):
    graph = [{"@type": "Item", **item} for item in items]
    return json.dumps({"@context": {"@vocab": "https://tropy.org/v1/tropy#"}, "@graph": graph})
