"""The spot check's questions as a spreadsheet, and the answers read back from it."""

import io
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import get_args

import pandas as pd

from scoring.spot_check.pool import PooledName
from scoring.spot_check.sample import Answer, Judgement
from tagwise.corpus.formats.kit.excel import write_row
from tagwise.corpus.formats.rows import read_table
from tagwise.corpus.formats.source import Source
from tagwise.corpus.names import fold
from tagwise.corpus.spreadsheet import unshield
from tagwise.decide.judges import hand_out
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.stated_answers import stated_answer
from tagwise.errors import TagwiseError
from tagwise.judgements.answers import answers_by_judge, take_back_sheet
from tagwise.query.choices import label_map
from tagwise.query.context import in_context
from tagwise.store.judgements import OWNER
from tagwise.wording import counted, listed, shortened

COLUMNS = "document start end label text context answer correct_name correct_label".split()
HOW_TO_ANSWER = (
    "Under answer, write right if exactly the words in brackets are a name with that label, else "
    "wrong, or unsure. Write extent if the name starts or ends elsewhere, or label if it is of "
    "another kind. A row without a label is right if its word is part of a name. For those three, "
    "give the name as it should be under correct_name and correct_label."
)
_HINT = (
    "Is it exactly a name with that label? Without a label: is the word part of a name? For "
    "extent, label and such a word, also fill in the next two columns."
)
"""Excel shows at most 255 characters."""
_NEEDED = ("document", "start", "end", "label", "answer")
_SPELLINGS: dict[Judgement, str] = {
    "right": "right yes y correct true",
    "wrong": "wrong no n incorrect false",
    "unsure": "unsure u ? notsure",
    "extent": "extent",
    "label": "label",
}
_JUDGEMENTS = {word: judged for judged, words in _SPELLINGS.items() for word in words.split()}
_AROUND = 120


def questions(check: SpotCheck, count: int, judge: str = OWNER) -> pd.DataFrame:
    """Returns a judge's next questions, one a row, with an empty answer."""
    if check.design is None:
        raise TagwiseError(
            "There are no names to ask about: the taggers have finished no document in common, "
            "or found no names with these labels."
        )
    names = hand_out(check, judge, count, on_sheet=True)
    texts = {d.id: d.text for d in check.study.documents({name.document for name in names})}
    rows = [(*name, *_shown(texts[name.document], name), "", "", "") for name in names]
    return pd.DataFrame(rows, columns=COLUMNS)


def workbook(table: pd.DataFrame, rules: Mapping[str, str]) -> bytes:
    """Returns the questions as an Excel file, with the answers to pick from and each one's rule."""
    from xlsxwriter import Workbook

    if rules:
        table = table.assign(rule=[rules.get(label, "") for label in table["label"]])
    with Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        sheet, answer = book.add_worksheet("Questions"), COLUMNS.index("answer")
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        for column, width in enumerate([16, 7, 7, 9, 24, 70, 10, 24, 14, 30]):
            sheet.set_column(column, column, width, wrapped)
        write_row(sheet, 0, list(table.columns), book.add_format({"bold": True}))
        for number, row in enumerate(table.itertuples(index=False), 1):
            write_row(sheet, number, row)
        offered = {"source": list(get_args(Judgement)), "input_message": _HINT}
        sheet.data_validation(1, answer, len(table), answer, {"validate": "list", **offered})
        sheet.freeze_panes(1, 0)
    return out.getvalue()


def take_answers(check: SpotCheck, source: Source, judge: str | None = None) -> list[str]:
    """Saves the answers in a filled-in sheet, and returns sentences on what that did.

    Without a `judge` they are of the one who was given these questions. If any row cannot be read,
    it raises and nothing is saved.
    """
    try:
        given, empty = _read(check, source)
    except TagwiseError as error:
        raise TagwiseError(f"{source.path.name}: {error} No answer was saved.") from error
    judge = _holder(check, given) if judge is None else judge
    earlier = {q: by[judge] for q, by in answers_by_judge(check.study).items() if judge in by}
    new = {name: now for name, now in given.items() if _adds(now, earlier.get(name))}
    with check.study.transaction():
        check.save(new, judge)
        for holder in {judge, _holder(check, given)}:
            take_back_sheet(check.study, holder)
    after = SpotCheck(check.study, check.choices)
    notes = [f"Saved {counted(len(new), 'answer')}{judge and f' by {judge}'}."]
    if known := len(given) - len(new):
        notes.append(f"The study already had {counted(known, 'answer')} of this sheet.")
    if changed := len(new.keys() & earlier.keys()):
        notes.append(f"The sheet overruled {counted(changed, 'earlier answer')}.")
    if empty:
        notes.append(f"Passed over {counted(empty, 'row')} with no answer.")
    if aside := len(after.answers) - (after.sample().drawn if after.design else 0):
        notes.append(
            f"Not counting yet: {counted(aside, 'answer')}. An answer counts when its taggers and "
            "labels are chosen, and the questions drawn before it are answered."
        )
    return notes


