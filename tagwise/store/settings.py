"""Every setting of a study, declared once."""

import re
from collections.abc import Callable, Iterator, Mapping
from copy import copy, deepcopy
from functools import cache
from typing import Any, Generic, Literal, Self, TypeVar, get_args, get_type_hints, overload

from tagwise.errors import TagwiseError
from tagwise.store.database import Database
from tagwise.store.records import Records

T = TypeVar("T")
Referent = Literal["layer", "document", "spelling"]


class Setting(Generic[T]):
    """A declaration. Its annotation in `Saved` gives its type.

    `name` is what it is stored as, by default the attribute's with spaces. A `{}` in it is filled
    by `of`. Unless it `travels` in an archive, it only says where a user was on a page. Layers and
    documents that it `refers_to` are stored by id, so it follows a new name and forgets what is
    removed. `expects` completes 'must be' where a recipe or an archive states another value.
    """

    def __init__(
        self,
        default: T,
        name: str = "",
        *,
        travels: bool = False,
        refers_to: Referent | None = None,
        expects: str = "",
    ) -> None:
        self.default, self.name, self.travels = default, name, travels
        self.refers_to, self.expects = refers_to, expects

    def __set_name__(self, owner: type, attribute: str) -> None:
        self._attribute, self.name = attribute, self.name or attribute.replace("_", " ")

    @overload
    def __get__(self, settings: None, owner: type) -> Self: ...
    @overload
    def __get__(self, settings: "Saved", owner: type) -> T: ...
    def __get__(self, settings: "Saved | None", owner: type) -> Self | T:
        return self if settings is None else settings[self]

    def __set__(self, settings: "Saved", value: T) -> None:
        settings[self] = value

    def of(self, *parts: str) -> Self:
        """Returns the setting for one task, tagger or the like."""
        filled = copy(self)
        filled.name = self.name.format(*parts)
        return filled

    def check(self, value: object) -> None:
        """Raises unless a value from a file has the declared type."""
        from pydantic import TypeAdapter, ValidationError

        (declared,) = get_args(get_type_hints(Saved)[self._attribute])
        try:
            TypeAdapter(declared).validate_python(value, strict=True)
        except ValidationError:
            raise self.refusal() from None

    def refusal(self) -> TagwiseError:
        return TagwiseError(f"The setting {self.name} must be {self.expects or 'something else'}.")


def _content(default: T, name: str = "", **more: Any) -> Setting[T]:
    return Setting(default, name, travels=True, **more)


_NAMES = "a list of names"


