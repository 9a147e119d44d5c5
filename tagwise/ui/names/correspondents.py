"""The network of who wrote to whom."""

from collections import Counter
from functools import partial
from html import escape

import streamlit as st

from tagwise.names.correspondence import Correspondence, correspondence_fields
from tagwise.names.index import NameIndex
from tagwise.names.network import Tie
from tagwise.names.network_picture import drawn_ties, radii
from tagwise.query.catalogue import catalogue
from tagwise.query.dates import document_dates, in_order_of_date
from tagwise.query.study_labels import study_labels
from tagwise.ui.clickable import clickable
from tagwise.ui.downloads import file_download, table_download
from tagwise.ui.menu import link
from tagwise.ui.names.drawing import NARROW, STYLE, WIDE, Drawing, laid_out
from tagwise.ui.names.paging import first_row, page_buttons
from tagwise.ui.names.passages import LINES, document_link, show_lines
from tagwise.ui.text import caption, sentence
from tagwise.wording import counted

_PEOPLE = 30


def correspondents_panel(index: NameIndex) -> None:
    if not (fields := correspondence_fields(index.study)):
        st.info("This shows who wrote to whom, and needs the metadata fields sender and recipient.")
        link("corpus", "Add them to the table of documents")
        return
    correspondence = Correspondence(index, fields)
    sentence(correspondence.sentence())
    if not correspondence.letters:
        return
    drawing = _drawing(correspondence)
    layouts = [laid_out(drawing.radii, drawing.ties, width) for width in (WIDE, NARROW)]
    if clicked := clickable(drawing.markup(*layouts), STYLE, "correspondents"):
        _letters(correspondence, [name for _, name in clicked])
    shown = "All of them" if len(correspondence.people) <= _PEOPLE else f"The {_PEOPLE} busiest"
    caption(f"{shown}, by the metadata. Click a name or a tie to list its letters.")
    table_download(correspondence.table, "who-wrote-to-whom")
    file_download(correspondence.gexf, "correspondents", ".gexf", title="Whole network for Gephi")
    make = partial(drawing.file, layouts[0])
    file_download(make, "correspondents", ".svg", title="This picture, as SVG")


def _drawing(correspondence: Correspondence) -> Drawing:
    sizes = {("PER", name): n for name, n in correspondence.people.most_common(_PEOPLE)}
    ties = Counter[Tie]()
    for pair, ids in correspondence.letters.items():
        one, other = sorted(("PER", name) for name in pair)
        if one != other and one in sizes and other in sizes:
            ties[one, other] += len(ids)
    return Drawing(
        "Who wrote to whom",
        "letter",
        sizes,
        radii(sizes),
        drawn_ties(ties, 2 * _PEOPLE),
        max(ties.values(), default=1),
        {"PER": study_labels(correspondence.index.study).colour("PER")},
        counts="letter",
    )


@st.dialog("Letters", width="large", on_dismiss="rerun")
def _letters(correspondence: Correspondence, people: list[str]) -> None:
    study = correspondence.index.study
    theirs = {pair: ids for pair, ids in correspondence.letters.items() if set(people) <= set(pair)}
    ways = {id_: " to ".join(pair) for pair, ids in theirs.items() for id_ in ids}
    ids = [id_ for id_ in in_order_of_date(study) if id_ in ways]
    sent = len({id_ for pair, own in theirs.items() if pair[0] == people[0] for id_ in own})
    sentence(
        f"{' and '.join(people)}: {counted(len(ids), 'letter')}. Sent by {people[0]}: {sent:,}."
    )
    listing = "letters", repr(people), len(ids), LINES
    dates, titles = document_dates(study)["written"].fillna("Undated"), catalogue(study)["title"]
    show_lines(
        f"{escape(dates[id_])}: {escape(ways[id_])} {document_link(id_, titles[id_], None)}"
        for id_ in ids[first_row(*listing) :][:LINES]
    )
    page_buttons(*listing)
