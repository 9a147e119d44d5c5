"""Public corpora with a gold and several taggers, and a judge who thinks like the gold.

biographies                 under the lenses anchor and annotated-only
hipe, hipe-fr, letemps,     HIPE-2022, with the teams' submissions
topres, ajmc
wnut                        WNUT 2017, with two submissions
german, spanish, russian,   GermEval, CoNLL-2002, NEREL, NorNE, HAREM and Livingstone's letters,
norwegian, portuguese,      with two stand-in taggers: the gold, less a share of its spellings,
livingstone                 with some edges moved and some other words added
uncased                     `german` in lower case, for a script without capitals
"""

import random
import re
from dataclasses import replace

from scoring.spot_check.sample import Answer
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.decide.spot_check import MOST_CHARACTERS
from tagwise.importing import add_files, files_at
from tagwise.query.catalogue import layer_size
from tagwise.query.choices import Choices
from tagwise.query.view import View
from tagwise.store.study import Study

HIPE = {
    "hipe": "hipe/hipe2020-en",
    "hipe-fr": "more/hipe/hipe2020-fr",
    "letemps": "more/hipe/letemps-fr",
    "topres": "more/hipe/topres19th-en",
    "ajmc": "more/hipe/ajmc-en",
}
WNUT = {"gold": "emerging.test.annotated.gz", "uh": "uh_ritual.gz", "spin": "spinningbytes.txt.gz"}
GOLD_ONLY = {
    "german": "more/public/NER-de-dev.tsv.gz",
    "uncased": "more/public/NER-de-dev.tsv.gz",
    "spanish": "more/public/esp.testb.gz",
    "portuguese": "more/public/corpus_miniHAREM.txt.gz",
    "norwegian": "conllu/norne",
    "russian": "brat/nerel",
    "livingstone": "editions/livingstone-letters.zip",
}
LABELS = {"PESSOA": "PER", "ORGANIZACAO": "ORG"} | dict.fromkeys(
    ["LOCAL", "CITY", "COUNTRY"], "LOC"
)
CORPORA = ["biographies", *HIPE, "wnut", *GOLD_ONLY]


def load(corpus, data, path):
    """The study, and the choices under which it is scored."""
    study = Study(path, create=True)
    if corpus == "biographies":
        add_files(study, files_at([data / "dutch-biographies/biographies.zip"]))
        return study, replace(Choices.saved(study), lenses=("anchor", "annotated-only"))
    if corpus in GOLD_ONLY:
        with Study(path.with_suffix(".source"), create=True) as source:
            add_files(source, files_at([data / GOLD_ONLY[corpus]]))
            _add_stand_ins(study, source, lower=corpus == "uncased")
    elif corpus == "wnut":
        for name, file in WNUT.items():
            add_files(study, files_at([data / "more/public" / file]), layer=name)
    else:
        folder = data / HIPE[corpus]
        for file in [*folder.glob("gold/*"), *sorted(folder.glob("submissions/*"))]:
            name = "gold" if file.parent.name == "gold" else file.name.split("_")[0]
            add_files(study, files_at([file]), layer=name)
    return study, Choices("gold", tuple(n for n in study.layers() if n.isalnum() and n != "gold"))


def _add_stand_ins(study, source, *, lower):
    gold = max(source.layers(), key=lambda name: layer_size(source, name).mentions)
    for name in ("gold", "one", "two"):
        study.save_layer(Layer(name, "human" if name == "gold" else "tagger"))
    room = MOST_CHARACTERS
    with study.transaction():
        for document, layers in View(
            source, Choices(lenses=("outermost",), label_map=LABELS)
        ).annotated([gold]):
            if gold in layers and (room := room - len(document.text)) > 0:
                text = document.text.lower() if lower else document.text
                names = tuple(Mention(*m.key) for m in layers[gold].mentions)
                study.add_documents([Document(document.id, text)])
                study.put("gold", {document.id: Annotation(names)})
                for name, misses in (("one", 0.1), ("two", 0.25)):
                    study.put(name, {document.id: Annotation(_tagged(text, names, name, misses))})


def _tagged(text, names, tagger, misses):
    """A fifth of all spellings are missed by both taggers, and so never marked anywhere."""
    mentions = []
    for name in names:
        words = text[name.start : name.end]
        hard, luck = random.Random(words).random() < 0.2, random.Random(f"{tagger}{name}").random()
        if not hard and luck > misses:
            cut = words.find(" ") + 1 if luck > 0.85 else 0
            mentions.append(name._replace(start=name.start + cut))
    for word in re.finditer(r"\w{6,}", text):
        if random.Random(tagger + word[0]).random() < 0.01:
            mentions.append(Mention(*word.span(), "ORG"))
    return tuple(mentions)


def judge(question, gold, labels):
    """What a user who thinks like the gold would answer."""
    _, start, end, label = question
    near = [m for m in gold if m.start < end and start < m.end and m.label in labels]
    if not near:
        return Answer("wrong")
    name = min(near, key=lambda m: (m.label != label, abs(m.start - start) + abs(m.end - end)))
    if name.key == (start, end, label):
        return Answer("right")
    ruling = "right" if not label else "extent" if name.label == label else "label"
    return Answer(ruling, Mention(*name.key))
