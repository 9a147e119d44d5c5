"""What the formats of transcribed pages share."""

from tagwise.corpus.formats.base import Reading
from tagwise.corpus.formats.kit.collector import Collector
from tagwise.corpus.formats.source import Source
from tagwise.corpus.model import Mention


def page_reading(source: Source, collector: Collector, text: str, names: list[Mention]) -> Reading:
    """Returns what one transcribed page holds.

    A page without tags is in no layer, since nothing shows that anyone annotated it.

    Transkribus numbers the pages of each volume anew, in VOLUME/page/ or VOLUME/alto/.
    """
    folder, id_, metadata = source.path.parent, source.path.stem, {}
    if folder.name.lower() in ("page", "alto") and folder.parent.name:
        id_, metadata = f"{folder.parent.name}/{id_}", {"volume": folder.parent.name}
    if not text.strip():
        return Reading(notes=["The page has no transcribed text."])
    collector.document(id_, text, metadata)
    if names:
        collector.entry(id_).mentions += sorted(names, key=lambda name: (name.start, -name.end))
    return collector.reading()
