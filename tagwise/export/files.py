"""Writes a study's layers in any of the formats."""

from codecs import BOM_UTF8
from collections.abc import Collection, Hashable, Sequence
from functools import partial
from typing import BinaryIO, NamedTuple

from tagwise.corpus.formats import writers
from tagwise.corpus.formats.base import Export
from tagwise.corpus.formats.concordance import HEADINGS, MoreColumns, write_csv, write_excel
from tagwise.corpus.model import Document, Layer, Mention
from tagwise.corpus.model_names import shareable
from tagwise.errors import TagwiseError
from tagwise.export.archive.work import content_settings
from tagwise.export.mentions import ExportedLayers
from tagwise.export.originals import write_originals
from tagwise.names.index import field_headings
from tagwise.query.catalogue import catalogue, layer_size, metadata
from tagwise.query.choices import Choices, filled_layers
from tagwise.query.versions import revisions
from tagwise.store.study import ORIGINAL, Study
from tagwise.wording import listed

COMPLETE = "jsonl"
"""The format that holds every document, and the layers of every task."""
ORIGINALS = "originals"
"""The user's own TEI files. It is no `Writer`, since it needs more than texts and layers."""
TABLES = {"csv": write_csv, "xlsx": write_excel}
"""The formats that can have more columns."""

_FLATTENED = (
    "This new TEI file has only the reading text and the names. It drops the header, paragraphs, "
    f"notes and all other markup of your own files. The format “{ORIGINALS}” keeps those."
)


class ExportFormat(NamedTuple):
    title: str
    suffix: str
    one_layer: bool


def export_formats() -> dict[str, ExportFormat]:
    """Returns every format in which layers can be written, by name."""
    formats = {name: ExportFormat(w.title, w.suffix, w.one_layer) for name, w in writers().items()}
    return formats | {ORIGINALS: ExportFormat("Your own TEI files", ".zip", one_layer=True)}


def export_layers(
    study: Study,
    form: str,
    out: BinaryIO,
    layers: Sequence[str] | None = None,
    choices: Choices | None = None,
    labels: Collection[str] | None = None,
    *,
    indexed: bool = True,
    with_metadata: bool = False,
    for_excel: bool = True,
) -> list[str]:
    """Writes the layers (by default all), and returns sentences on what the format did not hold.

    Without lenses in `choices`, mentions and labels are written as they are stored. If `indexed`,
    the index gives them links. `with_metadata` adds that, and each name's heading, to a table.
    CSV `for_excel` starts with a byte-order mark.
    """
    if form not in (known := export_formats()):
        raise TagwiseError(f"There is no format called {form}. Use {listed(known, 'or')}.")
    exported = ExportedLayers(study, _layers(study, form, layers), choices, labels, indexed=indexed)
    if form == ORIGINALS:
        summary, *notes = write_originals(exported, out)
        return [summary, *exported.notes(), *notes]
    ids = study.ids(None)
    if form != COMPLETE:
        covered = set().union(*(study.covered(layer.name) for layer in exported.layers))
        ids = [id_ for id_ in ids if id_ in covered]
    documents = partial(exported.documents, ids)
    export = Export(exported.layers, documents, exported.lenses, exported.label_entries())
    if form in TABLES:
        if form == "csv" and for_excel:
            out.write(BOM_UTF8)
        more = _metadata_columns(exported) if with_metadata else MoreColumns()
        notes = TABLES[form](export, out, more)
    else:
        notes = list(writers()[form].write(export, out))
    notes = [*exported.notes(), *notes]
    return [_FLATTENED, *notes] if form == "tei" and came_from_tei(study) else notes


def _metadata_columns(exported: ExportedLayers) -> MoreColumns:
    fields = list(metadata(exported.study).columns)

    def cells(layer: str, document: Document, name: Mention | None) -> list[object]:
        heading = exported.entry(layer, document, name)[1] if name else None
        return [heading, *map(document.metadata.get, fields)]

    return MoreColumns(["entry", *field_headings(fields, [*HEADINGS, "entry"])], cells)


def came_from_tei(study: Study) -> bool:
    """Whether the study has original files or, from before those were kept, a layer from TEI."""
    formats = (layer.provenance.get("format") for layer in study.layers().values())
    return bool(study.files(ORIGINAL)) or "TEI" in formats


def _layers(study: Study, form: str, names: Sequence[str] | None) -> list[Layer]:
    if names is None:
        names = list(study.layers(None) if form == COMPLETE else filled_layers(study))
    layers = [shareable(study.layer(name)) for name in names]
    if form == COMPLETE:
        return layers
    if not layers:
        raise TagwiseError("There are no names to export yet. Run a tagger first.")
    if others := [layer.name for layer in layers if layer.task != "ner"]:
        raise TagwiseError(f"This format holds only names. Export {listed(others)} as JSONL.")
    if export_formats()[form].one_layer and len(layers) > 1:
        raise TagwiseError(
            f"This format holds one layer. Choose {listed(names, 'or')}, with --layers."
        )
    return layers


def is_small(study: Study, layers: Sequence[str]) -> bool:
    """Whether any format is written so quickly that nobody needs to ask for it."""
    names = sum(layer_size(study, name).mentions for name in layers)
    return names <= 5_000 and bool(catalogue(study)["length"].sum() <= 500_000)


def content_state(study: Study) -> Hashable:
    """Returns a value that changes whenever anything does that an export could hold."""
    layers = study.layers(None)
    return (
        study.identity,
        revisions(study, layers),
        revisions(study.whole),
        repr([layers, content_settings(study), study.work_state()]),
    )
