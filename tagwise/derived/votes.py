"""Combined taggers: layers of the names on which enough taggers agree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scoring.combination.combiner import Combiner
from scoring.counting import COUNTS, Scorer, within
from scoring.lenses import lenses
from scoring.scores import from_counts
from scoring.voting import vote
from tagwise.corpus.formats.base import Annotated
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.corpus.regions import shared_regions
from tagwise.decide.evidence import Evidence, single_taggers, standard_comparison
from tagwise.decide.spot_check import SpotCheck, bounded_sample, seed
from tagwise.errors import TagwiseError
from tagwise.query.cache import get_or_compute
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
    how = seen_through(study, replace(choices, systems=tuple(members)))
    for member in members:
        size = layer_size(study, member)
        if study.layer(member).task != "ner":
            raise TagwiseError(f"{member} does not hold names, so it cannot vote.")
        if size.mentions and not size.placed and "anchor" not in how["lenses"]:
            raise TagwiseError(f"{member} does not say where its names are. Use the lens anchor.")
    if covered_by_all(study, members).empty:
        raise TagwiseError(f"No document is covered by all of {listed(members)}.")
    name = name or study.free_layer_name(vote_name(len(members), at_least))
    with study.transaction():
        store_combined(study, Layer(name, "vote", how | {"at_least": at_least}))
    return name


def seen_through(study: Study, choices: Choices) -> dict[str, Any]:
    """Returns a combination's provenance: its members, and how it sees them without a gold."""
    used = [lens.name for lens in View(study, choices).lenses if not lens.needs_gold]
    return {
        "members": list(choices.systems),
        "lenses": used,
        "lens_options": {n: dict(o) for n, o in choices.lens_options.items() if n in used},
        "label_map": dict(choices.label_map),
    }


def refresh_votes(study: Study) -> None:
    """Brings each combination up to date with its members. Quick when they have not changed."""
    layers = {} if study.read_only else study.layers()
    for layer in layers.values():
        how = layer.provenance
        whole = layer.kind == "vote" and "lenses" in how and set(how["members"]) <= set(layers)
        if not whole or not set(how["lenses"]) <= set(lenses()):
            continue
        if study.records("state").get(f"vote {layer.name}") != revisions(study, how["members"]):
            with study.transaction():
                store_combined(study, layer)


def store_combined(study: Study, layer: Layer) -> None:
    """Saves a vote or a learned combination, and writes the documents in which it has changed."""
    how, name = layer.provenance, layer.name
    study.save_layer(layer)
    study.records("state")[f"vote {name}"] = revisions(study, how["members"])
    seen = Choices(
        lenses=tuple(how["lenses"]), lens_options=how["lens_options"], label_map=how["label_map"]
    )

    combiner = Combiner.decode(read_data(study, how[OPTION])) if OPTION in how else None

    def combine(document: Document, ballots: list[Annotation]) -> Annotation:
        if combiner:
            return _combined(combiner.keep(document, ballots), ballots)
        return _combined(vote(document.text, ballots, how["at_least"]), ballots)

    def elect(batch: Sequence[Annotated]) -> pd.DataFrame:
        rows = [(d.id, encode(combine(d, list(own.values()))).decode()) for d, own in batch]
        return pd.DataFrame(rows, columns=["document", "vote"])

    rule = "vote", how.get(OPTION) or how["at_least"]
    votes = derived_table(View(study, seen), rule, how["members"], elect)
    if gone := study.covered(name) - set(votes["document"]):
        study.uncover(name, sorted(gone))
    for first in range(0, len(votes), BATCH):
        new = {id_: decode(own) for id_, own in votes[first : first + BATCH].to_numpy()}
        old = study.annotations(name, list(new))
        if changed := {id_: own for id_, own in new.items() if old.get(id_) != own}:
            study.put(name, changed)


def _combined(kept: tuple[Mention, ...], ballots: list[Annotation]) -> Annotation:
    """It covers what all of the members cover, and takes as long as all of them together."""
    regions = shared_regions(*(ballot.regions for ballot in ballots))
    times = [ballot.extra["seconds"] for ballot in ballots if "seconds" in ballot.extra]
    extra = {"seconds": sum(times)} if len(times) == len(ballots) else {}
    return Annotation(tuple(within(kept, regions)), regions, extra=extra)


class Prospect(NamedTuple):
    """A combination that is not stored yet, and by how many points it beats the best candidate."""

    members: tuple[str, ...]
    at_least: int
    gain: float


def prospects(study: Study, choices: Choices, evidence: Evidence) -> list[Prospect]:
    """Returns union, vote and unanimous of the three best single taggers, best first.

    On a large corpus the gain comes from a sample of documents.
    """
    singles = single_taggers(study, choices)
    best = [name for name in evidence.estimates.ranking if name in singles][:3]
    members = tuple(name for name in singles if name in best)
    if len(members) < 2 or evidence.source == "agreement" or not evidence.enough:
        return []
    if evidence.source == "answers":
        scores = SpotCheck(study, choices).vote_scores(members)
        gains = [score - evidence.estimates.scores[:, 2].max() for score in scores]
    else:
        gains = _gains_on_gold(study, choices, members, evidence.estimates.ranking[0])
    layers = study.layers()
    stored = [layers[name].provenance for name in choices.systems]
    have = {how.get("at_least") for how in stored if set(how.get("members", ())) == set(members)}
    found = [Prospect(members, k, float(g)) for k, g in enumerate(gains, 1) if k not in have]
    return sorted(found, key=lambda prospect: -prospect.gain)


def _gains_on_gold(
    study: Study, choices: Choices, members: tuple[str, ...], leader: str
) -> list[float]:
    comparison = standard_comparison(study, choices)
    if comparison.without_offsets:
        return []

    def count() -> list[pd.DataFrame]:
        """By label: the leader's counts, then those of each vote."""
        ids = bounded_sample(study, comparison.documents)
        needed = [comparison.gold, *{leader, *members}]
        batch = list(comparison.view.annotated(needed, ids))
        systems = {"0": [layers[leader] for _, layers in batch]} | {
            str(k): [Annotation(vote(d.text, [a[name] for name in members], k)) for d, a in batch]
            for k in range(1, len(members) + 1)
        }
        scorer = Scorer([d for d, _ in batch], [a[comparison.gold] for _, a in batch], systems)
        tables = (scorer.count(name, comparison.mode) for name in systems)
        return [table.groupby("label")[COUNTS].sum() for table in tables]

    key = "vote prospects", comparison.mode.name, members, leader, seed(study)
    tables = get_or_compute(key, comparison.state, count, lambda found: 2_000 * len(found))
    sums = [table[table.index.isin(choices.labels)].to_numpy(float).sum(axis=0) for table in tables]
    base, *scores = from_counts(np.array(sums), choices.beta)[:, 2].tolist()
    return [value - base for value in scores]
