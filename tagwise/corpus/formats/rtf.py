"""Rich Text Format, read as Word files are."""

import re

from tagwise.corpus.formats.base import Reader, Reading
from tagwise.corpus.formats.kit.headings import DEEPEST_LEVEL, mark, take_marks
from tagwise.corpus.formats.kit.packages import is_kind, kind_inside
from tagwise.corpus.formats.kit.volumes import Volume, read_volume
from tagwise.corpus.formats.source import Source
from tagwise.corpus.formats.texts import LEFT_OUT_NOTES, tidy_paragraphs
from tagwise.errors import TagwiseError

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]"
    r"|(?P<byte>[\x80-\xff])|(?P<picture>(?<![0-9a-fA-F])[0-9a-fA-F]{64}[0-9a-fA-F\r\n]*+)",
    re.DOTALL,
)
_PARAGRAPH = r"\par\par "
_SKIP_GROUP = r"\*"
_REWRITTEN = {
    "par": _PARAGRAPH,
    "cell": _PARAGRAPH,
    "nestcell": _PARAGRAPH,
    "fldinst": _SKIP_GROUP,
    "listtext": _SKIP_GROUP,
    "pict": _SKIP_GROUP,
}
"""striprtf would give a paragraph one line end, part cells by bars, and add a link's address."""
_HYPHENS = {r"\-": "", r"\_": "-"}
_CHARACTER_SETS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_DEFAULT_CHARACTER_SET = "1"
_HEADING_STYLE = re.compile(r"\{\\s(\d{1,5})\b[^{};]{0,2000}?\b[Hh]eading ([1-9]);")
_STRAY_MARKS = re.compile(rf"[{mark(1)}-{mark(DEEPEST_LEVEL)}]{{1,4}}+(?=\n|\Z)")
"""Those of empty paragraphs in a heading's style."""
_REMEDY = "Open it in a word processor, and save it as .docx."


def read(source: Source) -> Reading:
    from striprtf.striprtf import rtf_to_text

    if kind_inside(source) != "rtf":
        raise TagwiseError(f"It is not a sound RTF file: it does not begin as one. {_REMEDY}")
    rtf, words = _prepared(source.data.decode("latin-1"))
    encoding = next((name for word, name in _CHARACTER_SETS.items() if word in words), "cp1252")
    try:
        units = rtf_to_text(rtf, encoding, errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise TagwiseError(f"It is RTF with letters that cannot be read. {_REMEDY}") from error
    # RTF writes a character such as 𠮷 as two UTF-16 units.
    joined = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    paragraphs = _STRAY_MARKS.sub("", re.sub("\r\n?", "\n", joined).replace("\0", ""))
    text, headings = take_marks(tidy_paragraphs(paragraphs))
    notes = [LEFT_OUT_NOTES] if words & {"footnote", "annotation"} else []
    if "shptxt" in words:
        notes.append("Left out the text boxes. To have them read, save it as .docx.")
    return read_volume(source, Volume(text, headings), *notes)


def _prepared(rtf: str) -> tuple[str, set[str]]:
    """Returns the RTF as striprtf should see it, and the control words that it has.

    Pictures and tracked deletions are gone, headings are marked, and the fonts are listed anew.
    """
    styles = {style: int(level) for style, level in _HEADING_STYLE.findall(rtf)}
    pieces: list[str] = []
    words: set[str] = set()
    font, character_sets = "", {}
    position, depth = rtf.index("{"), 0
    while token := _TOKEN.search(rtf, position):
        pieces += rtf[position : token.start()], _rewritten(token, styles, depth)
        position = token.end()
        words.add(token["word"] or "")
        if token["word"] == "f":
            font = token["number"]
        elif token["word"] == "fcharset" and font and token["number"]:
            character_sets[font] = token["number"]
        elif token["word"] == "bin":
            position += max(0, int(token["number"] or 0))
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return "{" + _font_table(character_sets) + "".join(pieces) + "}", words
    raise TagwiseError("It is not a sound RTF file: it is cut off. Save or download it again.")


def _font_table(character_sets: dict[str, str]) -> str:
    """Lists the fonts that have a character set of their own.

    striprtf reads the first table. Where a font has none, it takes the next font's, and slowly.
    """
    fonts = (
        rf"{{\f{font}\fcharset{number} font;}}"
        for font, number in character_sets.items()
        if (font + number).isdigit() and number != _DEFAULT_CHARACTER_SET
    )
    return rf"{{\fonttbl{''.join(fonts)}}}"


def _rewritten(token: re.Match[str], heading_styles: dict[str, int], depth: int) -> str:
    word, number = token["word"], token["number"]
    if token["byte"]:
        return f"\\'{ord(token['byte']):02x}"
    if token["picture"] or word == "bin":
        return ""
    if word == "deleted" and number != "0" and depth > 1:
        return _SKIP_GROUP
    if word == "s" and number in heading_styles:
        return mark(heading_styles[number])
    if word == "outlinelevel" and number and 0 <= int(number) < DEEPEST_LEVEL:
        return mark(int(number) + 1)
    if word:
        return _REWRITTEN.get(word) or f"\\{word}{number or ''} "
    return _HYPHENS.get(token[0], token[0])


READER = Reader("rtf", "RTF", lambda source: is_kind(source, "rtf", (".rtf",)), read, priority=100)
