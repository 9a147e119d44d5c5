"""UIMA CAS as INCEpTION exports it: XMI, with or without its TypeSystem.xml, and JSON."""

import io
import re
import warnings
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from lxml import etree

from tagwise.corpus.formats.base import EmptyFileError, Reader, Reading
from tagwise.corpus.formats.kit import inception
from tagwise.corpus.formats.kit.collector import Collector, mention, string
from tagwise.corpus.formats.kit.json_records import records, understood
from tagwise.corpus.formats.kit.safe_xml import Element, local, parse_xml, root_name, with_controls
from tagwise.corpus.formats.source import Source, head
from tagwise.corpus.model import Mention, Sentences, Span
from tagwise.errors import TagwiseError

_NUMBERS = ("begin", "end", "sofa", "sofaNum", "id")
_WHOLE = re.compile(r"\s*-?\d{1,10}\s*")
_STRING = "uima.cas.String"
_SEGMENTS = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type."
_BOOKKEEPING = ("Token", "Sentence", "Definition", "MetaData", "Description", "DocumentAnnotation")


def detect(source: Source) -> bool:
    start = head(source, 300)
    is_json = start.startswith("{") and ('"%TYPES"' in start or '"%FEATURE_STRUCTURES"' in start)
    return is_json or root_name(source) == "XMI"


def read(source: Source) -> Reading:
    collector = Collector(source, source.path.parent.name, by_people=True)
    layers: dict[str, list[Any]] = defaultdict(list)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # cassis warns of what `Mention.fits` flags anyway.
            cas = _load(source)
        text = with_controls(string(cas.sofa_string or ""))
        for annotation in cas.select_all_annotations():
            if annotation.begin is not None:
                layers[annotation.type.name].append(annotation)
        chosen = inception.entity_layers(
            layers, [n for n in layers if not n.endswith(_BOOKKEEPING)]
        )
        names = [name for layer in chosen for name in _names(layer, layers[layer])]
        tokens = _tokens(layers, len(text))
    except TagwiseError:
        raise
    except Exception as error:  # cassis raises errors of many kinds.
        raise TagwiseError(
            "It cannot be read as a UIMA document: a part is missing or of the wrong type. "
            "Export it again, together with its own TypeSystem.xml."
        ) from error
    if not text:
        raise EmptyFileError("It is XMI, but holds no text (sofaString). Export it again.")
    for layer, annotations in layers.items():
        if layer not in chosen and not layer.endswith(_BOOKKEEPING):
            sentence = f"Left out {{}} of the layer {inception.short_name(layer)}."
            collector.count(sentence, "annotation", len(annotations))
    id_, annotator = inception.origin(source)
    collector.document(id_, text)
    if names or (annotator and not inception.is_blank_copy(source)):
        entry = collector.entry(id_, annotator)
        entry.mentions += sorted(names, key=lambda name: (name.start, -name.end))
        entry.tokens = tokens
    return collector.reading()


def _load(source: Source) -> Any:
    """cassis gets XML only after our own parser has been over it. It converts UTF-16 offsets."""
    import cassis

    if root_name(source) != "XMI":
        for place, record in records(source):
            with understood(place, "a UIMA document"):
                structures = record["%FEATURE_STRUCTURES"]
                for fields in structures.values() if isinstance(structures, dict) else structures:
                    _check_numbers(place, fields)
        return cassis.load_cas_from_json(source.text)
    root, described = parse_xml(source, controls=True), source.companion("TypeSystem.xml")
    for element in root:
        _check_numbers(f"Line {element.sourceline}", dict(element.items()))
    types = _described(described.data) if described else None
    used = {_type_name(element) for element in root if "begin" in element.attrib}
    if types is None or not all(map(types.contains_type, used)):
        types = _inferred(root)
    return cassis.load_cas_from_xmi(io.BytesIO(etree.tostring(root)), types, lenient=True)


def _check_numbers(place: str, fields: Mapping[Any, Any]) -> None:
    for key, value in fields.items():
        name = key.rpartition("}")[2]
        if name in _NUMBERS and (name != "id" or key != name) and not _WHOLE.fullmatch(str(value)):
            raise TagwiseError(
                f"{place} has “{str(value)[:30]}” as {name}, where a whole number should stand. "
                "Mend it, or export the file again."
            )


@lru_cache(maxsize=4)
def _described(data: bytes) -> Any:
    import cassis

    try:
        root = parse_xml(Source("TypeSystem.xml", data))
    except TagwiseError as error:
        raise TagwiseError(f"The TypeSystem.xml beside it is broken. {error}") from error
    return cassis.load_typesystem(io.BytesIO(etree.tostring(root)))


def _type_name(element: Element) -> str:
    package = str(element.tag)[1:].partition("}")[0].removeprefix("http:///").removesuffix(".ecore")
    return f"{package.replace('/', '.')}.{local(element)}".removeprefix("uima.noNamespace.")


def _inferred(root: Element) -> Any:
    """Types for the annotations in the file, with every feature as text. All else is removed."""
    import cassis

    types = cassis.TypeSystem()
    for element in list(root):
        name = _type_name(element)
        if name in ("uima.cas.Sofa", "uima.cas.View", "uima.cas.NULL"):
            continue
        if not {"sofa", "end"} <= set(element.attrib) or name.startswith("uima."):
            element.tag = "{http:///skipped.ecore}Skipped"
            element[:] = []
            continue
        element[:] = []
        element.set("begin", element.get("begin", "0"))
        kind = types.get_type(name) if types.contains_type(name) else types.create_type(name)
        for key in map(str, element.attrib):
            attribute = f"{key}_" if key in ("type", "self") else key
            if not key.startswith("{") and kind.get_feature(attribute) is None:
                types.create_feature(kind, key, _STRING)
    return types


def _names(layer: str, annotations: list[Any]) -> list[Mention]:
    """Yes-or-no features and references to other annotations are no labels."""

    def is_text(feature: str) -> bool:
        values = (annotation.get(feature) for annotation in annotations)
        words = (value for value in values if isinstance(value, str))
        return any(word not in ("true", "false") and not word.isdigit() for word in words)

    features = {f.name.rstrip("_"): f.name for f in annotations[0].type.all_features}
    label, link = inception.label_and_link(
        k for k in features if k == "value" or is_text(features[k])
    )
    return [
        mention(
            a.begin,
            a.end,
            a.get(features[label]) if label else inception.short_name(layer),
            link=a.get(features[link]) if link else None,
        )
        for a in annotations
    ]


def _tokens(layers: dict[str, list[Any]], length: int) -> Sentences | None:
    starts = sorted(sentence.begin for sentence in layers.get(f"{_SEGMENTS}Sentence", ()))
    sentences: dict[int, list[Span]] = defaultdict(list)
    for start, end in sorted((t.begin, t.end) for t in layers.get(f"{_SEGMENTS}Token", ())):
        if 0 <= start < end <= length:
            sentences[bisect_right(starts, start)].append((start, end))
    return tuple(map(tuple, sentences.values())) or None


READER = Reader("xmi", "UIMA CAS", detect, read, priority=85)
