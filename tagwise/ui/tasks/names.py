"""From extracted text to names: making the corpus, and seeing the extractor's effect."""

import streamlit as st

from tagwise.errors import TagwiseError
from tagwise.query.choices import filled_layers
from tagwise.store.settings import Saved
from tagwise.tasks.content import Content, corpora, effect_on_names, make_corpus
from tagwise.ui import menu
from tagwise.ui.figures import show_table
from tagwise.ui.remembered import remembered
from tagwise.ui.text import plain, sentence
from tagwise.wording import counted, listed


def names_found(evaluation: Content) -> None:
    study = evaluation.study
    if not evaluation.layers:
        raise TagwiseError("There is no extracted text yet. Run an extractor, or add its output.")
    st.write(
        "Menus add names that are not in your source, and lost paragraphs take names away. "
        "Make an extractor's text a corpus, tag it, and see here how many."
    )
    offered = list(evaluation.systems) or evaluation.layers
    with st.container(horizontal=True, vertical_alignment="bottom"):
        saved = remembered(study, Saved.content_corpus, offered)
        layer = st.selectbox("The text of", offered, width=260, **saved)
        clicked = st.button("Make it a corpus for NER", type="primary")
    if clicked:
        sources = dict.fromkeys(filter(None, [evaluation.gold, layer]))
        added = sum(make_corpus(study, source) for source in sources)
        st.success(plain(f"Added {counted(added, 'text')} from {listed(sources)} to this study."))
    made = [name for name in corpora(study) if name in study.layers("content")]
    if made:
        _effect(evaluation, made)


def _effect(evaluation: Content, made: list[str]) -> None:
    study = evaluation.study
    reference = evaluation.gold if evaluation.gold in made else made[0]
    effects = {name: effect_on_names(study, name, reference) for name in filled_layers(study)}
    taggers = [name for name, effect in effects.items() if len(effect)]
    if taggers:
        saved = remembered(study, Saved.content_tagger, taggers)
        tagger = st.selectbox("Names found by", taggers, width=260, **saved)
        table = effects[tagger]
        best = table.iloc[(table["Lost names"] + table["Surplus names"]).argmin()]
        sentence(
            f"Against the text of {reference}, {best['Extractor']} changes the names least: it "
            f"loses {best['Lost names']:,} and adds {best['Surplus names']:,}."
        )
        show_table(table, "effect-on-names")
    else:
        more = "" if made[1:] else " Add a second extractor's text to compare it with."
        sentence(f"The corpus has the text of {listed(made)}.{more}")
    menu.link("taggers", "**Tag these texts**")
