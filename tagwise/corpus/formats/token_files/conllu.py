"""CoNLL-U, with names as tags in the MISC column or in an eleventh one."""

import re
from itertools import islice

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.token_files.builder import Builder, Token, lines
from tagwise.corpus.formats.token_files.conll import take_comment
from tagwise.corpus.formats.token_files.tags import parse
from tagwise.errors import TagwiseError

_ROW = re.compile(r"\d{1,9}(?:[-.]\d{1,9})?(?:\t[^\t]*){9,}")
_NAME = re.compile(r"(?:^|\|)(?:name|ner|ne|entity|namedentity)=([^|]+)", re.IGNORECASE)


def detect(source: Source) -> bool:
    rows = (line for _, line in lines(source.text[:50_000]) if line.strip() and line[0] != "#")
    top = list(islice(rows, 5))
    shaped = bool(top) and all(_ROW.fullmatch(row) for row in top) and top[0].startswith("1")
    return source.suffix == ".conllu" or (shaped and "\t_" in "".join(top))


def read(source: Source) -> Reading:
    builder = Builder(source, [""])
    tagged, joined_until = False, 0
    joined: list[str] = []
    for number, line in lines(source.text):
        if not line.strip():
            builder.end_block()
        elif line.startswith("#"):
            take_comment(builder, line, [line])
        elif not _ROW.fullmatch(line):
            raise TagwiseError(
                f"Line {number} is not CoNLL-U: it needs a number and nine more columns, "
                "with tabs between them."
            )
        elif "-" in (cells := [cell.strip(" ") for cell in line.split("\t")])[0]:
            joined, joined_until = cells, int(cells[0].split("-")[1])
        elif "." not in cells[0]:
            # The words of a contraction (du = de le) are one token, with the tag that names most.
            tag = _tag(cells)
            tagged |= tag is not None
            if joined:
                if _tag(joined) in (None, "O") and tag:
                    joined = [*joined[:9], joined[9].replace("=O", "="), tag]
                if int(cells[0]) < joined_until:
                    continue
                cells, tag, joined = joined, _tag(joined), []
            after = "" if "SpaceAfter=No" in cells[9] else " "
            builder.add(Token(number, cells[1] or "_", (tag or "O",), after))
    reading = builder.finish()
    if not tagged:
        reading.layers.clear()
        reading.notes.append("It has no tags for names, so only the text was read.")
    return reading


def _tag(cells: list[str]) -> str | None:
    candidates = [*_NAME.findall(cells[9]), *cells[10:], cells[9]]
    return next((tag for tag in candidates if tag not in "_-" and parse(tag)), None)


CONLLU = Reader("conllu", "CoNLL-U", detect, read, priority=60)
