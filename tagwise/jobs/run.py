"""One job's work: which texts go next, what is known already, and saving what comes back."""

import hashlib
import json
import sqlite3
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from ner_runners.base import OWN, Failure, Passage, Settings
from ner_runners.llm.reply import subject
from tagwise.corpus.layer_descriptions import OTHER_MODELS, other_models
from tagwise.corpus.model import Annotation
from tagwise.corpus.model_names import model_title, portable, without_path
from tagwise.errors import SetupError, TagwiseError
from tagwise.jobs import policy, status
from tagwise.jobs.character_limit import CUT_AT, beginning
from tagwise.jobs.language import spoken_name
from tagwise.jobs.models_used import READ_AS
from tagwise.jobs.plan import PLANNED, JobPlan, model_folder, settings_key
from tagwise.store.replies import SavedReply
from tagwise.store.serialization import decode, encode
from tagwise.store.study import Study
from tagwise.store.tagger_data import OPTION, read_data
from tagwise.store.workspace import data_folder
from tagwise.wording import duration
from tagwise.worker.engine import NO_MEMORY, Tagged

ANSWERS_KEPT = 400_000
"""The oldest go first."""
UNREPORTED = 2_000
"""The tokens charged to a spending cap for a reply that does not say what it used."""
BATCH_SECONDS = 6.0
"""Texts that together take less than this are tagged and saved together. A longer batch lets a
model group more sentences of like length; a shorter one makes for quicker turns."""
LARGEST_BATCH = 200
REMOTE_BATCH = 12
"""The fewest texts for a distant service at a time, to keep several requests under way."""
HOPELESS = 12
"""After this many failures in a row, the fault is not in the texts."""
PATIENT_SECONDS = 10
"""After this long without a reply, the progress bar says that it is waiting for one."""
MODEL_SECONDS = 300.0
"""After this long, a job with several models goes on with the one that is furthest behind, so that
what is finished has texts in every language."""
_IDENTIFYING = ("revision", "endpoint")


class AnswerCache:
    """Earlier answers of local models, by text, model revision and settings, for all studies.

    It holds fingerprints and offsets, never words. If its file is unusable, it knows nothing.
    It also knows nothing for a model without a revision, which could change unnoticed.
    """

    def __init__(self, settings: Settings, provenance: Mapping[str, Any]) -> None:
        deciding = {name: value for name, value in provenance.items() if name != "device"}
        self._model = settings_key(settings) + json.dumps(deciding, sort_keys=True, default=str)
        self._usable = bool(provenance.get("revision"))
        self._path = data_folder() / "answers.sqlite"

    def find(self, passages: Sequence[Passage]) -> dict[Passage, Annotation]:
        answers = {}
        if self._usable:
            with suppress(sqlite3.Error, OSError), self._opened() as file:
                for passage in passages:
                    sql = "SELECT body FROM answers WHERE key = ?"
                    for (body,) in file.execute(sql, (self._key(passage),)):
                        answers[passage] = decode(body)
        return answers

    def add(self, answers: Mapping[Passage, Annotation]) -> None:
        if self._usable and answers:
            rows = [
                (self._key(passage), encode(answer))
                for passage, answer in answers.items()
                if _is_wordless(answer)
            ]
            with suppress(sqlite3.Error, OSError), self._opened() as file:
                file.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?)", rows)
                newest = "(SELECT max(rowid) FROM answers)"
                file.execute(f"DELETE FROM answers WHERE rowid <= {newest} - ?", (ANSWERS_KEPT,))

    def _key(self, passage: Passage) -> bytes:
        question = json.dumps([self._model, passage.text, passage.tokens])
        return hashlib.sha256(question.encode()).digest()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path)) as file, file:
            if not file.execute("PRAGMA user_version").fetchone()[0]:  # It may hold words.
                file.executescript("DROP TABLE IF EXISTS answers; VACUUM; PRAGMA user_version = 1")
            file.execute("CREATE TABLE IF NOT EXISTS answers (key BLOB UNIQUE, body BLOB)")
            yield file


def _is_wordless(answer: Annotation) -> bool:
    """The cache outlives studies, so it takes nothing that removing a text would have to erase."""
    return answer.extra.keys() <= {"seconds"} and not any(m.text for m in answer.mentions)


