"""`tagwise tag`, `train` and `models download`."""

import os
import re
import sys
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tagwise.cli.base import add_study, comma_list, command, open_study, say
from tagwise.errors import TagwiseError
from tagwise.wording import counted, listed

if TYPE_CHECKING:
    from ner_runners.base import Settings
    from tagwise.jobs.models_used import LeftOut
    from tagwise.jobs.plan import JobPlan
    from tagwise.jobs.routing import Routing
    from tagwise.store.study import Study

_FAILURES_SHOWN = 20


def _tag_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add = parser.add_argument
    add(
        "--tagger", required=True, metavar="NAME", help="flair, stanza, xlmr, spacy, gpt, list, ..."
    )
    add("--model", metavar="NAME_OR_PATH", help="default: the tagger's model for each language")
    add("--language", metavar="CODE", help="tag all texts as this one (default: each text's own)")
    add(
        "--anyway", action="store_true", help="also tag texts in languages that it has no model for"
    )
    add("--limit", type=int, metavar="N", help="tag at most N more texts: a random sample")
    add("--as", dest="layer", metavar="LAYER", help="the layer to fill (default: after the model)")
    add("--tokens-from", metavar="LAYER", help="tag on this layer's tokens, such as the gold's")
    add("--scheduler", metavar="ADDRESS", help="tag on the Dask cluster with this scheduler")
    add = parser.add_argument_group("language models (the key is OPENAI_API_KEY)").add_argument
    add("--base-url", metavar="URL", help="default: OPENAI_BASE_URL, else OpenAI")
    add("--prompt", metavar="structured|paper|FILE", help="a preset, or a file with your own")
    add("--labels", metavar="A,B", help="the labels to ask for, or the slots to fill")
    add = parser.add_argument_group("a list of names (--tagger list --model FILE)").add_argument
    add("--label", metavar="LABEL", help="for names without one (default: after the file)")
    add("--slips", action="store_true", help="also find names with an OCR slip in them")


@command("tag", "Run a tagger on the texts that its layer does not cover yet.", _tag_arguments)
def run_tag(options: Namespace) -> int:

    with open_study(options) as study:
        return tag(
            study,
            _routing(study, options),
            layer=options.layer,
            limit=options.limit,
            tokens_from=options.tokens_from,
            scheduler=options.scheduler,
        )


def tag(
    study: "Study",
    wanted: "Settings | Routing",
    *,
    layer: str | None = None,
    limit: int | None = None,
    tokens_from: str | None = None,
    scheduler: str | None = None,
) -> int:
    """Runs a job to its end, and reports on it. Returns 1 if any text failed, else 0."""
    from ner_runners.base import OWN
    from tagwise import jobs
    from tagwise.jobs import cluster
    from tagwise.jobs.plan import NoModel, named_for_its_models, plan
    from tagwise.jobs.routing import language_warning

    try:
        planned = plan(study, wanted, layer=layer, limit=limit, tokens_from=tokens_from)
    except NoModel as error:
        raise TagwiseError(f"{error} Or add --model, or --anyway.") from None
    if scheduler and planned.tagger.task == OWN:
        raise TagwiseError("A list or a model in training stays with the study. Omit --scheduler.")
    if layer is None and (name := named_for_its_models(study, planned)) != planned.layer.name:
        say(f"The layer {planned.layer.name} gets more models, and is now called {name}.")
        planned = replace(planned, layer=replace(planned.layer, name=name))
    layer = planned.layer.name
    if not planned.texts:
        which = "every text that it has a model for" if planned.left_out else "every text already"
        say(f"Nothing to do: {layer} covers {which}.")
        _say_left_out(planned.left_out, planned.settings)
        return 0
    say(_announcement(study, planned, scheduler))
    if warning := language_warning(study, planned.routing):
        say(warning)
    if scheduler and not planned.tagger.remote:
        cluster.start_on_cluster(study, planned, scheduler)
    else:
        key = os.environ.get("BABELFY_KEY") if planned.tagger.name == "babelfy" else None
        jobs.start(study, wanted, layer=layer, key=key, limit=limit, tokens_from=tokens_from)
    try:
        _follow(study, layer)
    finally:
        jobs.stop(study, layer)
        cluster.wait_for_clusters()
        jobs.let_go(study, layer)
    return _report_job(study, layer)