class Saved:
    """A study's settings: `settings.mode`, or `settings[Saved.task_gold.of("slots")]`."""

    __slots__ = ("_db", "_records")

    # The study
    title: Setting[str] = _content("", expects="a text")
    credit: Setting[str] = _content("")
    language: Setting[str | None] = _content(None)
    date_field: Setting[str | None] = _content(None)
    selection: Setting[dict[str, Any]] = _content({}, expects="years, and values of metadata")
    seed: Setting[int] = _content(0, "decision seed")

    # What is scored, and how
    gold: Setting[str | None] = _content(None, refers_to="layer", expects="the name of a layer")
    shown: Setting[dict[str, bool]] = _content(
        {}, refers_to="layer", expects="a yes or no for each layer"
    )
    labels: Setting[list[str]] = _content([], expects=_NAMES)
    label_list: Setting[list[dict[str, str | bool]]] = _content(
        [], expects="a list of labels, each with a name, colour, key and rule"
    )
    label_map: Setting[dict[str, str]] = _content(
        {}, "label_map", expects="pairs such as `GPE: LOC`"
    )
    lenses: Setting[list[str]] = _content([], expects=_NAMES)
    lens_options: Setting[dict[str, dict[str, Any]]] = _content(
        {}, "lens_options", expects="options for each lens"
    )
    mode: Setting[str] = _content("exact", expects="exact, contained, partial, bag or iob")
    counting: Setting[str] = _content("standard", expects="standard or paper")
    average: Setting[str] = _content("labels", expects="labels, ratios or documents")
    beta: Setting[float] = _content(1.0, expects="a number from 0 up")

    # Deciding
    goal: Setting[str | None] = _content(None)
    goal_labels: Setting[list[str]] = _content([])
    evidence: Setting[str | None] = _content(None)
    spot_check_taggers: Setting[list[str]] = _content([], refers_to="layer")
    spot_check_batches: Setting[list[list[str]]] = _content([], refers_to="document")
    spot_check_apart: Setting[list[int]] = _content([])
    spot_check_word_taggers: Setting[list[str]] = _content([], refers_to="layer")
    spot_check_word_labels: Setting[list[str]] = _content([])
    spot_check_handed_out: Setting[bool] = _content(False)
    draw_passages_for: Setting[str | None] = _content(None)
    chosen_layer: Setting[str | None] = _content(None, refers_to="layer")
    count_by: Setting[str | None] = _content(None)
    tie_unit: Setting[str] = _content("sentence")

    # The web companion
    site_title: Setting[str] = _content("")
    site_introduction: Setting[str] = _content("")
    site_credit: Setting[str] = _content("")
    site_licence: Setting[str] = _content("")
    site_address: Setting[str] = _content("")
    site_fields: Setting[list[str] | None] = _content(None)
    site_snippets_only: Setting[bool] = _content(False)

    # What is filled in before a run. A layer says itself how it was made.
    run_tagger: Setting[bool] = Setting(False, "run {}")
    models: Setting[list[str]] = Setting([], "models {} {}")
    tag_all_as: Setting[str] = Setting("")
    new_texts: Setting[list[str]] = Setting([], refers_to="document")
    tagging_scope: Setting[str] = Setting("")
    scope_of: Setting[str] = Setting("", "scope of {}")
    tag_on_tokens: Setting[bool] = Setting(False)
    service_address: Setting[str] = Setting("")
    service_model: Setting[str] = Setting("")
    model_at: Setting[str] = Setting("", "service model {}")
    prompt_preset: Setting[str] = Setting("structured")
    prompt_labels: Setting[str] = _content("")
    prompt: Setting[str] = _content("", "prompt {}")
    gold_from_suggestions: Setting[bool] = Setting(True)

    # The other tasks
    task_gold: Setting[str | None] = _content(None, "{} gold", refers_to="layer")
    task_left_out: Setting[list[str]] = _content([], "{} left out", refers_to="layer")
    task_note: Setting[str] = _content("", "{} note")
    task_tab: Setting[str] = Setting("", "{} tab")
    task_system: Setting[str] = Setting("", "{} system", refers_to="layer")
    task_first: Setting[str] = Setting("", "{} first", refers_to="layer")
    task_second: Setting[str] = Setting("", "{} second", refers_to="layer")
    task_document: Setting[str] = Setting("", "{} document", refers_to="document")
    task_compared: Setting[str] = Setting("", "{} compared", refers_to="document")
    task_colours: Setting[str] = Setting("", "{} colours")
    linking_mode: Setting[str] = _content("exact")
    linking_labels: Setting[list[str]] = _content([])
    linking_lenses: Setting[list[str]] = _content([])
    linking_counts_nil: Setting[bool] = _content(True, "linking counts NIL")
    linker: Setting[str] = Setting("")
    linker_address: Setting[str] = Setting("", "address {} {}")
    linking_language: Setting[str] = Setting("")
    slots_queried: Setting[list[str]] = _content([])
    slots_single: Setting[list[str]] = _content([])
    slots_gold_entities: Setting[bool] = _content(False)
    slots_to_fill: Setting[str] = Setting("")
    extract_with: Setting[bool] = Setting(True, "extract with {}")
    content_corpus: Setting[str] = Setting("")
    content_tagger: Setting[str] = Setting("", refers_to="layer")

    # Where the user was on a page
    document: Setting[str | None] = Setting(None, refers_to="document")
    counted_layer: Setting[str] = Setting("", refers_to="layer")
    modes_total: Setting[str] = Setting("micro")
    heatmap: Setting[str] = Setting("", "heatmap {}")
    read_order: Setting[str] = Setting("")
    read_view: Setting[str] = Setting("agreement")
    read_layer: Setting[str] = Setting("", refers_to="layer")
    read_colours: Setting[str] = Setting("")
    errors_of: Setting[str] = Setting("", refers_to="layer")
    breakdown: Setting[str] = Setting("length")
    breakdown_measure: Setting[str] = Setting("f")
    runs_view: Setting[str] = Setting("changes")
    runs_before: Setting[str] = Setting("", refers_to="layer")
    runs_after: Setting[str] = Setting("", refers_to="layer")
    runs_judged: Setting[bool] = Setting(True)
    agreement_between: Setting[list[str]] = Setting([], refers_to="layer")
    index_order: Setting[str] = Setting("", "view index order")
    identify_with: Setting[str] = Setting("")
    lookup_address: Setting[str] = Setting("")
    counted_label: Setting[str] = Setting("", "view counted label")
    counted_names: Setting[list[str]] = Setting([], "view counted names", refers_to="spelling")
    export_what: Setting[str] = Setting("names")
    export_format: Setting[str] = Setting("")
    export_through_lenses: Setting[bool] = Setting(True)
    export_labels: Setting[list[str]] = Setting([])
    export_indexed: Setting[bool] = Setting(True, "view export indexed")
    export_metadata: Setting[bool] = Setting(False, "view export metadata")

    # The working layer at the time, and what the user chose in its place
    names_of: Setting[list[Any]] = Setting([], "view names of", refers_to="layer")
    network_of: Setting[list[Any]] = Setting([], "view {} network", refers_to="layer")
    export_layer: Setting[list[Any]] = Setting([], "view export layer", refers_to="layer")
    export_layers: Setting[list[Any]] = Setting([], "view export layers", refers_to="layer")

    def __init__(self, database: Database) -> None:
        self._db, self._records = database, Records(database, "setting")

    def __getitem__(self, setting: Setting[T]) -> T:
        return self.get(setting, deepcopy(setting.default))

    def get(self, setting: Setting[T], unset: T) -> T:
        """Returns the saved value, or else `unset` in place of the declared default."""
        value = self._read(setting)
        return unset if value is _ABSENT else value

    def __contains__(self, setting: Setting[Any]) -> bool:
        return self._read(setting) is not _ABSENT

    def __setitem__(self, setting: Setting[T], value: T) -> None:
        stored: Any = value
        with self._db.transaction():
            if setting.refers_to in ("layer", "document"):
                is_layer = setting.refers_to == "layer"
                keys = self._db.layer_keys() if is_layer else self._db.document_keys(_names(value))
                stored = _translated(value, {name: str(key) for name, key in keys.items()})
            if stored is _ABSENT:
                self.reset(setting)
            else:
                self._records[setting.name] = stored

    def reset(self, *settings: Setting[Any]) -> None:
        """Goes back to the defaults."""
        with self._db.transaction():
            for setting in settings:
                self._records.pop(setting.name, None)

    def update(self, **values: Any) -> None:
        """Saves several settings at once, by their attributes."""
        with self._db.transaction():
            for attribute, value in values.items():
                setattr(self, attribute, value)

    def stated(self) -> dict[Setting[Any], Any]:
        """Returns every setting that has been set, sorted by name."""
        settings = filter(None, map(declaration, sorted(self._records)))
        return {setting: self[setting] for setting in settings if setting in self}

    def _read(self, setting: Setting[Any]) -> Any:
        stored = self._records.get(setting.name, _ABSENT)
        if stored is _ABSENT or setting.refers_to not in ("layer", "document"):
            return stored
        if setting.refers_to == "layer":
            names = {str(key): name for name, key in self._db.layer_keys().items()}
        else:
            ids = self._db.document_ids(map(int, _names(stored)))
            names = {str(key): id_ for key, id_ in ids.items()}
        return _translated(stored, names)