class Replies:
    """A job's `ReplyCache`: a service's replies, saved in the study and charged to the host's cap.

    A miss comes just before a request, so it is where to refuse or time one.
    """

    def __init__(
        self, study: Study, layer: str, wanted: Callable[[], bool], *, on_our_key: bool
    ) -> None:
        self._stored, self._layer = study.replies, layer
        self._documents: dict[str, str] = {}
        self._wanted = wanted
        self._on_our_key = on_our_key
        self._waiting_since: float | None = None

    def get(self, key: str, /) -> str | None:
        reply = self._stored.get(key)
        if reply is None:
            if not self._wanted():
                raise TagwiseError("The job was stopped.")
            if self._on_our_key:
                policy.current().check_spending()
            self._waiting_since = time.monotonic()
        return reply

    def __setitem__(self, key: str, reply: str, /) -> None:
        self._waiting_since = time.monotonic()  # Other requests may be under way.
        if self._on_our_key:
            with suppress(ValueError, TypeError, KeyError):
                used = json.loads(reply)
                policy.current().spend(used["input_tokens"] + used["output_tokens"] or UNREPORTED)
        document = None
        with suppress(ValueError, TypeError, KeyError):
            document = self._documents[json.loads(reply)["about"]]
        self._stored.add(SavedReply(key, reply, self._layer, document))

    def silence(self) -> float:
        """Returns the seconds since the last request or reply. Before the first, that is 0."""
        return 0 if self._waiting_since is None else time.monotonic() - self._waiting_since

    def begin_batch(self, passages: Mapping[str, Passage]) -> None:
        """Learns which documents the next replies are about, and starts the clock afresh."""
        self._documents = {subject(passage.text): id_ for id_, passage in passages.items()}
        self._waiting_since = None


@dataclass(frozen=True, slots=True)
class Batch:
    passages: dict[str, Passage]
    known: dict[Passage, Annotation]

    @property
    def questions(self) -> list[Passage]:
        """The distinct passages that the cache has no answer for."""
        return [p for p in dict.fromkeys(self.passages.values()) if p not in self.known]


@dataclass(eq=False)
class Share:
    """What one of a job's models has left to do."""

    settings: Settings
    pending: deque[str]
    total: int


