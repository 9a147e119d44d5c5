"""The headings of a text: those that its file marks, or lines such as CHAPTER I."""

import re
from typing import NamedTuple

DEEPEST_LEVEL = 9
_BEFORE_MARKS = 0xFDD0
"""The non-characters after this one stand for the levels while a text is put together."""
_MARK = re.compile(f"[{chr(_BEFORE_MARKS + 1)}-{chr(_BEFORE_MARKS + DEEPEST_LEVEL)}]")
_LONGEST_TITLE = 200

_LEVELS = {
    word: level
    for level, words in enumerate(
        [
            "volume vol. tome tomo tomus band том",
            "book boek buch livre libro livro liber bok bog księga книга",
            "part deel teil theil partie parte pars del część часть",
            """chapter chap. hoofdstuk hoofdstuck kapitel capitel kapittel chapitre capitolo
            capítulo capitulo capitulum caput cap. rozdział kapitola luku глава κεφάλαιο κεφαλαιο
            letter brief lettre lettera carta epistle epistola epistula brev письмо
            document sermon lecture canto""",
        ],
        1,
    )
    for word in words.split()
}
_NUMERAL_LEVEL = 5
_KEYWORD = "|".join(re.escape(word) for word in sorted(_LEVELS, key=len, reverse=True))
_ROMAN = r"(?=[MDCLXVI])M{0,3}(?:C[MD]|D?C{0,4})(?:X[CL]|L?X{0,4})(?:I[XV]|V?I{0,4})(?<=[MDCLXVI])"
_IN_WORDS = r"""
    (?:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)[ -])?
    (?: one|two|three|four|five|six|seven|eight|nine|first|second|third|fourth|fifth|sixth
      | seventh|eighth|ninth)
    | (?:ten|eleven|(?:thir|four|fif|six|seven|eigh|nine)teen)(?:th)? | twelve | twelfth | last
    | (?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)
    | eerste|tweede|derde|vierde|vijfde|zesde|zevende|achtste|negende|elfde|twaalfde
    | \w{0,5}tiende | \w{0,16}tigste
    | (?:ers|zwei|drit|vier|fünf|sechs|sieben|sieb|ach|neun|elf|zwölf)te[rs]?
    | (?:\w{0,5}zehn|\w{0,16}igs)te[rs]?
    | premi(?:er|ère) | seconde | \w{2,9}ième
    | prim(?:o|a|ero|era|us|um) | se[cg][ou]nd(?:o|a|us|um)
    | terz[oa] | tercer[oa] | terti(?:a|us|um)
    | (?:[qc]uart|quint|se[sx]t|se[pt]tim|séptim|o[ct]tav|non|noven|d[eé]cim)(?:o|a|us|um)
"""
_HEADING_LINE = re.compile(
    rf"""(?<![^\r\n]) [^\S\r\n]{{0,80}}+
    (?P<title>
      (?: (?P<keyword>{_KEYWORD}) [^\S\r\n]++ (?:(?:no|nr)\.?[ ]?|the[ ])?
          (?P<number>\d{{1,4}}[a-z]?|(?-i:{_ROMAN}|[ivxl]{{1,8}}j?)|{_IN_WORDS}) \b
        | (?=\w++[ ](?:{_KEYWORD})\b) (?P<ordinal>{_IN_WORDS}) [ ] (?P<noun>{_KEYWORD}) \b
        | (?P<chinese>第[\d〇零一二三四五六七八九十百千]{{1,8}}[章回])
        | (?P<numeral>(?-i:{_ROMAN})) (?=\.?[^\S\r\n]*+(?![^\r\n]))
      )
      (?P<rest>[^\r\n]{{0,120}}+)
    ) (?![^\r\n])""",
    re.VERBOSE | re.IGNORECASE,
)
_ENDS_IN_AN_EMPTY_LINE = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*+(?:\r\n?+|\n)\Z")
_LONGEST_SUMMARY = 300
"""Characters after an entry in a table of contents."""


class Heading(NamedTuple):
    """Where a heading stands in a text. Level 1 is the highest."""

    start: int
    end: int
    level: int
    title: str


def mark(level: int) -> str:
    """Returns what to put before the first letter of a heading, for `take_marks` to find."""
    return chr(_BEFORE_MARKS + max(1, min(level, DEEPEST_LEVEL)))


def marked(paragraph: str, level: int | None) -> str:
    """Returns a paragraph with the mark of a heading, if it has a level and any words."""
    words = paragraph.lstrip()
    if level is None or not words:
        return paragraph
    return paragraph[: -len(words)] + mark(level) + words


def take_marks(marked_text: str) -> tuple[str, list[Heading]]:
    """Returns a text without its marks, and the headings. Each runs to the next empty line."""
    text = _MARK.sub("", marked_text)
    headings: list[Heading] = []
    for removed, match in enumerate(_MARK.finditer(marked_text)):
        start = match.start() - removed
        words = text[start : start + _LONGEST_TITLE].partition("\n\n")[0]
        if words.strip() and not (headings and start < headings[-1].end):
            level = ord(match[0]) - _BEFORE_MARKS
            headings.append(Heading(start, start + len(words), level, " ".join(words.split())))
    return text, headings


def heading_lines(text: str) -> list[Heading]:
    """Returns the lines that can only be headings, except those in a table of contents."""
    lines = [match for match in _HEADING_LINE.finditer(text) if _stands_apart(match)]
    return [
        Heading(line.start(), line.end(), _level(line), " ".join(line["title"].split()))
        for line in lines[_entries_of_contents(lines) :]
    ]


def _stands_apart(line: re.Match[str]) -> bool:
    """Tells a heading from a sentence that happens to begin a line with 'Chapter 3'."""
    before = line.string[max(0, line.start() - 100) : line.start()]
    after_empty_line = not before.strip() or bool(_ENDS_IN_AN_EMPTY_LINE.search(before))
    title, rest = line["title"], line["rest"].strip()
    if line["numeral"]:
        return after_empty_line
    if line["chinese"]:
        return not rest or line["rest"][0].isspace()
    if title[0].islower():
        return False
    keyword = line["keyword"] or line["noun"]
    if not rest:
        return True
    titled = rest[0] in ".:—–-([" or (rest[0].isupper() and line["rest"][0].isspace())
    return titled and (after_empty_line or keyword.isupper() or not before.rstrip()[-1].isalpha())


def _level(line: re.Match[str]) -> int:
    if line["numeral"]:
        return _NUMERAL_LEVEL
    keyword = line["keyword"] or line["noun"] or ""
    return _LEVELS.get(keyword.lower(), _LEVELS["chapter"])


def _entries_of_contents(lines: list[re.Match[str]]) -> int:
    """Counts the first lines that stand close together, and all come back later."""
    labels = [line.string[line.start("title") : line.start("rest")].lower() for line in lines]
    last_place = {label: place for place, label in enumerate(labels)}
    for place, label in enumerate(labels):
        far = place > 0 and lines[place].start() - lines[place - 1].end() > _LONGEST_SUMMARY
        if far or last_place[label] == place or (place > 0 and label == labels[0]):
            return place if place > 1 else 0
    return 0
