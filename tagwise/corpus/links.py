"""Identifiers in knowledge graphs, and the many ways in which one is spelled."""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import quote, unquote

NIL = "NIL"
"""The link of a name that the graph has no entry for."""

_NIL = re.compile(
    r"|[_-]|<?(nil[\d_]*|no_mapping|unknown\d*|none|null)>?|--(nme|ookbe)--"
    r"|(https?://)?(aksw\.org/(notinwiki|unknown_entity)|www\.ontologydesignpatterns\.org/data)"
    r"(/.*)?",
    re.IGNORECASE,
)
_WIKIDATA = re.compile(r"(?:wd:|wikidata:|(?:m\.)?wikidata\.org/(?:entity|wiki)/)?(q\d+)", re.I)
_ARTICLE = re.compile(
    r"(?:dbr:|dbpedia:|yago:|(?:([a-z-]+)\.)?(?:m\.)?"
    r"(?:dbpedia\.org/(?:resource|page)|wikipedia\.org/wiki|yago-knowledge\.org/resource)/)(.+)",
    re.IGNORECASE,
)
_AUTHORITIES = (
    (re.compile(r"(?:geonames:|(?:sws\.)?geonames\.org/)(\d+)(?:/.*)?", re.I), "geonames.org/"),
    (re.compile(r"(?:viaf:|viaf\.org/(?:\w\w/)?viaf/)(\d+)(?:/.*)?", re.I), "viaf.org/viaf/"),
    (re.compile(r"(?:gnd:|d-nb\.info/gnd/)([\dX-]+)/?", re.I), "d-nb.info/gnd/"),
)
_GRAPHS = {"geonames.org": "GeoNames", "viaf.org": "VIAF", "d-nb.info": "GND"}
_SCHEME = re.compile(r"https?://(?:www\.)?", re.IGNORECASE)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


@lru_cache(maxsize=200_000)
def canonical(link: str | None) -> str:
    """Returns an identifier's one spelling: NIL, a bare Q-number, an https address, or as it came.

    DBpedia and YAGO name their entries after Wikipedia's articles, so those three are one.
    """
    link = (link or "").strip()
    if _NIL.fullmatch(link):
        return NIL
    link = unicodedata.normalize("NFC", unquote(link.removeprefix("<").removesuffix(">")))
    scheme = _SCHEME.match(link)
    rest = link[scheme.end() :] if scheme else link
    if match := _WIKIDATA.fullmatch(rest):
        return match[1].upper()
    if match := _ARTICLE.fullmatch(rest):
        language = (match[1] or "en").lower()
        title = _unescaped(match[2]).replace(" ", "_")
        return f"https://{'' if language == 'en' else language + '.'}dbpedia.org/resource/{title}"
    for pattern, base in _AUTHORITIES:
        if match := pattern.fullmatch(rest):
            return f"https://{base}{match[1]}"
    host, slash, path = rest.partition("/")
    return f"https://{host.lower()}{slash}{path}".rstrip("/") if scheme else link


def graph_of(link: str | None) -> str | None:
    """Returns the name of the graph that an identifier belongs to. NIL belongs to none."""
    link = canonical(link)
    if link == NIL:
        return None
    if not link.startswith("https://"):
        return "Wikidata" if _WIKIDATA.fullmatch(link) else "local identifiers"
    host = link.split("/")[2]
    if host.endswith(".dbpedia.org"):
        return f"DBpedia ({host.split('.')[0]})"
    return "DBpedia" if host == "dbpedia.org" else _GRAPHS.get(host, host)


def address(link: str | None) -> str | None:
    """Returns the web page of an identifier, if it has one. Always an http or https address."""
    known = canonical(link)
    if graph_of(known) == "Wikidata":
        return f"https://www.wikidata.org/wiki/{known}"
    if not known.startswith("https://"):
        return None
    given = (link or "").strip()
    if _SCHEME.match(given):
        return quote(given, safe="%/:?#&=+,;@()!*~")
    return quote(known, safe="/:,()")


def short(link: str | None) -> str:
    """Returns an identifier as a page shows it."""
    return canonical(link).removeprefix("https://").split("dbpedia.org/resource/")[-1]


def _unescaped(title: str) -> str:
    """YAGO writes characters outside ASCII as Java does."""
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), title)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
