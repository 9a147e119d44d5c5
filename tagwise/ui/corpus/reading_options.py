"""The choices on how an upload is read. Each is offered only where it matters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from tagwise.corpus.formats.base import OTHER_PART, Columns, Sheets, TextPart
from tagwise.corpus.formats.source import codec_name
from tagwise.corpus.label_set import LONGEST_NAME
from tagwise.importing import ImportPlan
from tagwise.importing.alternatives import Alternatives, EncodingSample, part_size
from tagwise.ui.corpus.encodings import encoding_titles
from tagwise.ui.text import plain

_ROWS = {
    "documents": "A text",
    "metadata": "Details of a text (metadata)",
    "names": "A name found in a text",
    "list": "A name to look for",
}
_PART_TITLES = {
    OTHER_PART: "text outside the parts",
    "front": "front matter",
    "back": "back matter",
}
_ABOUT_A_TABLE = ("header", "rows", "text_column", "id_column")
"""Choices that no longer hold once the table is another."""
_MOST_TICKED = 8
"""More parts than this are chosen from a list."""
_MOST_WORKBOOKS = 6


@dataclass(slots=True)
class ReadingOptions:
    """What the user chose for one upload. The widgets stay when a choice fails, to undo it."""

    key: str
    chosen: dict[str, Any] = field(default_factory=dict)
    _columns: Columns | None = None
    _sample: EncodingSample | None = None
    _parts: list[TextPart] = field(default_factory=list)
    """As they were read before the user chose any."""

    @property
    def problem(self) -> str | None:
        """Why the upload cannot be added with these choices."""
        return "Choose at least one part." if self.chosen.get("part") == [] else None

    def draw(self, plan: ImportPlan) -> None:
        self._sample = plan.alternatives.sample or self._sample
        if self._sample:
            self._encoding(self._sample)
        workbooks = [pair for pair in plan.alternatives.workbooks.items() if pair[1].names[1:]]
        for file, sheets in workbooks[:_MOST_WORKBOOKS]:
            self._sheet(file, sheets)
        self._columns = plan.columns or self._columns
        if self._columns:
            self._table(self._columns)
        if "name-list" in plan.readers or "not_a_list" in self.chosen:
            self._switch(
                "not_a_list", "It is a text, not a list of names to look for", offered=True
            )
        if plan.list_label:
            key = f"{self.key} list label"
            value, keep = self.chosen.get("list_label"), self._keeper("list_label", key, {})
            question = "What kind of name are these (their label)?"
            st.text_input(
                question, value or plan.list_label, LONGEST_NAME, key, on_change=keep, width=320
            )
        self._volume(plan.alternatives)
        self._switch("notes", "Include the editorial notes", offered="tei" in plan.readers)
        printed = bool(plan.readers & {"pdf", "hocr"})
        self._switch("keep_margins", "Keep running heads and page numbers", offered=printed)
        self._switch(
            "replace_metadata",
            "Where the metadata differs, replace the study's with the file's",
            offered=plan.has_conflicts,
        )

    def _encoding(self, sample: EncodingSample) -> None:
        titles, key = encoding_titles(sample), f"{self.key} encoding"
        value = self.chosen.get("encoding", codec_name(sample.encoding))
        st.markdown(plain(f"A line of {sample.file} reads: “{sample.read_as(value)}”"))
        st.selectbox(
            "If its letters look wrong, choose how to read them (the encoding)",
            titles,
            list(titles).index(value),
            titles.__getitem__,
            key=key,
            on_change=lambda: self._choose_another_table(encoding=st.session_state[key]),
        )

    def _sheet(self, file: str, sheets: Sheets) -> None:
        key = f"{self.key} sheet {file}"

        def keep() -> None:
            others = self.chosen.get("sheet", {})
            self._choose_another_table(sheet={**others, file: st.session_state[key]})

        index = sheets.names.index(sheets.read) if sheets.read else None
        label = plain(f"The sheet to read in {file}")
        st.selectbox(label, sheets.names, index, key=key, on_change=keep, width=320)

    def _choose_another_table(self, **choice: object) -> None:
        self.chosen = {k: v for k, v in self.chosen.items() if k not in _ABOUT_A_TABLE} | choice
        self._columns = None

    def _volume(self, alternatives: Alternatives) -> None:
        if "part" not in self.chosen:
            self._parts = alternatives.parts
        if len(self._parts) > 1:
            self._choose_parts()
        is_offered = bool(alternatives.volumes)
        cut = f": {alternatives.split_offer()}" if is_offered else ""
        self._switch("split", f"Cut at the headings{cut}", offered=is_offered)

    def _choose_parts(self) -> None:
        usual = [p.name for p in self._parts if not p.inside and 2 * p.words_read > p.words]
        picked = self.chosen.get("part", usual)
        key = f"{self.key} parts {usual}"  # Asking for the notes changes what is usual.

        def keep(names: list[str]) -> None:
            self.chosen["part"] = names
            if set(names) == set(usual):
                del self.chosen["part"]

        question = "Which parts should be read? Names go back into the whole file either way."
        if len(self._parts) > _MOST_TICKED or any(part.inside for part in self._parts):
            titles = {part.name: _part_title(part, str) for part in self._parts}
            st.multiselect(
                question,
                list(titles),
                picked,
                titles.__getitem__,
                key=key,
                on_change=lambda: keep(st.session_state[key]),
                help="A part brings the parts inside it, but no translation or commentary.",
            )
            return
        st.write(question)
        with st.container(horizontal=True):
            for part in self._parts:
                toggled = [p.name for p in self._parts if (p.name in picked) != (p is part)]
                st.checkbox(
                    _part_title(part, plain),
                    part.name in picked,
                    key=f"{key} {part.name}",
                    on_change=keep,
                    args=(toggled,),
                )

    def _table(self, columns: Columns) -> None:
        rows = self.chosen.get("rows", columns.rows)
        fixed = {"header": list(columns.names), "rows": rows}
        left, middle, right = st.columns(3)
        with left:
            kinds = _ROWS if columns.rows else {"": "A fact (slot filling)", **_ROWS}
            self._select("rows", "Each row holds", kinds, rows, fixed)
        names = {name: name for name in columns.names}
        with middle:
            if rows == "documents":
                self._select("text_column", "The column with the texts", names, columns.text, fixed)
            elif rows == "list":
                self._select("text_column", "The column with the names", names, columns.text, fixed)
        with right if rows == "documents" else middle:
            if rows in ("documents", "metadata"):
                ids = {"": "None: number the rows", **names}
                self._select("id_column", "The column with the ids", ids, columns.id or "", fixed)

    def _select(
        self,
        option: str,
        label: str,
        titles: Mapping[str, str],
        guess: str | None,
        fixed: Mapping[str, Any],
    ) -> None:
        value = self.chosen.get(option, guess)
        key = f"{self.key} {option} {value}"  # A new guess needs a new widget.
        index = next((n for n, name in enumerate(titles) if name == value), None)
        keep = self._keeper(option, key, fixed)
        st.selectbox(label, titles, index, titles.__getitem__, key=key, on_change=keep)

    def _switch(self, option: str, label: str, *, offered: bool) -> None:
        if offered or option in self.chosen:
            key = f"{self.key} {option}"
            value = self.chosen.get(option, False)
            st.checkbox(label, value, key=key, on_change=self._keeper(option, key, {}))

    def _keeper(self, option: str, key: str, fixed: Mapping[str, Any]) -> Callable[[], None]:
        def keep() -> None:
            if option == "rows":  # The column of texts is seldom that of the names.
                self.chosen.pop("text_column", None)
            self.chosen.update({**fixed, option: st.session_state[key]})

        return keep


def _part_title(part: TextPart, escape: Callable[[str], str]) -> str:
    """Only the file's own words are escaped, since screen readers say the backslashes."""
    names = (_PART_TITLES.get(name, escape(name)) for name in (part.name, part.inside) if name)
    languages = {escape(code): words for code, words in part.languages.items()}
    return f"{', in '.join(names)} ({part_size(replace(part, languages=languages))})"
