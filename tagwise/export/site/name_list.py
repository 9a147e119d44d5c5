"""The lines of a site's index, in the order of its language."""

from typing import NamedTuple

import polars as pl

from tagwise.export.site.contents import Contents
from tagwise.names.alphabet import alphabetical, initial
from tagwise.names.index import IndexEntry
from tagwise.names.name_parts import surname_first

_FILED_AS_WRITTEN = ("hu", "is", "vi", "la")
"""In these languages, which have capitals, a person's last name is not the one to look under."""


class Line(NamedTuple):
    letter: str
    form: str
    entry: IndexEntry
    see: str
    """The line of the entry's heading, if this one is another spelling."""


def name_list(contents: Contents, label: str) -> list[Line]:
    """Returns each heading, and a 'see' for the spellings that sort elsewhere."""
    language = contents.index.language
    filed = surname_first if label == "PER" and language not in _FILED_AS_WRITTEN else str
    forms = pl.DataFrame(
        [
            (entry.entry, filed(entry.name), filed(form))
            for entry in contents.entries
            if entry.label == label
            for form in (entry.name, *entry.spellings)
        ],
        ["entry", "heading", "form"],
        orient="row",
    )
    key, heading_key = (alphabetical(pl.col(x), language) for x in ("form", "heading"))
    is_listed = (key.str.head(3) != heading_key.str.head(3)) | (pl.col("form") == pl.col("heading"))
    ordered = forms.unique().filter(is_listed).with_columns(key=key).sort("key", "form", "entry")
    return [
        Line(
            initial(own, language),
            form,
            contents.entries[number],
            heading if form != heading else "",
        )
        for number, heading, form, own in ordered.rows()
    ]
