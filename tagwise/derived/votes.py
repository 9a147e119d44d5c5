"""Combined taggers: layers of the names on which enough taggers agree."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from scoring.combination.combiner import Combiner
from scoring.counting import within
from scoring.lenses import lenses
from scoring.voting import vote
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.corpus.regions import shared_regions
from tagwise.errors import TagwiseError
from tagwise.query.catalogue import covered_by_all, layer_size
from tagwise.query.choices import Choices
from tagwise.query.derived_tables import derived_table
from tagwise.query.versions import revisions
from tagwise.query.view import BATCH, View
from tagwise.store.serialization import decode, encode
from tagwise.store.study import Study
from tagwise.store.tagger_data import OPTION, read_data
from tagwise.wording import counted, listed


def vote_name(members: int, at_least: int) -> str:
    if at_least == 1:
        return f"any of {members} (union)"
    return (
        f"all {members} (unanimous)" if at_least == members else f"{at_least} of {members} (vote)"
    )


def add_vote(
    study: Study, choices: Choices, members: Sequence[str], at_least: int, name: str | None = None
) -> str:
    """Stores the vote, with the members seen through the label map and lenses that need no gold."""
    study = study.whole
    members = list(dict.fromkeys(members))
    if len(members) < 2:
        raise TagwiseError("A vote needs at least two different taggers.")
    if not 1 <= at_least <= len(members):
        raise TagwiseError(
            f"With {counted(len(members), 'tagger')}, ask for 1 to {len(members)} votes."
        )
    if name is not None and not name.strip():
        raise TagwiseError("The vote needs a name.")
    if name in study.layers(None):
        raise TagwiseError(f"The study already has a layer called {name}. Choose another name.")
    provenance: dict[str, Any] = seen_through(study, choices) | {"at_least": at_least}
    for member in members:
        size = layer_size(study, member)
        if study.layer(member).task != "ner":
            raise TagwiseError(f"{member} does not hold names, so it cannot vote.")
        if size.mentions and not size.placed and "anchor" not in provenance["lenses"]:
            raise TagwiseError(f"{member} does not say where its names are. Use the lens anchor.")
    if covered_by_all(study, members).empty:
        raise TagwiseError(f"No document is covered by all of {listed(members)}.")
    name = name or study.free_layer_name(vote_name(len(members), at_least))
    with study.transaction():
        store_combined(study, Layer(name, "vote", provenance, inputs=tuple(members)))
    return name


def seen_through(study: Study, choices: Choices) -> dict[str, Any]:
    """Returns a combination's provenance: how it sees its members, without a gold."""
    used = [lens.name for lens in View(study, choices).lenses if not lens.needs_gold]
    return {
        "lenses": used,
        "lens_options": {n: dict(o) for n, o in choices.lens_options.items() if n in used},
        "label_map": dict(choices.label_map),
    }


def refresh_combined(study: Study, layer: Layer) -> None:
    """Brings a vote or a combination up to date. Quick when its members have not changed."""
    can_see = "lenses" in layer.provenance and set(layer.provenance["lenses"]) <= set(lenses())
    if can_see and study.note(layer.name, "made at") != revisions(study, layer.inputs):
        with study.transaction():
            store_combined(study, layer)


def store_combined(study: Study, layer: Layer) -> None:
    """Saves a vote or a learned combination, and writes the documents in which it has changed."""
    provenance, name = layer.provenance, layer.name
    study.save_layer(layer)
    study.save_note(name, "made at", revisions(study, layer.inputs))
    seen = Choices(
        lenses=tuple(provenance["lenses"]),
        lens_options=provenance.get("lens_options", {}),
        label_map=provenance.get("label_map", {}),
    )
    weights = provenance.get(OPTION)
    combiner = Combiner.decode(read_data(study, weights)) if weights else None

    def combine(document: Document, ballots: list[Annotation]) -> Annotation:
        if combiner:
            return _combined(combiner.keep(document, ballots), ballots)
        return _combined(vote(document.text, ballots, provenance["at_least"]), ballots)

    def elect(batch: Sequence[Annotated]) -> pd.DataFrame:
        rows = [(d.id, encode(combine(d, list(layers.values()))).decode()) for d, layers in batch]
        return pd.DataFrame(rows, columns=["document", "vote"])

    rule = "vote", weights or provenance["at_least"]
    votes = derived_table(View(study, seen), rule, layer.inputs, elect)
    if gone := study.covered(name) - set(votes["document"]):
        study.uncover(name, sorted(gone))
    for first in range(0, len(votes), BATCH):
        new = {id_: decode(elected) for id_, elected in votes[first : first + BATCH].to_numpy()}
        old = study.annotations(name, list(new))
        if changed := {id_: elected for id_, elected in new.items() if old.get(id_) != elected}:
            study.put(name, changed)


def _combined(kept: tuple[Mention, ...], ballots: list[Annotation]) -> Annotation:
    """It covers what all of the members cover, and takes as long as all of them together."""
    regions = shared_regions(*(ballot.regions for ballot in ballots))
    times = [ballot.extra["seconds"] for ballot in ballots if "seconds" in ballot.extra]
    extra = {"seconds": sum(times)} if len(times) == len(ballots) else {}
    return Annotation(tuple(within(kept, regions)), regions, extra=extra)
