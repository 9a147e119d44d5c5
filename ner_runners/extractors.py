"""Content extractors: a web page's source in, its text out. None of them fetches anything."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

from ner_runners.base import Access, Failure, Model, Passage, Settings, Tagger
from tagwise.corpus.extraction import with_posts, with_text
from tagwise.corpus.model import Annotation
from tagwise.errors import TagwiseError

INSTALL = "python run.py --with content"
LONGEST_PAGE = 10_000_000


@dataclass(frozen=True, slots=True)
class _Extractor:
    title: str
    package: str
    extract: Callable[[str], Annotation]

    @property
    def provenance(self) -> dict[str, Any]:
        release = version(self.package)
        return {"revision": release, "libraries": {self.package: release}, "device": "cpu"}

    def tag(self, passages: Sequence[Passage]) -> list[Annotation | Failure]:
        return [self._one(passage.text) for passage in passages]

    def _one(self, html: str) -> Annotation | Failure:
        if not html.strip():
            return Failure("The page's HTML was not uploaded.")
        if len(html) > LONGEST_PAGE:
            return Failure(f"The page is longer than {LONGEST_PAGE:,} characters.")
        try:
            return self.extract(html)
        except Exception as error:  # These libraries fail in many ways on broken pages.
            return Failure(f"{self.title} could not read the page ({type(error).__name__}).")


def _inscriptis(html: str) -> Annotation:
    from inscriptis import get_text

    return with_text(get_text(html))


def _boilerpy3(html: str) -> Annotation:
    from boilerpy3.extractors import ArticleExtractor

    return with_text(ArticleExtractor().get_content(html))


def _justext(html: str) -> Annotation:
    """jusText needs the page's language, for which the best-fitting list of stop words stands."""
    from justext import justext

    paragraphs = justext(html, frozenset())
    words = Counter(word for paragraph in paragraphs for word in paragraph.text.lower().split())
    lists = _stoplists()
    language = max(lists, key=lambda name: sum(words[w] for w in words.keys() & lists[name]))
    kept = (p.text for p in justext(html, lists[language]) if not p.is_boilerplate)
    extraction = with_text("\n".join(kept))
    return replace(extraction, extra={**extraction.extra, "stoplist": language})


@cache
def _stoplists() -> dict[str, frozenset[str]]:
    from justext import get_stoplist, get_stoplists

    return {name: get_stoplist(name) for name in sorted(get_stoplists() - {"Simple_English"})}


def _harvest(html: str) -> Annotation:
    """Only the posts' text is taken. The address only resolves links, and is never opened."""
    from harvest.cleanup.forum_post import remove_boilerplate
    from harvest.posts import extract_posts
    from harvest.utils import get_html_dom, get_xpath_tree_text

    logging.root.addFilter(_is_well_formed)
    path = extract_posts(html, "https://forum.invalid/")["text_xpath_pattern"]
    posts = get_xpath_tree_text(get_html_dom(html), path) if path else []
    return with_posts(remove_boilerplate(posts) if posts else [])


def _is_well_formed(record: logging.LogRecord) -> bool:
    """Harvest's warning for a page without posts cannot be formatted, and prints a traceback."""
    return not str(record.msg).startswith("Couldn't identify any candidate posts")


def _trafilatura(html: str) -> Annotation:
    from trafilatura import extract

    return with_text(extract(html, include_comments=False) or "")


def _tagger(name: str, extractor: _Extractor, description: str) -> Tagger:
    def load(settings: Settings, access: Access) -> _Extractor:
        if not find_spec(name):
            raise TagwiseError(f"{extractor.title} is not installed. Get it with: {INSTALL}")
        return extractor

    return Tagger(
        name,
        extractor.title,
        load,
        models=lambda language: [Model(extractor.package)],
        description=description,
        needs=(name,),
        task="content",
        reads_language=False,
    )


TRAFILATURA = _tagger(
    "trafilatura",
    _Extractor("trafilatura", "trafilatura", _trafilatura),
    "Finds the main text of articles and blogs.",
)
JUSTEXT = _tagger(
    "justext",
    _Extractor("jusText", "justext", _justext),
    "Keeps paragraphs of full sentences.",
)
BOILERPY3 = _tagger(
    "boilerpy3",
    _Extractor("BoilerPy3", "boilerpy3", _boilerpy3),
    "Keeps long blocks with few links. Made for news.",
)
INSCRIPTIS = _tagger(
    "inscriptis",
    _Extractor("Inscriptis", "inscriptis", _inscriptis),
    "Keeps all text, menus too, as a browser would lay it out.",
)
HARVEST = _tagger(
    "harvest",
    _Extractor("Harvest", "harvest-webforum", _harvest),
    "Finds the separate posts of a forum.",
)
