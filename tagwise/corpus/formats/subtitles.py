"""Subtitles and timed transcripts (SRT and WebVTT) as running speech, a paragraph for each turn."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import regex

from tagwise.corpus.formats.base import EmptyFileError, Reader, Reading
from tagwise.corpus.formats.source import Source, head
from tagwise.corpus.formats.texts import SUBTITLES
from tagwise.corpus.model import Document
from tagwise.errors import TagwiseError

if TYPE_CHECKING:
    from webvtt import Caption, WebVTT

_SRT_START = re.compile(r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->")
_TIMES = re.compile(r"\s*\d+:\d\d[\d:,.]* *[-–—]+ ?>")
_NOT_SPEECH = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
_MARKUP = re.compile(
    r"<rt\b[^<>]*+>[^<]*+|</?(?:[cibuvs]|lang|ruby|rt|font|em|strong|span)(?:[.\s][^<>]*+)?>"
    r"|<\d[\d:.]*+>|\{\\[^{}]*+\}",
    re.IGNORECASE,
)
_TIME_IN_A_CUE = re.compile(r"<\d+:[\d:.]++>")
_LINE_BREAK = re.compile(r"<br ?/?>|\\N")
_NAMED_TURN = regex.compile(r"(\[[^\[\]]{1,40}\]|[\p{Lu}\p{Lo}][^\s:]*+(?: [^\s:]++){0,3}): ++")
_UNNAMED_TURN = re.compile(r"(?:>>+|[-–—](?!-)) *")
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*$")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー、。，？！]{2}")
_ELLIPSES = ("...", "…")
_LONG_PAUSE = 3
"""Seconds of silence after which a new sentence starts a new paragraph."""


class _Line(NamedTuple):
    words: str
    voice: str | None
    pause: float
    """The seconds of silence before it."""


def detect(source: Source) -> bool:
    start = head(source, 200)
    return source.suffix in SUBTITLES or start.startswith("WEBVTT") or bool(_SRT_START.match(start))


def read(source: Source) -> Reading:
    subtitles = _parse(source)
    lines = list(_lines(subtitles.captions, rolling=bool(_TIME_IN_A_CUE.search(source.text))))
    text, speakers = _speech(lines)
    if not text:
        raise EmptyFileError("It is a file of subtitles with no speech in it.")
    header = (line.partition(":") for line in subtitles.metadata)
    language = next((v.strip() for key, _, v in header if key.lower() == "language"), None)
    metadata = {"speakers": "; ".join(speakers)} if speakers else {}
    document = Document(source.path.stem or "text", text, metadata, language=language or None)
    return Reading([document], stated_ids=False)


def _parse(source: Source) -> "WebVTT":
    """The library passes over cues that it cannot read, so each line is accounted for here."""
    from webvtt import WebVTT
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    lines = re.split(r"\r\n?|\n", source.text)
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    content = [lines[first].strip(), *lines[first + 1 :]]
    is_srt = content[0].isdigit()
    if not is_srt and not content[0].startswith("WEBVTT"):
        content = ["WEBVTT", "", *content]
    try:
        subtitles = WebVTT.from_buffer(content, "srt" if is_srt else "vtt")
    except (MalformedFileError, MalformedCaptionError, ValueError) as error:
        raise _unreadable(first + 2) from error
    spoken = {line.strip() for caption in subtitles.captions for line in caption.lines}
    for number, line in _lines_of_speech(lines):
        if line not in spoken or _TIMES.match(line):
            raise _unreadable(number)
    return subtitles


def _lines_of_speech(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yields, with their numbers, all lines but times, the names of cues, and remarks."""
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    following = [*(line for _, line in filled[1:]), ""]
    in_remark, previous = False, -1
    for (number, line), next_line in zip(filled, following, strict=True):
        if number > previous + 1 or "-->" in line:
            in_remark = bool(_NOT_SPEECH.match(line))
        if not (in_remark or "-->" in line or "-->" in next_line):
            yield number, line
        previous = number


def _unreadable(line: int) -> TagwiseError:
    return TagwiseError(
        f"Line {line} does not fit in subtitles. Each cue needs its number (in SRT), a line such "
        "as 00:00:01.000 --> 00:00:04.000, and then its words. Mend that, or export it again."
    )


def _lines(captions: list["Caption"], *, rolling: bool) -> Iterator[_Line]:
    """Automatic captions are `rolling`: each cue shows the last line again."""
    last_words, last_end = "", 0.0
    for caption in captions:
        pause, last_end = caption.start_in_seconds - last_end, caption.end_in_seconds
        voice = None
        for line in _LINE_BREAK.sub("\n", "\n".join(caption.lines)).split("\n"):
            for place, piece in enumerate(_VOICE.split(line)):
                if place % 2:
                    voice = _plain(piece) or None
                elif (words := _plain(piece)) and not (rolling and words == last_words):
                    yield _Line(words, voice, pause)
                    last_words, pause = words, 0


def _plain(marked_up: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", marked_up)).split())


def _speech(lines: list[_Line]) -> tuple[str, list[str]]:
    """Returns the text, with each speaker named once a turn, and the speakers.

    What stands before a colon at the start of several lines is a speaker, as Zoom writes them.
    """
    labels = Counter(match[1] for line in lines if (match := _NAMED_TURN.match(line.words)))
    pieces: list[str] = []
    speakers: dict[str, None] = {}
    speaker = None
    for words, voice, pause in lines:
        if dash := _UNNAMED_TURN.match(words):
            words = words[dash.end() :]
        ended = not pieces or bool(_SENTENCE_END.search(pieces[-1][-10:]))
        label = _NAMED_TURN.match(words)
        if label and not voice and (labels[label[1]] > 1 or (ended and speakers)):
            voice, words = label[1].strip("[]"), words[label.end() :]
        if not words:
            continue
        if voice and voice != speaker:
            speaker, speakers[voice] = voice, None
            pieces += "\n\n", f"{voice}: {words}"
        elif not pieces or dash or (ended and pause >= _LONG_PAUSE):
            speaker = voice if dash else speaker
            pieces += "\n\n", words
        else:
            pieces[-1:] = _run_on(pieces[-1], words)
    return "".join(pieces).strip(), list(speakers)


def _run_on(before: str, after: str) -> tuple[str, str, str]:
    """Returns two lines of one turn, with what belongs between them."""
    for ellipsis in _ELLIPSES:
        if before.endswith(ellipsis) and after.startswith(ellipsis):
            return before.removesuffix(ellipsis).rstrip(), " ", after[len(ellipsis) :].lstrip()
    hyphenated = before.endswith("-") and before[-2:-1].islower() and after[:2].istitle()
    hyphenated = hyphenated and before.rpartition(" ")[2][0].isupper()
    return before, "" if hyphenated or _UNSPACED.match(before[-1:] + after[0]) else " ", after


READER = Reader("subtitles", "Subtitles", detect, read, priority=88)