def _routing(study: "Study", options: Namespace) -> "Routing":
    """Returns which model reads which texts. With --language, one model reads them all."""
    from ner_runners import taggers
    from tagwise.jobs.routing import Routing, by_language, stored_routing, unnamed

    settings = _settings(study, options)
    layer = study.layers(None).get(options.layer)
    before = stored_routing(layer) if layer and study.size(layer.name).documents else None
    if options.language:
        routing = Routing(settings)
    elif before and before.settings.tagger == settings.tagger:
        routing = replace(before, settings=settings)
    elif options.model or settings.tagger in ("list", "trained"):
        routing = by_language(study, settings, named=True)
    else:
        routing = unnamed(study, settings)
    if not routing.settings.model:
        title = taggers()[settings.tagger].title
        raise TagwiseError(
            f"{title} has no default for the language {settings.language}. Add --model."
        )
    return replace(routing, anyway=options.anyway)


def _settings(study: "Study", options: Namespace) -> "Settings":
    """What is not given is as in the layer that is named, if that is this tagger's."""
    from ner_runners.base import Settings
    from tagwise.corpus.languages import language_code
    from tagwise.jobs.language import language
    from tagwise.jobs.plan import stored_settings, tagger_named

    tagger = tagger_named(options.tagger.strip().lower())
    for option in ("label", "slips"):
        if getattr(options, option) and tagger.name != "list":
            raise TagwiseError(f"--{option} is for --tagger list.")
    layer = study.layers(None).get(options.layer)
    before = stored_settings(layer) if layer and study.size(layer.name).documents else None
    if before and layer and before.tagger == tagger.name:
        options.tokens_from = options.tokens_from or layer.tokens_from
    else:
        before = Settings(tagger.name, "", language(study))
    if tagger.name == "list":
        return _list_settings(study, options, before)
    if tagger.name == "trained":
        if not before.model:
            raise TagwiseError("Use tagwise train, or continue a trained model's layer with --as.")
        return before
    code = (options.language or before.language).strip().lower()
    if not re.fullmatch(r"[a-z]{2}([-_].*)?", code):
        code = language_code(code) or code
    model = options.model or before.model or next((m.name for m in tagger.models(code)), "")
    chosen = dict(before.options)
    if tagger.remote and tagger.task != "linking":
        chosen |= _language_model_options(options, chosen)
        if chosen.get("preset") == "structured":
            del chosen["preset"]
        if tagger.task == "ner" and not before.model:  # A layer that goes on keeps its question.
            chosen |= _study_label_options(study, chosen)
    elif options.base_url or options.prompt or options.labels:
        raise TagwiseError(f"{tagger.title} takes no --base-url, --prompt or --labels.")
    return Settings(tagger.name, model, code, chosen)


def _list_settings(study: "Study", options: Namespace, before: "Settings") -> "Settings":
    """--model is a file, which the study then keeps, or the title of a list that it has."""
    from tagwise.importing.name_lists import add_list, read_list
    from tagwise.jobs.own_list import list_settings

    if not options.model:
        if not before.model:
            raise TagwiseError("Add --model, with the file that holds the list of names.")
        return before
    title, path = options.model, Path(options.model).expanduser()
    if path.is_file():
        names, notes, _ = read_list(path.name, path.read_bytes(), options.label or options.labels)
        for note in notes:
            say(f"{path.name}: {note}")
        add_list(study, names)
        title = names.title
    return list_settings(study, title, slips=options.slips)


def _study_label_options(study: "Study", chosen: dict[str, Any]) -> dict[str, Any]:
    """Returns the options that give the study's labels and rules to a prompt that takes them."""
    from ner_runners.llm.prompts import PRESETS
    from tagwise.query.study_labels import prompt_labels

    preset = PRESETS[chosen.get("preset", "structured")]
    if "{labels}" not in chosen.get("prompt", preset.prompt):
        return {}
    return prompt_labels(study, preset.labels, chosen.get("labels", ()))


def _language_model_options(options: Namespace, before: dict[str, Any]) -> dict[str, Any]:
    from ner_runners.llm.endpoint import checked, default_endpoint
    from ner_runners.llm.prompts import PRESETS
    from tagwise.corpus.formats.source import Source

    address = options.base_url or before.get("base_url") or default_endpoint()
    chosen: dict[str, Any] = {"base_url": checked(address)}
    if options.prompt in PRESETS:
        chosen["preset"] = options.prompt
    elif options.prompt:
        if not Path(options.prompt).is_file():
            raise TagwiseError(f"--prompt takes {listed([*PRESETS, 'a file that exists'], 'or')}.")
        text = Source(options.prompt, Path(options.prompt).read_bytes()).text
        chosen["prompt"] = "\n".join(text.strip().splitlines())
    if options.labels:
        chosen["labels"] = comma_list(options.labels)
    return chosen


