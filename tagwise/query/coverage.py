"""Which text a layer has read, where that is only part of a document.

A host's limit leaves the end of a long text unread, and people mark passages. Such text is not
text without names, so nothing counts it, and every sentence on a result says so.
"""

from collections.abc import Iterable, Mapping, Sequence

from tagwise.corpus.model import Span
from tagwise.corpus.regions import covered_length, gaps, shared_regions
from tagwise.query.cache import get_or_compute
from tagwise.query.catalogue import catalogue, covered_by_all, documents_noun, layer_size
from tagwise.store.study import Study
from tagwise.wording import counted

PartsRead = Mapping[str, tuple[Span, ...]]
"""By id, the regions of the documents that were read only in part."""


def without_positions(study: Study, layers: Iterable[str]) -> list[str]:
    """Returns those of the layers that have names, none of which came with a position."""
    sizes = {name: layer_size(study, name) for name in layers}
    return [name for name, size in sizes.items() if size.mentions and not size.placed]


def read_in_part(study: Study, layer: str) -> PartsRead:
    """Returns the documents of which the layer leaves out more than white space."""

    def find() -> PartsRead:
        stated = study.regions(layer)
        return {
            document.id: stated[document.id]
            for document in study.documents(stated)
            if any(
                document.text[start:end].strip()
                for start, end in gaps(stated[document.id], len(document.text))
            )
        }

    key, state = (study.identity, "read in part"), study.version(layer)
    return get_or_compute(key, state, find, lambda parts: 300 * len(parts))


def shared_parts(study: Study, layers: Iterable[str]) -> PartsRead:
    """Returns what all of the layers have read of each document that one has read in part."""
    shared: dict[str, tuple[Span, ...]] = {}
    for layer in layers:
        for id_, regions in read_in_part(study, layer).items():
            shared[id_] = shared_regions(shared.get(id_), regions) or ()
    return shared


def characters_read(study: Study, layers: Sequence[str], ids: Iterable[str] | None = None) -> int:
    """Returns how much text all of the layers have read, in these documents or in all."""
    wanted = covered_by_all(study, layers) if ids is None else list(ids)
    lengths = catalogue(study)["length"].reindex(wanted)
    parts = shared_parts(study, layers)
    partial = lengths[lengths.index.isin(list(parts))].items()
    unread = sum(length - covered_length(parts[str(id_)], length) for id_, length in partial)
    return int(lengths.sum()) - unread


def part_clause(study: Study, layers: Sequence[str], ids: Iterable[str] | None = None) -> str:
    """Returns what follows 'in 30 documents' if some were read only in part, or else nothing."""
    if not (parts := shared_parts(study, layers)):
        return ""
    wanted = covered_by_all(study, layers) if ids is None else list(ids)
    lengths = catalogue(study)["length"].reindex(wanted)
    if not lengths.index.isin(list(parts)).any():
        return ""
    percent = min(99, round(100 * characters_read(study, layers, lengths.index) / lengths.sum()))
    share = f"the {percent}%" if percent else "the small part"
    return (
        f", counting only {share} of {'its' if len(lengths) == 1 else 'their'} text that was read"
    )


def scope(study: Study, layers: Sequence[str]) -> str:
    """Says of which text a result of these layers speaks, as in 'in all 30 documents'."""
    covered, whole = len(covered_by_all(study, layers)), len(catalogue(study))
    part, noun = part_clause(study, layers), documents_noun(study)
    which = f" ({study.selection})" if study.selection else ""
    if covered < whole:
        covers = "it covers" if len(layers) == 1 else "both cover"
        return f"in the {covered:,} of {counted(whole, noun)}{which} that {covers}{part}"
    if whole == 1:
        return f"in the one {noun}{which}{part}"
    return f"in {'the' if part or which else 'all'} {counted(whole, noun)}{which}{part}"
