"""The TSV of the HIPE shared tasks: tokens under a header, with links and document metadata."""

import re
from collections import Counter

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.token_files.builder import Builder, Token, lines
from tagwise.corpus.formats.token_files.conll import Split, split_by
from tagwise.wording import listed

_HEADER = re.compile(r"(?i)(?!#)(?=.*\btoken\b).*\bNE[-_ ]COARSE[-_ ]LIT\b")
_COMMENT = re.compile(r"#\s+(?:[\w-]+:)?([\w-]+)\s*(?:=\s*(.*))?")
_UNREAD = ("NE-COARSE-METO", "NE-FINE-LIT", "NE-FINE-METO", "NE-FINE-COMP", "NE-NESTED")
_BLANK = ("", "_", "-")


def detect(source: Source) -> bool:
    return any(_HEADER.match(line) for _, line in lines(source.text[:3_000]))


def read(source: Source) -> Reading:
    """Reads NE-COARSE-LIT as the layer, with the link that NEL-LIT gives a name's first token."""
    builder = Builder(source, [""])
    header: list[str] = []
    split: Split = _by_tab
    others: Counter[str] = Counter()
    for number, line in lines(source.text):
        if "coarse" in line[:200].lower() and _HEADER.match(line[:200]):
            separator = max("\t,;|", key=line.count)
            split = _by_tab if separator == "\t" and '"' not in line else split_by(separator)
            header = [re.sub("[ _]", "-", cell.strip().upper()) for cell in split(line)]
            continue
        cells = split(line)
        row = dict(zip(header, map(str.strip, cells), strict=False))
        if not "".join(cells).strip():
            builder.end_block()
        elif cells[0].startswith("#") and (len(cells[0]) > 1 and not "".join(cells[1:]).strip()):
            _comment(builder, cells[0].strip())
        elif row.get("TOKEN"):
            builder.add(_token(number, row))
            others.update(
                name for name, tag in row.items() if name in _UNREAD and tag[:2] in ("B-", "S-")
            )
    reading = builder.finish()
    if others:
        left = listed(f"{name} ({count:,})" for name, count in others.items())
        reading.notes.append(f"Read the names in NE-COARSE-LIT, and left out those in {left}.")
    return reading


def _by_tab(line: str) -> list[str]:
    return line.split("\t")


def _comment(builder: Builder, line: str) -> None:
    if match := _COMMENT.fullmatch(line):
        key, value = match[1].lower(), (match[2] or "").strip()
        if key == "document_id":
            builder.new_document(value or None)
        elif value and not key.startswith("segment"):
            if key in ("language", "newspaper", "date"):  # In 2020 these came before the id.
                builder.new_document()
            builder.metadata[key] = value


def _token(number: int, row: dict[str, str]) -> Token:
    text, link = row["TOKEN"], row.get("NEL-LIT", "").split("|")[0]
    if len(text) > 3 and text[0] == text[-1] == '"' and '""' in text[1:-1]:
        text = text[1:-1].replace('""', '"')  # A CSV library quoted it.
    flags = row.get("MISC", "").lower()
    after = "\n" if "endofline" in flags else "" if "nospaceafter" in flags else " "
    link = "NIL" if link.upper() == "NIL" else link
    ends = "endofsentence" in flags or "pysbdsegment" in flags
    tag = row.get("NE-COARSE-LIT", "?")
    return Token(number, text, (tag,), after, None if link in _BLANK else link, ends)


HIPE = Reader("hipe", "HIPE TSV", detect, read, priority=70)
