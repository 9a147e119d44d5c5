"""How the choice of tagger changes which names and ties come out on top."""

from collections.abc import Mapping, Sequence

import pandas as pd

from tagwise.names.authority import Name
from tagwise.names.network import Network
from tagwise.names.network_picture import top_names
from tagwise.wording import counted, listed


def names_table(networks: Mapping[str, Network], most: int) -> pd.DataFrame:
    """Returns the mentions under each tagger of the names that are in someone's top."""
    names = list(dict.fromkeys(n for net in networks.values() for n in top_names([net], most)))
    columns = {tagger: list(net.mentions(names).values()) for tagger, net in networks.items()}
    table = pd.DataFrame(columns, pd.MultiIndex.from_tuples(names, names=["label", "name"]))
    return table.iloc[(-table.sum(axis=1)).argsort(kind="stable")]


def names_sentence(networks: Mapping[str, Network], most: int) -> str:
    """Says how many top names the taggers share, and on which they differ most."""
    table = names_table(networks, most)
    shared = set.intersection(*(set(top_names([net], most)) for net in networks.values()))
    scope = next(iter(networks.values())).index.scope
    text = (
        f"Of the {counted(len(table), 'name')} that either mentions most {scope}, "
        f"{len(shared)} {'is' if len(shared) == 1 else 'are'} at the top under both."
    )
    gaps = table.max(axis=1) - table.min(axis=1)
    if not gaps.max():
        return text
    row = table.iloc[int(gaps.argmax())]
    return (
        f"{text} They differ most on {table.index[int(gaps.argmax())][1]}: {row.idxmax()} has it "
        f"{counted(int(row.max()), 'time')}, {row.idxmin()} {counted(int(row.min()), 'time')}."
    )


def ties_table(networks: Mapping[str, Network], names: Sequence[Name]) -> pd.DataFrame:
    """Returns each tagger's weight for the ties among these names, the most different first."""
    ties = {tagger: net.ties(names) for tagger, net in networks.items()}
    pairs = sorted({pair for tagger in ties for pair in ties[tagger]})
    weights = pd.DataFrame({tagger: [ties[tagger].get(p, 0) for p in pairs] for tagger in ties})
    weights.index = pd.Index(
        [" – ".join(f"{n} ({kind})" for kind, n in p) for p in pairs], name="tie"
    )
    return weights.iloc[(weights.min(axis=1) - weights.max(axis=1)).argsort(kind="stable")]


def network_sentence(networks: Mapping[str, Network], names: Sequence[Name]) -> str:
    """Says how large each network is, in which documents, and how many top ties they share."""
    sizes = listed(
        f"{tagger} gives {counted(len(net.nodes), 'name')} with {counted(len(net.edges), 'tie')}"
        for tagger, net in networks.items()
    )
    text = f"{sizes}, {next(iter(networks.values())).index.scope}."
    if len(networks) == 1 or (table := ties_table(networks, names)).empty:
        return text
    shared = int((table > 0).all(axis=1).sum())
    return f"{text} Between the names below they share {shared} of {counted(len(table), 'tie')}."
