"""What it takes to run a candidate on the whole corpus: time, and where the text goes."""

from collections.abc import Collection
from dataclasses import dataclass

from ner_runners import taggers
from ner_runners.base import Tagger
from tagwise.jobs.character_limit import completable
from tagwise.jobs.models_used import left_out, to_tag_again
from tagwise.query.catalogue import catalogue, coverage, layer_size
from tagwise.query.choices import Choices
from tagwise.query.coverage import characters_read, read_in_part
from tagwise.store.study import Study
from tagwise.wording import duration


@dataclass(frozen=True, slots=True)
class Effort:
    """None is unknown, as for a layer that was made elsewhere."""

    seconds: float | None
    """For the whole corpus, at the pace so far."""
    seconds_left: float | None
    remote: bool | None
    documents_left: int
    """Those that it has not read at all."""
    documents_in_part: int
    documents_left_out: int = 0
    """Those for whose language it has no model. They are among those left, and take no time."""

    @property
    def time(self) -> str:
        return "unknown" if self.seconds is None else duration(self.seconds)

    @property
    def place(self) -> str:
        return {None: "unknown", True: "at a service", False: "in Tagwise"}[self.remote]


def members(study: Study, name: str) -> list[str]:
    """Returns the layers that have to be run to get this one."""
    layers, singles, waiting, seen = study.layers(), [], [name], set()
    while waiting:
        if (current := waiting.pop(0)) not in seen:
            seen.add(current)
            if layers[current].is_combined and layers[current].inputs:
                waiting += layers[current].inputs
            else:
                singles.append(current)
    return singles or [name]


def tagger_of(study: Study, name: str) -> Tagger | None:
    """Returns the tagger that made the layer here."""
    layer = study.layer(name)
    return taggers().get(layer.provenance.get("tagger", "")) if layer.kind == "tagger" else None


def effort(study: Study, name: str) -> Effort:
    """Returns what running a layer on the corpus takes.

    A combination takes the sum of its members' times.
    """
    lengths, parts = catalogue(study)["length"], members(study, name)
    whole, left = [], []
    lacking: set[str] = set()
    for part in parts:
        unread = list(left_out(study, study.layer(part)).languages)
        lacking.update(unread)
        done, seconds = characters_read(study, [part]), layer_size(study, part).seconds
        if seconds is not None and done:
            whole.append(seconds / done * int(lengths.drop(unread, errors="ignore").sum()))
            left.append(whole[-1] - seconds)
    known = len(whole) == len(parts)
    places = [tagger and tagger.remote for tagger in (tagger_of(study, part) for part in parts)]
    return Effort(
        sum(whole) if known else None,
        sum(left) if known else None,
        True if any(places) else None if None in places else False,
        int((~coverage(study, name)).sum()),
        len(read_in_part(study, name)),
        len(lacking),
    )


def unfinished(study: Study, name: str) -> list[str]:
    """Returns the members that have texts to go or to tag again, or long texts that can now be
    read in full."""
    return [
        layer.name
        for layer in map(study.layer, members(study, name))
        if (~coverage(study, layer.name)).sum() > len(left_out(study, layer))
        or to_tag_again(study, layer)
        or completable(study, layer)
    ]


def tag_the_rest(study: Study, name: str) -> None:
    """Starts the members that run on this computer. A service needs the user's consent first."""
    from tagwise.jobs import can_continue, resume

    for part in unfinished(study, name):
        if (tagger := tagger_of(study, part)) and not tagger.remote and can_continue(study, part):
            resume(study, part)


def able_to_tag(study: Study, ids: Collection[str]) -> list[str]:
    """Returns the candidates, or their members, that lack some of these texts and can go on."""
    from tagwise.jobs import can_continue

    def lacks_some(name: str) -> bool:
        lacking = set(ids) - study.covered(name)
        return bool(lacking and lacking - left_out(study, study.layer(name)).languages.keys())

    return [name for name in _compared(study) if lacks_some(name) and can_continue(study, name)]


def able_to_tag_again(study: Study) -> dict[str, set[str]]:
    """Returns, for the candidates or members that have any, the texts whose language changed."""
    from tagwise.jobs import can_continue

    by_layer = {name: to_tag_again(study, study.layer(name)) for name in _compared(study)}
    return {name: ids for name, ids in by_layer.items() if ids and can_continue(study, name)}


def _compared(study: Study) -> list[str]:
    compared = Choices.saved(study).systems
    return list(dict.fromkeys(part for name in compared for part in members(study, name)))
