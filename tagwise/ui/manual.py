"""The manual in `docs`, as a page of the app that needs no network."""

from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path
from re import sub
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tagwise.ui.clickable import sends

_PACKAGE = Path(__file__).parents[1]
FOLDER = _PACKAGE / "docs" if (_PACKAGE / "docs").is_dir() else _PACKAGE.parent / "docs"
"""A wheel carries the manual inside the package, and a checkout has it beside it."""

FIRST = "first-comparison"
ORDER = (
    FIRST,
    "sources",
    "collection",
    "taggers",
    "comparing",
    "deciding",
    "improving",
    "names",
    "exporting",
    "publishing",
    "hosting",
    "other-tasks",
    "performance",
    "architecture",
)
"""The chapters' files, in the order of the historian's tasks."""

CHAPTER_OF = {
    "corpus": FIRST,
    "taggers": "taggers",
    **dict.fromkeys(("compare", "read", "errors"), "comparing"),
    **dict.fromkeys(("check", "verdict"), "deciding"),
    **dict.fromkeys(("names", "counts"), "names"),
    "export": "exporting",
    **dict.fromkeys(("linking", "slots", "content"), "other-tasks"),
}
"""The chapter at which the manual opens from each page."""

STYLE = """
.sheet { max-height: calc(100vh - 11rem); overflow: auto; line-height: 1.55; padding-right: 1rem; }
.sheet > * { max-width: 52rem; }
h2 { margin-top: 0; } h2, h3, h4 { line-height: 1.25; outline: 0; }
img { max-width: 100%; border: 1px solid var(--st-border-color); }
table { border-collapse: collapse; font-size: .93em; }
th, td { padding: .3rem .6rem; border: 1px solid var(--st-border-color); text-align: left; }
code { font-family: var(--st-code-font); font-size: .87em; overflow-wrap: break-word; }
pre { white-space: pre-wrap; padding: .7rem; background: var(--st-secondary-background-color); }
a, [data-value] { color: var(--st-link-color); text-decoration: underline; }
"""


@cache
def chapters() -> dict[str, str]:
    """Returns each chapter's title, by its file's name, in reading order."""
    files = [FOLDER / f"{name}.md" for name in ORDER]
    return {f.stem: f.read_text("utf-8").partition("\n")[0].lstrip("# ") for f in files}


def chapter_for(page: str) -> str:
    """Returns the chapter that explains a page."""
    return CHAPTER_OF.get(page, FIRST)


def chapter_html(chapter: str, section: str | None = None) -> str:
    """Returns a chapter with its pictures inside it. A link sends its chapter and section."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse((FOLDER / f"{chapter}.md").read_text("utf-8"))
    for number, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{int(token.tag[1]) + 1}"
        if token.type == "heading_open" and _anchor(tokens[number + 1].content) == section:
            token.attrs = {"class": "here", "tabindex": -1}
        _point_inward(token.children or [], chapter)
    body = markdown.renderer.render(tokens, markdown.options, {})
    title = escape(chapters()[chapter])
    return f'<div class="sheet" role="region" tabindex="0" aria-label="{title}">{body}</div>'


def _anchor(heading: str) -> str:
    """As GitHub makes it, since the same files are read there."""
    return sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _point_inward(line: list[Token], chapter: str) -> None:
    """A link to a file of the repository that is no chapter keeps only its words."""
    closing = ""
    for token in line:
        if token.type == "image":
            picture = FOLDER / str(token.attrs["src"])
            token.attrs["src"] = f"data:image/png;base64,{b64encode(picture.read_bytes()).decode()}"
        elif token.type == "link_open":
            target = urlsplit(href := str(token.attrs["href"]))
            name = target.path.removesuffix(".md") or chapter
            if target.scheme:
                tag, attributes = "a", f'href="{escape(href)}" target="_blank" rel="noreferrer"'
            elif name in chapters():
                tag, attributes = "button", sends([name, target.fragment or None])
            else:
                tag, attributes = "span", ""
            token.type, token.content, closing = "html_inline", f"<{tag} {attributes}>", f"</{tag}>"
        elif token.type == "link_close":
            token.type, token.content = "html_inline", closing
