"""Erases what a removed document or layer leaves where no foreign key reaches."""

import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from ner_runners.trained import TRAINED
from ner_runners.training.lessons import decode_lessons
from scoring.combination.combiner import Combiner
from tagwise.corpus.formats.base import Original
from tagwise.corpus.model import Layer
from tagwise.corpus.names import tidy
from tagwise.errors import TagwiseError
from tagwise.importing.document_index import ALIASES
from tagwise.jobs.plan import model_folder, stored_settings
from tagwise.judgements.corrections import Correction
from tagwise.names.identifying import forget_lookups, names_looked_up
from tagwise.query.selection import forget_absent_values
from tagwise.store.originals import fingerprint, originals_of, save_original, stored_fingerprint
from tagwise.store.study import ORIGINAL_CONTENT, Study
from tagwise.store.tagger_data import (
    OPTION,
    drop_data,
    drop_unused_data,
    has_data,
    read_data,
    save_data,
)
from tagwise.store.workspace import models_folder, results_folder


@contextmanager
def traces_erased(study: Study, ids: Sequence[str]) -> Iterator[None]:
    """Frames the deletion of documents, inside a transaction, and deletes all else that holds words
    which only they had."""
    removed = tidy(" ".join(document.text for document in study.documents(ids)))
    originals, taught = list(originals_of(study, ids)), trained_on(study, ids)
    yield
    gone = set(ids)
    for layer in taught:
        drop_data(study, layer.provenance["settings"]["options"][OPTION])
    for original in originals:
        _cut_original(study, original)
    _forget_ids(study, gone)
    forget_absent_values(study)
    _forget_spellings(study, removed)
    _prune_rules(study, removed, gone)
    _prune_combinations(study, removed, gone)
    study.replies.drop_without("document")
    study.has_leftovers = True


def erase_leftovers(study: Study) -> None:
    """Deletes stored results and models without a layer, and writes the study's file anew.

    What a full disk or a kill breaks off, the next `refresh` finishes.
    """
    shutil.rmtree(results_folder(study.path), ignore_errors=True)
    in_use = _models_in_use(study)
    for path in models_folder(study.path).glob("*"):
        if path.stem not in in_use and path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
    with suppress(TagwiseError):
        study.compact()
        study.has_leftovers = False


def trained_on(study: Study, ids: Sequence[str]) -> list[Layer]:
    """Returns the layers whose model has learned from a passage of these documents."""
    taught = []
    for layer in study.layers().values():
        settings = stored_settings(layer)
        if settings and settings.tagger == TRAINED.name:
            lessons = decode_lessons(read_data(study, settings.options.get(OPTION)) or b"[]")
            texts = (document.text for document in study.documents(ids))
            if any(text.startswith(x.text, x.start) for text in texts for x in lessons):
                taught.append(layer)
    return taught


def _models_in_use(study: Study) -> set[str]:
    made_here = filter(None, map(stored_settings, study.layers(None).values()))
    return {
        model_folder(study, settings).name
        for settings in made_here
        if has_data(study, settings.options.get(OPTION))
    }


def _cut_original(study: Study, original: Original) -> None:
    """Other documents may still need the file."""
    from tagwise.corpus.formats.tei.removing import without_texts

    key = fingerprint(original.data)
    if key in study.files(ORIGINAL_CONTENT):
        sharing = [id_ for id_ in study.ids() if stored_fingerprint(study, id_) == key]
        kept = list(originals_of(study, sharing))
        if (data := without_texts(original, kept)) != original.data:
            del study.files(ORIGINAL_CONTENT)[key]
            for file in kept:
                save_original(study, replace(file, data=data))


def _forget_ids(study: Study, gone: Collection[str]) -> None:
    aliases = study.records(ALIASES)
    for alias, id_ in aliases.all().items():
        if id_ in gone:
            del aliases[alias]
    for layer, ids in study.notes("job texts").items():
        study.save_note(layer, "job texts", ids and [id_ for id_ in ids if id_ not in gone])


def _forget_spellings(study: Study, removed: str) -> None:
    """An entity goes with the last of its names. If only its heading goes, a spelling follows."""
    entities, refusals = study.entities.all(), study.entities.kept_apart()
    spellings = [name for entity in entities for name in (entity.heading, *entity.spellings)]
    refused = [name for _, *pair in refusals for name in pair]
    vanished = _vanished(study, removed, [*spellings, *refused, *names_looked_up(study)])
    forget_lookups(study, vanished)
    study.entities.forget_refusals(vanished)
    study.judgements.remove(study.judgements.of("naming"))
    for entity in entities:
        if vanished.isdisjoint([entity.heading, *entity.spellings]):
            continue
        entity.spellings = [name for name in entity.spellings if name not in vanished]
        study.entities.save(entity)
        others = [name for name in entity.spellings if name != entity.heading]
        if entity.heading in vanished and others:
            study.entities.rename((entity.label, entity.heading), others[0])
        elif not (others or entity.mentions or _in_a_text(study, entity.heading)):
            study.entities.remove(entity)
    for setting in study.settings.stated():
        if setting.refers_to == "spelling":
            study.settings.reset(setting)


def _in_a_text(study: Study, name: str) -> bool:
    return not _vanished(study, name, [name])


def _prune_rules(study: Study, removed: str, gone: Collection[str]) -> None:
    rules = [x for x in study.judgements.all() if x.kind == "correction" and x.document is None]
    words = [name for rule in rules for name in (rule.says["name"], *rule.says["was"])]
    vanished = _vanished(study, removed, words)
    for judgement in rules:
        rule = Correction.of(judgement)
        if vanished.issuperset(rule.names):
            study.judgements.remove([judgement])
        else:
            was = [name for name in rule.was if name not in vanished]
            spared = sorted(place for place in rule.spared if place[0] not in gone)
            says = {**judgement.says, "was": was, "spared": spared}
            study.judgements.reword(judgement._replace(says=says))


def _prune_combinations(study: Study, removed: str, gone: Collection[str]) -> None:
    """They hold the names and the small words of the texts that they were fitted on."""
    for layer in study.layers().values():
        if layer.kind == "combination" and (data := read_data(study, layer.provenance.get(OPTION))):
            combiner = Combiner.decode(data)
            usage = combiner.usage
            for word in _vanished(study, removed, [*usage.names, *usage.small_words]):
                usage.names.pop(word, None)
                usage.small_words.discard(word)
            for id_ in combiner.held_out.keys() & gone:
                del combiner.held_out[id_]
            provenance = {**layer.provenance, OPTION: save_data(study, combiner.encode())}
            study.save_layer(replace(layer, provenance=provenance))
    drop_unused_data(study)


def _vanished(study: Study, removed: str, strings: Iterable[str]) -> set[str]:
    """Returns those of the strings that stood in the removed text, and stand in no other."""
    from ahocorasick_rs import AhoCorasick

    def among(search: AhoCorasick, text: str) -> set[str]:
        return set(search.find_matches_as_strings(text, overlapping=True))

    unseen = among(AhoCorasick(list(set(strings) - {""})), removed)
    search, sought = AhoCorasick(list(unseen)), len(unseen)
    for document in study.documents() if unseen else ():
        unseen -= among(search, tidy(document.text))
        if not unseen:
            break
        if 2 * len(unseen) < sought:
            search, sought = AhoCorasick(list(unseen)), len(unseen)
    return unseen
