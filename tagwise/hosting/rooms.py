"""Rooms: many people who answer one study's spot check at once, and can do nothing else."""

import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from itertools import count

from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Judgement
from tagwise.corpus.label_set import Label
from tagwise.decide.judges import IN_COMMON, Dealer
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.stated_answers import stated_answer
from tagwise.errors import TagwiseError
from tagwise.judgements.answers import LONGEST_NAME, hand_to, judge_named, last_answer, save_answers
from tagwise.query.choices import Choices
from tagwise.query.selection import narrowed
from tagwise.query.study_labels import labels_to_mark
from tagwise.store.study import Study

MOST_VISITORS = 300
MOST_ANSWERS = 500
"""By one visitor."""
OPEN_HOURS = 12
_PLANNED, _PLANNED_AT_ONCE = 12, 3
"""Questions are drawn some at a time, so that most visitors need not wait for a draw."""


@dataclass(slots=True)
class Seat:
    """One visitor."""

    judge: str
    question: PooledName | None = None
    asked: int = 0
    """The number of the question on the screen, by which a repeated form is known."""
    answers: int = 0
    put_back: list[PooledName] = field(default_factory=list)
    """Those that were on the screen when an answer was taken back. They come next."""


class Room:
    """It follows the study's choices, and its visitors take turns on one connection."""

    def __init__(self, study: Study) -> None:
        self.token, self.identity = secrets.token_urlsafe(9), study.whole.identity
        self._study, self._lock = Study(study.path, check=False), threading.RLock()
        self._seats: dict[str, Seat] = {}
        self._planned: deque[PooledName] = deque()
        self._single: deque[tuple[PooledName, str]] = deque(maxlen=MOST_VISITORS)
        """The latest questions that have one judge, with that judge."""
        self._dealt, self._closes = 0, time.monotonic() + OPEN_HOURS * 3600
        self.labels: list[Label] = []
        self._plan()

    @property
    def visitors(self) -> int:
        return len(self._seats)

    @property
    def is_over(self) -> bool:
        return time.monotonic() > self._closes or not self._study.path.exists()

    def close(self) -> None:
        with self._lock:
            self._seats.clear()
            self._study.close()

    def join(self, typed: str) -> str:
        """Returns the key of a new seat. Nobody gets a name that another judge has."""
        with self._lock:
            if not (name := judge_named(self._study, typed)):
                raise TagwiseError("Give a name, or any word by which the host can know you.")
            if len(self._seats) >= MOST_VISITORS:
                raise TagwiseError("This room is full.")
            judges = self._study.judgements.judges("answer", "question")
            taken = {j.casefold() for j in (*judges, *(s.judge for s in self._seats.values()))}
            numbered = (name if n == 1 else f"{name[: LONGEST_NAME - 6]} ({n})" for n in count(1))
            seat = Seat(next(judge for judge in numbered if judge.casefold() not in taken))
            self._deal(seat)
            self._seats[key := secrets.token_urlsafe(12)] = seat
            return key

    def seat(self, key: str) -> Seat | None:
        return self._seats.get(key)

    def dismiss(self, judge: str) -> None:
        with self._lock:
            self._seats = {key: seat for key, seat in self._seats.items() if seat.judge != judge}

    def shown(self, seat: Seat) -> tuple[PooledName, int, str] | None:
        """Returns a seat's question, its number and its document's text. None if none is left."""
        with self._lock:
            for _ in range(2):
                if question := seat.question:
                    for document in self._study.documents([question.document]):
                        return question, seat.asked, document.text
                    self._planned.clear()  # The host has removed texts.
                self._deal(seat)
            return None

    def answer(self, seat: Seat, asked: int, ruling: Judgement, words: str, label: str) -> None:
        """Saves the answer to the question with this number, unless that is done already."""
        with self._lock:
            if (
                seat not in self._seats.values()
                or not (shown := self.shown(seat))
                or shown[1] != asked
            ):
                return
            question, _, text = shown
            if label and label not in (known.name for known in self.labels):
                raise TagwiseError("Choose one of the kinds of name on offer.")
            answer = stated_answer(text, question, ruling, words, label)
            with self._study.transaction():
                save_answers(self._study, {question: answer}, seat.judge)
                self._deal(seat, answered=1)

    def take_back(self, seat: Seat, asked: int) -> None:
        """Deletes a visitor's last answer, and asks its question again."""
        with self._lock:
            if seat not in self._seats.values() or asked != seat.asked:
                return
            if last := last_answer(self._study, seat.judge):
                self._study.judgements.remove([last])
                seat.put_back += filter(None, [seat.question])
                seat.question = PooledName(*last.place)
                seat.asked, seat.answers = seat.asked + 1, seat.answers - 1

    def _deal(self, seat: Seat, answered: int = 0) -> None:
        question = None
        if seat.put_back:
            question = seat.put_back.pop()
        elif seat.answers + answered < MOST_ANSWERS:
            question = self._in_common(seat.judge) or self._fresh(seat.judge)
        if question:
            hand_to(self._study, seat.judge, [question])
            self._dealt += 1
        seat.question, seat.asked, seat.answers = question, seat.asked + 1, seat.answers + answered

    def _in_common(self, judge: str) -> PooledName | None:
        if self._dealt % IN_COMMON == IN_COMMON - 1:
            for entry in self._single:
                if entry[1] != judge:
                    self._single.remove(entry)
                    return entry[0]
        return None

    def _fresh(self, judge: str) -> PooledName | None:
        if not self._planned:
            self._plan(judge)
        if not self._planned:
            return None
        self._single.append((question := self._planned.popleft(), judge))
        return question

    def _plan(self, judge: str | None = None) -> None:
        """When all is dealt, a judge gets one that somebody else has left open."""
        study = narrowed(self._study)
        choices = Choices.saved(study)
        self.labels = list(labels_to_mark(study, choices))
        if choices.systems and (check := SpotCheck(study, choices)).design:
            check.keep_design(handed_out=True)
            self._planned += check.sample().upcoming(_PLANNED, _PLANNED_AT_ONCE)
            if not self._planned and judge:
                self._planned += Dealer(check).left_open()[:1]


_rooms: dict[str, Room] = {}
_guard = threading.Lock()


def open_room(study: Study) -> Room:
    """Returns the study's room, which is opened if it has none."""
    with _guard:
        if not (room := room_of(study)):
            room = Room(study)
            _rooms[room.token] = room
        return room


def close_room(room: Room) -> None:
    """Ends its link. The answers stay."""
    if _rooms.pop(room.token, None):
        room.close()


def open_rooms() -> list[Room]:
    """Returns them, after closing those that are over."""
    for room in list(_rooms.values()):
        if room.is_over:
            close_room(room)
    return list(_rooms.values())


def room_of(study: Study) -> Room | None:
    return next((room for room in open_rooms() if room.identity == study.whole.identity), None)


def room_with(token: str) -> Room | None:
    wanted = token.encode()
    return next((r for r in open_rooms() if secrets.compare_digest(r.token.encode(), wanted)), None)
