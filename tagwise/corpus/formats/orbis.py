"""An Orbis corpus folder: corpus/ID.txt, gold/NAME.gs and computed/SYSTEM/ID.json."""

from collections import defaultdict
from pathlib import PurePosixPath

from tagwise.corpus.formats.base import LayerData, Reader, Reading
from tagwise.corpus.formats.source import Source
from tagwise.corpus.links import NIL
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.errors import TagwiseError
from tagwise.wording import counted


def detect(source: Source) -> bool:
    return source.suffix == ".gs" or _is_output(source)


def read(source: Source) -> Reading:
    """Reads an Orbis folder. Whichever of its files comes first takes all of the others."""
    root = source.path.parents[2] if _is_output(source) else source.path.parent.parent
    reading, golds = Reading(), []
    systems: dict[str, dict[str, Annotation]] = defaultdict(dict)
    for other in source.others.values():
        path = other.path
        if path.parent == root / "corpus" and other.suffix == ".txt":
            reading.documents.append(Document(path.stem, other.text))
        elif path.parent.parent == root and other.suffix == ".gs":
            golds.append(other)
        elif _is_output(other) and path.parents[2] == root:
            systems[path.parent.name][path.stem] = _computed(other)
        elif path != root / "source.txt" and not _is_run_file(path):
            continue
        other.used = True
    if not reading.documents:
        raise TagwiseError(
            "Orbis's files need their texts. Add the whole corpus folder, or a zip file of it, "
            "with corpus/ and gold/ inside."
        )
    reading.documents.sort(key=lambda document: (len(document.id), document.id))
    ids, absent = [document.id for document in reading.documents], set[str]()
    for file in golds:
        gold, name = _gold(file), f"gold {file.path.stem}" if golds[1:] else "gold"
        annotations = {id_: Annotation(tuple(gold.pop(id_, ()))) for id_ in ids}
        reading.layers.append(LayerData(Layer(name, "human"), annotations))
        absent.update(gold)
    for name, output in sorted(systems.items()):
        known = {id_: output.pop(id_) for id_ in ids if id_ in output}
        reading.layers.append(LayerData(Layer(name), known))
    if absent := absent.union(*systems.values()):
        reading.notes.append(
            f"Left out the names of {counted(len(absent), 'text')} that corpus/ does not hold."
        )
    return reading


def _is_output(source: Source) -> bool:
    return source.suffix == ".json" and source.path.parent.parent.name == "computed"


def _is_run_file(path: PurePosixPath) -> bool:
    """These say how Orbis was run, and hold no data."""
    return path.parent.name == "queue" and path.suffix in (".yaml", ".yml")


def _gold(source: Source) -> dict[str, list[Mention]]:
    mentions = defaultdict(list)
    for number, line in enumerate(source.text.split("\n"), start=1):
        if not line.strip():
            continue
        cells = [*line.rstrip("\r").split("\t"), "", "", ""]
        if cells[5:6] == ["post_text"]:
            raise TagwiseError("It holds forum posts, not links. Add WebForum52's JSON files.")
        try:
            id_, start, end, link, _, label, name = cells[:7]
            mentions[id_].append(
                Mention(int(start), int(end), label, name or None, link=link or NIL)
            )
        except ValueError as error:
            raise TagwiseError(
                f"Line {number} of {source.path.name} should hold a text's id, a start, an end "
                "and a link, with tabs between them."
            ) from error
    return mentions


def _computed(source: Source) -> Annotation:
    problem = TagwiseError(
        f"{source.name} should be a list of names, each with document_start, document_end and key."
    )
    if not source.records and "".join(source.text.split()) != "[]":
        raise problem
    try:
        return Annotation(
            tuple(
                Mention(
                    int(item["document_start"]),
                    int(item["document_end"]),
                    str(item.get("entity_type") or ""),
                    item.get("surfaceForm"),
                    link=str(item.get("key") or NIL),
                )
                for item in source.records
            )
        )
    except (KeyError, TypeError, ValueError) as error:
        raise problem from error


ORBIS = Reader("orbis", "Orbis corpus folder", detect, read, priority=95)
