"""Which knowledge graph each layer links to, and the lenses that bridge two of them."""

import pandas as pd
import streamlit as st

from scoring.lenses import lenses
from tagwise.errors import TagwiseError
from tagwise.store.study import Study
from tagwise.tasks.graph_maps import LARGEST, RECORDS, save_graph_map
from tagwise.tasks.linking import Linking, graph_record, linking_layers, record_graph
from tagwise.ui.downloads import table_download
from tagwise.ui.failures import showing_refusal
from tagwise.ui.remembered import bound
from tagwise.ui.text import plain, sentence
from tagwise.wording import listed

_FORMS = """
**To translate**, as from DBpedia to Wikidata: an `owl:sameAs` file, or a table with the columns
`dbpedia` and `wikidata`. **To follow changes**: a table with `old`, `new` and `name`.

| old | new | name | |
|---|---|---|---|
| NIL | Q5 | Anna | new entity |
| Q6 | NIL | | deleted |
| Q7 | Q8 | Buda | split: a row for each part |
| Q9 | Q10 | | renamed or merged |
"""


def graphs(evaluation: Linking) -> None:
    study = evaluation.study
    layers = linking_layers(study)
    if not layers:
        raise TagwiseError("There are no links yet. Bring data, or run a linker.")
    left, right = st.columns(2, gap="large")
    with left:
        _records(study, layers)
        for remark in evaluation.remarks():
            st.warning(plain(remark), icon=":material/warning:")
        for name, record in study.records(RECORDS).all().items():
            lens_switch(study, name, f"{lenses()[name].title} ({record['summary']})")
    with right:
        with st.form("graph map", border=False, clear_on_submit=True):
            file = st.file_uploader(
                "A file that joins two graphs, or two versions of one",
                max_upload_size=LARGEST // 1_000_000,
            )
            if st.form_submit_button("Use it as a lens") and file:
                with showing_refusal():
                    save_graph_map(study, file.name, file.getvalue())
                    st.rerun()
        with st.expander("What the file should look like"):
            st.markdown(_FORMS)


def lens_switch(study: Study, name: str, title: str) -> None:
    chosen = set(study.settings.linking_lenses)

    def save(on: bool) -> None:
        study.settings.linking_lenses = sorted(chosen | {name} if on else chosen - {name})

    st.checkbox(plain(title), **bound(study, f"linking lens {name}", name in chosen, save))


def _records(study: Study, layers: list[str]) -> None:
    table = pd.DataFrame(
        [(name, *graph_record(study, name)) for name in layers],
        columns=["Name", "Graph", "Version"],
    )
    named = listed(dict.fromkeys(filter(None, table["Graph"]))) or "no graph"
    sentence(f"The links go to {named}. Note each version here, so that a mismatch shows.")
    with st.form("graph versions", border=False):
        edited = st.data_editor(table, hide_index=True, disabled=["Name"]).fillna("")
        if st.form_submit_button("Save the versions"):
            for name, graph, version in edited.itertuples(index=False):
                record_graph(study, name, graph, version)
            st.rerun()
    table_download(table, "graphs")
