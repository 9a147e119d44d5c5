"""Content extraction: which tool gets the text out of a web page, and nothing else?"""

from tagwise.tasks.saved import saved_content
from tagwise.ui.tasks.names import names_found
from tagwise.ui.tasks.page import TaskPage, show_task
from tagwise.ui.tasks.running import run_extractors

_FILES = """
Bring saved web pages (`.html`). They are never opened or shown as pages.

- **Gold text**, if you have it: `story.txt` together with `story.html`.
- **Another tool's output**, such as Dragnet's: a zip of `.txt` files named after the pages,
  or a table with the columns `page` and `text`.
- The files of WebForum52 and of the article extraction benchmark.
"""
_COLUMNS = {
    "Same letters (Levenshtein)": ("macro", "levenshtein"),
    "Same words (Jaccard)": ("macro", "jaccard"),
    "Runs of four words (F1)": ("4-grams", "f1"),
    "Forum posts (F1)": ("posts", "f1"),
}
_RULE = (
    "Each page's distinct words are compared with those of its gold text, and the pages are "
    "averaged. All figures run from 0 to 100."
)


def show() -> None:
    show_task(
        TaskPage(
            "content",
            "Content extraction",
            "Which tool gets the text out of a web page, without its menus and advertisements?",
            _FILES,
            saved_content,
            run_extractors,
            lambda _: _COLUMNS,
            lambda _: _RULE,
            {"outcome": "Lost and surplus text"},
            ("taggers", "find the names in the extracted text"),
            own_tab=("Effect on names", names_found),
        )
    )