def _announcement(study: "Study", planned: "JobPlan", scheduler: str | None) -> str:
    from tagwise.jobs.language import languages_by_text, texts_in
    from tagwise.jobs.selection import download_note, sending_note

    settings = planned.settings
    text = f"Tagging {counted(len(planned.texts), 'text')} with {settings.model}"
    if planned.tagger.name == "list":
        return f"{text}, a list of names."
    if planned.tagger.name == "trained":
        return f"{text} ({download_note(settings)}), after training it."
    if planned.routing.reach != "all":
        languages, lines = languages_by_text(study), []
        for part in planned.parts:
            texts = texts_in(Counter(languages[id_] for id_ in part.ids))
            note = f"on {scheduler}" if scheduler else download_note(part.settings)
            lines.append(f"Tagging {texts} with {part.settings.model} ({note}).")
        return "\n".join(lines)
    if not planned.tagger.remote:
        note = f"on {scheduler}" if scheduler else download_note(settings)
        return f"{text} (language {settings.language}, {note})."
    unused = " The service does the work, so the cluster is not used." if scheduler else ""
    return f"{text}. {sending_note(planned)}{unused}"


def _follow(study: "Study", layer: str) -> None:
    """A line at each change of state and, within one, now and then."""
    from tagwise.jobs.status import job

    state, said, pause = None, 0.0, 3 if sys.stderr.isatty() else 30
    while (now := job(study, layer)) and now.active:
        # A download's message differs from one moment to the next only after its colon.
        stage = now.state, now.message.partition(":")[0]
        counting = now.state == "running" or stage[1] != now.message
        due = counting and time.monotonic() - said > pause
        if now.state != "waiting" and (due or stage != state):
            say(f"{now.summary}.")
            state, said = stage, time.monotonic()
        time.sleep(0.1)


def _report_job(study: "Study", layer: str) -> int:
    from tagwise.jobs.outcome import outcomes

    outcome = next((each for each in outcomes(study) if each.layer.name == layer), None)
    if outcome is None or outcome.job is None:
        raise TagwiseError(f"The layer {layer} was removed while it was being tagged.")
    if outcome.size.documents:
        say(" ".join([f"{layer}: {outcome.sentence}", *outcome.language_notes]))
    _say_left_out(outcome.left_out, outcome.settings)
    if invented := outcome.invented:
        names = list(dict.fromkeys(name for _, name in invented))
        such = f"{'such as ' if len(names) > 3 else ''}{listed(names[:3])}"
        say(f"Left out {counted(len(invented), 'invented name')}, not in the text: {such}.")
    for id_, reason in list(outcome.failures.items())[:_FAILURES_SHOWN]:
        say(f"{id_} failed: {reason}")
    if outcome.failures:
        say(f"{counted(len(outcome.failures), 'text')} failed, and will not be scored.")
    if outcome.job.state != "done":
        if not (outcome.size.documents or outcome.failures):
            study.replies.release(layer)
            study.remove_layer(layer)
        raise TagwiseError(outcome.job.summary)
    return 1 if outcome.job.failed else 0


def _say_left_out(lacking: "LeftOut", settings: "Settings") -> None:
    from tagwise.corpus.languages import language_name
    from tagwise.jobs.models_used import model_label

    if not lacking:
        return
    model = model_label(settings.model, settings.language)
    say(lacking.sentence)
    for id_, code in list(lacking.languages.items())[:_FAILURES_SHOWN]:
        say(f"{id_} is in {language_name(code)}.")
    say(
        "Texts that are left out are not scored. If a language is wrong, correct it on the Corpus "
        f"page. To tag them with {model} all the same, add --anyway."
    )


def _train_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add = parser.add_argument
    add("--gold", metavar="LAYER", help="the layer to learn from (default: the study's gold)")
    add("--model", metavar="NAME_OR_PATH", help="a Hugging Face model, a spaCy pipeline, or blank")
    add("--labels", metavar="A,B|all", help="the labels to learn (default: the study's choice)")
    add("--limit", type=int, metavar="N", help="tag at most N texts with it: a random sample")
    add("--as", dest="layer", metavar="LAYER", help="the layer to fill")
    parser.set_defaults(lens=[])


