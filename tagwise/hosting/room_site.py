"""The pages of a room: plain forms, which load at once on a phone and reach nothing else.

A shared server has them among its own routes. On a computer that one person uses, the app stays
on localhost, and a second listener with only these pages runs while a room is open.
"""

import os
import socket
import threading
from functools import cache
from typing import Any, get_args
from urllib.parse import SplitResult, parse_qs

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from scoring.spot_check.sample import Judgement
from tagwise.decide.question_markup import in_sentence
from tagwise.decide.stated_answers import ABOUT_TITLES, kind_of, likely_extent, wording
from tagwise.errors import TagwiseError
from tagwise.hosting import host, rooms
from tagwise.hosting.reach import ROOM_PATHS, is_loopback, own_addresses
from tagwise.hosting.rooms import Room, Seat
from tagwise.judgements.answers import LONGEST_NAME
from tagwise.palette import GREY
from tagwise.store.study import Study

_LARGEST_FORM = 4_000
_SEAT = "tagwise_seat"
_LINGER = 600
"""Seconds for which the listener still tells visitors that the last room is closed."""
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'",
}
_Form = dict[str, str]


async def respond(request: Request) -> Response:
    """Answers a request for either of `ROOM_PATHS`."""
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _LARGEST_FORM:
            return _page(413, problem="That is too long.")
    form = {name: values[-1] for name, values in parse_qs(body.decode(errors="replace")).items()}
    token, seat = request.path_params["token"], request.path_params.get("seat")
    posted, earlier = form if request.method == "POST" else None, request.cookies.get(_SEAT, "")
    return await run_in_threadpool(_visit, token, seat, posted, earlier)


def _visit(token: str, key: str | None, form: _Form | None, earlier: str) -> Response:
    """Addresses are relative, so that they also hold behind a proxy. `earlier` is the key of the
    seat that this browser last had, to which it is offered the way back."""
    room = rooms.room_with(token)
    if room is None:
        return _page(404, problem="This room is closed, or its link is incomplete.")
    seat = room.seat(key) if key else None
    if key and seat is None:
        return RedirectResponse(f"../{token}", 303)
    try:
        if form is None:
            back = {"known": room.seat(earlier), "way_back": f"{token}/{earlier}"}
            return _question(room, seat) if seat else _page(200, joining=True, **back)
        if seat is None:
            response = RedirectResponse(f"{token}/{(key := room.join(form.get('name', '')))}", 303)
            response.set_cookie(_SEAT, key, path=None, httponly=True)
            return response
        _take(room, seat, form)
        return RedirectResponse(str(key), 303)
    except TagwiseError as error:
        return (
            _question(room, seat, str(error))
            if seat
            else _page(400, joining=True, problem=str(error))
        )


def _take(room: Room, seat: Seat, form: _Form) -> None:
    """The button for a near miss sends the name's label as `kind`, and no `answer`."""
    ruling: Any = form.get("answer", "extent" if "kind" in form else "")
    asked = form.get("asked", "")
    if ruling not in (*get_args(Judgement), "undo") or not (asked.isascii() and asked.isdecimal()):
        raise TagwiseError("That answer did not come through. Press a button again.")
    if ruling == "undo":
        room.take_back(seat, int(asked))
    else:
        room.answer(seat, int(asked), ruling, form.get("words", "").strip(), form.get("kind", ""))


def _question(room: Room, seat: Seat, problem: str = "") -> Response:
    status = 400 if problem else 200
    if (shown := room.shown(seat)) is None:
        return _page(status, seat=seat, problem=problem)
    question, asked, text = shown
    start, end = question[1:3] if question.label else likely_extent(text, question)
    label = next((known for known in room.labels if known.name == question.label), None)
    return _page(
        status,
        seat=seat,
        problem=problem,
        question=wording(question),
        asked=asked,
        is_word=not question.label,
        rule=f"The rule: {label.rule}" if label and label.rule else "" if label else ABOUT_TITLES,
        sentence=in_sentence(text, (question.start, question.end), label.colour if label else GREY),
        words=" ".join(text[start:end].split()),
        kinds={known.name: kind_of(known.name) for known in room.labels},
    )


def _page(status: int = 200, **facts: Any) -> Response:
    usual = dict.fromkeys(["problem", "joining", "seat", "question", "known"]) | {
        "longest": LONGEST_NAME
    }
    return HTMLResponse(_template().render(usual | facts), status, _HEADERS)


@cache
def _template() -> Template:
    loader = PackageLoader("tagwise.hosting", ".")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined).get_template(
        "room.html"
    )


class _Listener:
    """Serves only the rooms, to the network. TAGWISE_ROOM_ADDRESS narrows that to one address."""

    def __init__(self) -> None:
        import uvicorn

        self.address = os.environ.get("TAGWISE_ROOM_ADDRESS", "")
        try:
            listening = socket.create_server((self.address, 0))
        except OSError as error:
            raise TagwiseError(
                f"This computer lets no room be opened: {error.strerror}."
            ) from error
        self.port = listening.getsockname()[1]
        site = Starlette(
            routes=[Route(path, respond, methods=["GET", "POST"]) for path in ROOM_PATHS]
        )
        self.server = uvicorn.Server(uvicorn.Config(site, log_config=None, access_log=False))
        threading.Thread(target=self.server.run, args=([listening],), daemon=True).start()


_listener: _Listener | None = None
_guard = threading.Lock()


def open_room(study: Study) -> Room:
    """Opens the study's room, where its visitors can reach it."""
    global _listener
    with _guard:
        if _listener is None and host.current() is None:
            _listener = _Listener()
        return rooms.open_room(study)


def close_room(room: Room) -> None:
    rooms.close_room(room)
    timer = threading.Timer(_LINGER, stop_listening)
    timer.daemon = True
    timer.start()


def stop_listening() -> None:
    """Ends the listener, unless a room is open."""
    global _listener
    with _guard:
        if _listener and not rooms.open_rooms():
            _listener.server.should_exit, _listener = True, None


def address_of(room: Room, page: SplitResult, bound_to: str | None) -> str:
    """Returns the link for visitors. The host sees the app, which is `bound_to` an address, at
    `page`."""
    if _listener:
        return (
            f"http://{_listener.address or own_addresses()[0]}:{_listener.port}/room/{room.token}"
        )
    if is_loopback(page.hostname) and not is_loopback(bound_to):
        page = page._replace(netloc=f"{own_addresses()[0]}:{page.port}")
    return f"{page.scheme}://{page.netloc}/room/{room.token}"