def declaration(name: str) -> Setting[Any] | None:
    """Returns the setting that is stored under this name."""
    for pattern, setting in _patterns():
        if parts := pattern(name):
            return setting.of(*parts.groups())
    return None


@cache
def _patterns() -> list[tuple[Callable[[str], re.Match[str] | None], Setting[Any]]]:
    """Whole names come first, and then those with most before their first `{}`."""
    declared = [value for value in vars(Saved).values() if isinstance(value, Setting)]
    declared.sort(key=lambda setting: ("{}" in setting.name, -setting.name.find("{}")))
    return [(re.compile(s.name.replace("{}", "(.*)"), re.DOTALL).fullmatch, s) for s in declared]


_ABSENT: Any = object()


def _names(value: object) -> Iterator[str]:
    """The names in a name, or in lists of names."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from _names(item)
    elif isinstance(value, str) and value:
        yield value


def _translated(value: Any, table: Mapping[str, str]) -> Any:
    """Swaps a name, the names in lists, or a dictionary's keys. What the table lacks drops out."""
    if isinstance(value, dict):
        return {table[name]: item for name, item in value.items() if name in table}
    if isinstance(value, list | tuple):
        items = (_translated(item, table) for item in value)
        return [item for item in items if item is not _ABSENT]
    return table.get(value, _ABSENT) if value else value