@command("train", "Train a model on a gold, and tag the corpus with it.", _train_arguments)
def run_train(options: Namespace) -> int:
    from tagwise.cli.selection import saved_or_chosen
    from tagwise.decide.training import training_settings
    from tagwise.jobs.plan import model_folder, plan
    from tagwise.query.study_labels import hidden_labels_note
    from tagwise.store.tagger_data import drop_unused_data

    model = (options.model or "").strip()
    if model and (path := Path(model).expanduser()).exists():
        model = str(path.resolve())
    with open_study(options) as study:
        choices = saved_or_chosen(study, options)
        try:
            settings = training_settings(study, choices, model)
            names, passages = settings.options["names"], settings.options["passages"]
            say(f"Learning from {counted(names, 'name')} in {counted(passages, 'passage')}.")
            if hidden := hidden_labels_note(study, replace(choices, systems=())):
                say(f"{hidden} To learn every label, add --labels all.")
            # A layer that goes on keeps its language, and with that its model's folder.
            settings = plan(study, settings, layer=options.layer).settings
            code = tag(study, settings, layer=options.layer, limit=options.limit)
        finally:
            drop_unused_data(study)
        if (folder := model_folder(study, settings)).is_dir():
            say("The model is saved in this folder:")
            print(folder)
    return code


def _models_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=["download"], help="fetch the models, and try each on a sentence")
    add("--language", action="append", metavar="CODE", help="such as nl, or nl,de (default: en)")
    add("--tagger", action="append", metavar="NAME", help="default: flair, spacy, stanza and xlmr")
    add("--model", action="append", metavar="NAME", help="in place of one tagger's default")


@command("models", "Download taggers' models, for use with no network.", _models_arguments)
def run_models(options: Namespace) -> int:
    from tagwise.jobs.selection import download_note

    wanted = _models_to_download(options)
    for settings in wanted:
        say(f"{_model_title(settings)}: {download_note(settings)}.")
    failed = 0
    for settings in wanted:
        say(f"Preparing {_model_title(settings)} ...")
        try:
            _try_out(settings)
        except TagwiseError as error:
            failed += 1
            say(str(error))
        else:
            print(f"{_model_title(settings)} is ready.", flush=True)
    if failed:
        raise TagwiseError(f"Not ready: {failed} of {counted(len(wanted), 'model')}.")
    return 0


def _models_to_download(options: Namespace) -> list["Settings"]:
    from ner_runners import taggers
    from ner_runners.base import Settings
    from ner_runners.local.sources import language_code

    local = {name: t for name, t in taggers().items() if t.task == "ner" and not t.remote}
    names = _lowercase_items(options.tagger) or list(local)
    if unknown := [name for name in names if name not in local]:
        raise TagwiseError(
            f"There is nothing to download for {listed(unknown)}. Use {listed(local, 'or')}."
        )
    if options.model and len(names) > 1:
        raise TagwiseError("Say with --tagger which one tagger the --model is for.")
    wanted: dict[str, Settings] = {}
    for language in _lowercase_items(options.language) or ["en"]:
        if len(language_code(language)) > 3:
            raise TagwiseError(f"Give the language as a code, such as nl or de, not {language}.")
        for name in names:
            models = options.model or [model.name for model in local[name].models(language)[:1]]
            if not models:
                say(f"{local[name].title} has no default for the language {language}.")
            for model in models:
                settings = Settings(name, model, language)
                wanted.setdefault(_model_title(settings), settings)
    if not wanted:
        raise TagwiseError("There is nothing to download. Name a model with --model.")
    return list(wanted.values())


def _lowercase_items(values: list[str] | None) -> list[str]:
    return list(dict.fromkeys(",".join(values or []).lower().replace(",", " ").split()))


def _model_title(settings: "Settings") -> str:
    """Stanza has models of one name in many languages."""
    language = f" ({settings.language})" if settings.tagger == "stanza" else ""
    return f"{settings.tagger} {settings.model}{language}"


def _try_out(settings: "Settings") -> None:
    """Loading also fetches what a model needs besides its own files."""
    import gc

    from ner_runners.base import Access, Failure, Passage
    from tagwise.worker.engine import LoadedTagger

    gc.collect()  # The model before this one.
    (result,) = LoadedTagger(settings, Access()).tag([Passage("Anna lived in Delft.")]).results
    if isinstance(result, Failure):
        raise TagwiseError(result.reason)