class Run:
    """It has a connection of its own to the study, so it outlasts the page that started it."""

    def __init__(self, study: Study, plan: JobPlan, ticket: str, key: str | None) -> None:
        self.study = study
        self.plan = plan
        self.key = (key or "").strip() or None
        self.layer = plan.layer.name
        self.covered = study.size(self.layer).documents
        self.ended = False
        on_our_key = self.key is None and plan.tagger.task != "linking"
        self.replies = Replies(study, self.layer, self.wanted, on_our_key=on_our_key)
        self._ticket = ticket
        self._shares = [Share(x.settings, deque(x.ids), len(x.ids)) for x in plan.parts]
        self._share, self._share_since = self._shares[0], time.monotonic()
        self._problems: list[str] = []
        self._characters_left = sum(plan.texts.values())
        self._failed_before = set(study.failures(self.layer))
        self._done = self._failed = self._failed_in_a_row = 0
        self._last_reason = ""
        self._crashes: Counter[str] = Counter()
        self._alone: set[str] = set()
        self._pace: float | None = None
        self._history: deque[tuple[float, int]] = deque(maxlen=200)
        self._cache = AnswerCache(plan.settings, {})
        self._shown: dict[str, Any] = {}

    @property
    def settings(self) -> Settings:
        """Those of the model that reads the next texts."""
        return self._share.settings

    @property
    def _pending(self) -> deque[str]:
        return self._share.pending

    @property
    def _on_main_model(self) -> bool:
        return self.settings == self.plan.settings

    @property
    def begun(self) -> bool:
        return bool(self._history)

    def access(self) -> dict[str, Any]:
        """Returns what the worker needs besides the settings, as fields of `Access`."""
        settings = self.plan.settings
        if self.plan.tagger.task != OWN:
            return {"key": self.key}
        data = read_data(self.study, settings.options.get(OPTION))
        return {"data": data, "folder": model_folder(self.study, settings)}

    def wanted(self) -> bool:
        try:
            live = not self.ended and self.study.path.exists()
            return live and status.holds(self.study, self.layer, self._ticket)
        except TagwiseError:
            return False

    def show(self, **changes: Any) -> None:
        """Updates the job's record, if that changes it."""
        if self._shown | changes != self._shown:
            self._shown |= changes
            with suppress(TagwiseError):  # Saving results fails too then, and reports it.
                status.update(self.study, self.layer, self._ticket, **changes)

    def show_wait(self) -> None:
        """Says in the job's record for how long a service has been silent, if that is long."""
        silence = self.replies.silence() // PATIENT_SECONDS * PATIENT_SECONDS
        waiting = f"waiting for the service to answer ({duration(silence)} so far)"
        self.show(message=waiting if silence else "")

    def end(self, state: status.State, message: str = "", **more: Any) -> None:
        self.ended = True
        changes = {"state": state, "message": message, **more}
        try:
            status.update(self.study, self.layer, self._ticket, **changes)
        except TagwiseError:
            status.remember(self._ticket, **changes)

    def fail(self, error: TagwiseError) -> None:
        self.end("failed", policy.current().told(error, self.settings.model))

    def give_up_model(self, error: TagwiseError) -> None:
        """Notes that the present model cannot be used. The job goes on with any others."""
        if len(self._shares) == 1 and self._on_main_model:
            self.fail(error)
            return
        told = policy.current().told(error, self.settings.model)
        self._problems.append(f"The model for {spoken_name(self.settings.language)} failed. {told}")
        self._characters_left -= sum(self.plan.texts[id_] for id_ in self._pending)
        self._history.clear()
        self._pending.clear()
        self.finish_if_done()

    def adopt(self, provenance: Mapping[str, Any]) -> None:
        """Notes what the loaded model says of itself. Raises if it is not the layer's model."""
        layer = self.study.layer(self.layer)
        new = json.loads(json.dumps(dict(provenance), default=str))
        others, known = other_models(layer), layer.provenance
        if not self._on_main_model:
            new["model"] = portable(self.settings.model)
            known = others.get(self.settings.language, new)
        identifying = _IDENTIFYING if self._on_main_model else (*_IDENTIFYING, "model")
        changed = any(known.get(k, new.get(k)) != new.get(k) for k in identifying)
        marks_otherwise = known.get("marks") != new.get("marks")
        if (changed or marks_otherwise) and self.covered:
            message = (
                f"{model_title(self.settings.model)}, or how Tagwise works with it, has "
                "changed since this layer was begun, and results may not be mixed. Run it again, "
                "under a new name, to get a new layer."
            )
            self.end("failed", message, outdated=True)
            raise TagwiseError(message)
        ours = {k: value for k, value in self.plan.layer.provenance.items() if k in PLANNED}
        kept = {k: value for k, value in layer.provenance.items() if k not in PLANNED}
        if not self._on_main_model:
            new = {OTHER_MODELS: others | {self.settings.language: new}}
        if "parameters" in new and "endpoint" in new:
            before = layer.provenance.get("parameters", [])
            new["parameters"] = before + [used for used in new["parameters"] if used not in before]
        if self.plan.cut:
            cut_at = self.plan.texts[next(iter(self.plan.cut))]
            new[CUT_AT] = min(cut_at, layer.provenance.get(CUT_AT, cut_at))
        if (merged := {**ours, **kept, **new, **ours}) != layer.provenance:
            self.study.save_layer(replace(layer, provenance=merged))
        if not self.plan.tagger.remote:
            self._cache = AnswerCache(self.settings, provenance)

    def take(self) -> Batch | None:
        """Returns the next texts, which the caller must `save` or report as `crashed`."""
        ids = self._next_ids()
        if not ids:
            return None
        source = self.plan.layer.tokens_from
        tokens = self.study.annotations(source, ids) if source else {}
        passages = {
            document.id: Passage(document.text, tokens.get(document.id, Annotation()).tokens)
            for document in self.study.documents(ids)
        }
        for id_ in passages.keys() & self.plan.cut:
            passages[id_] = beginning(passages[id_], self.plan.texts[id_])
        if not self._history:
            self._share_since = time.monotonic()
            self._history.append((time.monotonic(), self._characters_left))
        self.replies.begin_batch(passages)
        self.show(state="running", place=None, message="")
        return Batch(passages, self._cache.find(list(passages.values())))

    def save(self, batch: Batch, tagged: Tagged | None) -> None:
        """Saves a batch's results. `tagged` answers the batch's questions, if it had any."""
        fresh = dict(zip(batch.questions, tagged.results if tagged else (), strict=True))
        answers = {p: result for p, result in fresh.items() if isinstance(result, Annotation)}
        if tagged and not self.plan.tagger.remote:
            AnswerCache(self.settings, tagged.provenance).add(answers)
        with self.study.transaction():
            if not self.wanted():
                return
            if tagged:
                self.adopt(tagged.provenance)
            by_passage = fresh | batch.known
            results = {id_: by_passage[passage] for id_, passage in batch.passages.items()}
            for id_ in results.keys() & self.plan.cut:
                if isinstance(result := results[id_], Annotation):
                    results[id_] = replace(result, regions=((0, len(batch.passages[id_].text)),))
            self._record(results)
        if answers:
            seconds = sum(answer.extra["seconds"] for answer in answers.values())
            self._pace = seconds / sum(len(passage.text) + 1 for passage in answers)
        elif not fresh:  # All from the cache: take more at a time, but not all at once.
            self._pace = BATCH_SECONDS / (2 * sum(len(p.text) + 1 for p in batch.known) + 1)

    def crashed(self, batch: Batch) -> None:
        """Notes that a batch ended its worker.

        Its texts are tried one by one. One that ends three workers is listed as failed.
        """
        self._crashes.update(batch.passages.keys())
        self._alone.update(batch.passages)
        again = [id_ for id_ in batch.passages if self._crashes[id_] < 3]
        self._pending.extendleft(reversed(again))
        for id_ in batch.passages.keys() - again:
            self._failed_in_a_row += HOPELESS // 3 - 1
            cause = "The tagger's process kept ending, probably for lack of memory."
            reason = policy.current().told(SetupError(cause, NO_MEMORY), self.settings.model)
            self._record({id_: Failure(reason)})

    def finish_if_done(self) -> None:
        """Ends the job if no text is left, or turns to another model if that is due.

        Call it when no batch is under way.
        """
        if self.ended:
            return
        if waiting := [share for share in self._shares if share.pending]:
            if not self._pending or time.monotonic() - self._share_since > MODEL_SECONDS:
                self._turn_to(max(waiting, key=lambda share: len(share.pending) / share.total))
        elif self._problems:
            self.end("failed", " ".join(self._problems))
        elif self._failed and not self.covered:
            which = "Every text" if self._failed > 1 else "The text"
            self.end("failed", f"{which} failed. {self._last_reason}")
        else:
            self.end("done", total=self._done + self._failed)

    def _turn_to(self, share: Share) -> None:
        if share is not self._share:
            self._pace = None
        self._share, self._share_since = share, time.monotonic()

    def _next_ids(self) -> list[str]:
        ids: list[str] = []
        distant = self.plan.tagger.remote and not self.plan.local_service
        seconds, fewest = 0.0, REMOTE_BATCH if distant else 1
        while self._pending and len(ids) < LARGEST_BATCH:
            id_ = self._pending[0]
            seconds += (self._pace or BATCH_SECONDS) * (self.plan.texts[id_] + 1)
            full = len(ids) >= fewest and seconds > BATCH_SECONDS
            if ids and (full or id_ in self._alone or ids[0] in self._alone):
                break
            ids.append(self._pending.popleft())
        return ids

    def _record(self, results: Mapping[str, Annotation | Failure]) -> None:
        present = {document.id for document in self.study.documents(results)}
        good = {i: r for i, r in results.items() if isinstance(r, Annotation) and i in present}
        if not self._on_main_model:
            read_as = {READ_AS: self.settings.language}
            good = {i: replace(r, extra={**r.extra, **read_as}) for i, r in good.items()}
        if good:
            self.study.put(self.layer, good)
        for id_, result in results.items():
            self._characters_left -= self.plan.texts[id_]
            if isinstance(result, Failure) and id_ in present:
                self._last_reason = without_path(result.reason, self.settings.model)
                self.study.fail(self.layer, id_, self._last_reason)
                self._failed += 1
                self._failed_in_a_row += id_ not in self._failed_before
            else:
                self._failed_in_a_row = 0
        self._done += len(good)
        self.covered += len(good)
        self.show(done=self._done, failed=self._failed, seconds_left=self._seconds_left())
        if self._failed_in_a_row >= HOPELESS and self._pending:
            stopped = "One text after another failed, so tagging stopped."
            self.end("failed", f"{stopped} {self._last_reason}")

    def _seconds_left(self) -> float | None:
        """By the clock, so that the turns of other jobs count too."""
        now = time.monotonic()
        then, left_then = self._history[0]
        self._history.append((now, self._characters_left))
        done = left_then - self._characters_left
        return round((now - then) / done * self._characters_left, 1) if done else None