def _holder(check: SpotCheck, questions: Iterable[PooledName]) -> str:
    """The one judge who was given all of these questions, or else `OWNER`."""
    holders = set.intersection(*(set(check.handed_out.get(name, ())) for name in questions))
    return holders.pop() if len(holders) == 1 else OWNER


def _adds(now: Answer, earlier: Answer | None) -> bool:
    """An earlier answer that says how a name is wrong is not replaced by one that says less."""
    if earlier is None or (now.fix and now != earlier):
        return True
    same = ("wrong", "extent", "label") if now.judgement == "wrong" else (now.judgement,)
    return earlier.judgement not in same


def _answer(
    check: SpotCheck, name: PooledName, ruling: Judgement, row: Mapping[str, str]
) -> Answer:
    words, typed = (row.get(column, "").strip() for column in ("correctname", "correctlabel"))
    label = typed and label_map(check.study, check.choices.label_map)[typed]
    return stated_answer(check.study.document(name.document).text, name, ruling, words, label)


def _shown(text: str, name: PooledName) -> tuple[str, str]:
    context = in_context(text, name.start, name.end, text[name.start : name.end], _AROUND)
    return context.name, context.bracketed


def _read(check: SpotCheck, source: Source) -> tuple[dict[PooledName, Answer], int]:
    """Returns the answers, and how many rows have none."""
    table = read_table(source, COLUMNS)
    if missing := [column for column in _NEEDED if table.column(column) is None]:
        raise TagwiseError(
            f"It has no column called {listed(missing, 'or')}. Keep the headings of the questions."
        )
    finder, rows = _QuestionFinder(check), dict[PooledName, int]()
    given: dict[PooledName, Answer] = {}
    empty = 0
    for number, record in zip(table.numbers, table.records(), strict=True):
        row = {heading: unshield(cell) for heading, cell in record.items()}
        if not (word := fold(unicodedata.normalize("NFKC", row["answer"]))):
            empty += 1
            continue
        if (judgement := _JUDGEMENTS.get(word.rstrip("."))) is None:
            raise TagwiseError(
                f"Row {number} has the answer “{shortened(row['answer'], 30)}”. "
                "Write right, wrong or unsure, or leave it empty."
            )
        if (name := finder.find(row)) is None:
            raise TagwiseError(
                f"Row {number} is not about a name in this study's texts. Change only the column "
                "answer, and check that the questions came from this study."
            )
        try:
            answer = _answer(check, name, judgement, row)
        except TagwiseError as error:
            raise TagwiseError(f"Row {number}: {error}") from error
        if given.setdefault(name, answer) != answer:
            raise TagwiseError(f"Rows {rows[name]} and {number} answer one question differently.")
        rows[name] = number
    if not given:
        raise TagwiseError("The column answer is empty. Fill it with right, wrong or unsure.")
    return given, empty


class _QuestionFinder:
    """Finds the name that a row is about, also where a spreadsheet program changed 007 into 7."""

    def __init__(self, check: SpotCheck) -> None:
        self._study, self._ids = check.study, set(check.study.ids())
        self._by_place: dict[tuple[int, int, str], list[PooledName]] = {}
        candidates = check.design.pool.candidates if check.design else ()
        for name in dict.fromkeys([*candidates, *check.handed_out]):
            self._by_place.setdefault((name.start, name.end, fold(name.label)), []).append(name)

    def find(self, row: Mapping[str, str]) -> PooledName | None:
        start, end = _position(row["start"]), _position(row["end"])
        if not 0 <= start < end:
            return None
        document = row["document"] if row["document"] in self._ids else row["document"].strip()
        pooled = self._by_place.get((start, end, fold(row["label"])), [])
        in_document = [name for name in pooled if name.document == document]
        if document in self._ids:
            # A name that is no longer asked about, since other taggers are chosen, is kept too.
            name = (
                in_document[0]
                if in_document
                else PooledName(document, start, end, row["label"].strip())
            )
            if self._fits(name, row, "text") or self._fits(name, row, "context"):
                return name
            if in_document and not {"text", "context"} & row.keys():
                return name
        alike = [name for name in pooled if self._fits(name, row, "context")]
        return alike[0] if len(alike) == 1 else None

    def _fits(self, name: PooledName, row: Mapping[str, str], column: str) -> bool:
        text = self._study.document(name.document).text
        if name.end > len(text) or column not in row:
            return False
        shown = dict(zip(("text", "context"), _shown(text, name), strict=True))
        return _plain(shown[column]) == _plain(row[column])


def _plain(text: str) -> str:
    """Returns what is left of a text in any encoding that a spreadsheet program saves in."""
    return "".join(c for c in text.casefold() if c.isascii() and c.isalnum())


def _position(cell: str) -> int:
    """Returns a whole number that may be shown as 1,234, 1.234 or 12,00, or else -1."""
    ungrouped = re.sub(r"(?<=\d)[\s,.'’](?=\d{3}(?!\d))", "", cell)
    try:
        number = float(ungrouped.replace(",", "."))
    except ValueError:
        return -1
    return int(number) if number.is_integer() else -1
