"""One colour a label and one a layer, everywhere. They suit colour blindness and both themes."""

from collections.abc import Collection, Iterable
from colorsys import hls_to_rgb
from itertools import chain, count
from zlib import crc32

BLUE, ORANGE, GREEN, PINK = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
SKY, RED, YELLOW, GREY = "#56b4e9", "#d55e00", "#c9b800", "#8a8a8a"

_LABELS = {"PER": BLUE, "LOC": GREEN, "ORG": ORANGE, "TIME": PINK, "MISC": GREY, "ARTWORK": SKY}
_SPARE = (RED, YELLOW, "#8e6bbf", "#a0764b", "#44aa99", "#aa4499")
_LAYERS = ("#8e6bbf", RED, "#44aa99", "#aa4499", SKY, "#999933", "#a0764b", "#ee6677", BLUE, GREY)


def label_colour(label: str) -> str:
    """Returns a label's usual colour. Within a study, use `study_labels(study).colour`."""
    return _LABELS.get(label) or _SPARE[crc32(label.encode()) % len(_SPARE)]


def free_label_colour(label: str, taken: Collection[str]) -> str:
    """Returns a colour that is not taken: the usual one, a spare one, or else a new hue."""
    hues = (hls_to_rgb(0.382 * step % 1, 0.42 + 0.13 * (step % 2), 0.5) for step in count())
    made = ("#" + bytes(round(255 * part) for part in hue).hex() for hue in hues)
    return next(c for c in chain([label_colour(label)], _SPARE, made) if c not in taken)


def name_colour(name: str) -> str:
    """Returns the same colour wherever a name stands. There are more names than colours."""
    colours = (*_LABELS.values(), *_SPARE)
    return colours[crc32(name.encode()) % len(colours)]


def layer_colours(layers: Iterable[str]) -> dict[str, str]:
    """Pass all of a study's layers, so that each keeps its colour whichever are shown."""
    return {name: _LAYERS[i % len(_LAYERS)] for i, name in enumerate(layers)}


def tint(colour: str, opacity: float = 0.25) -> str:
    """Returns a see-through background on which the theme's own text colour stays readable."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def pale(colour: str) -> str:
    """Returns what a `tint` looks like on white, for programs that take no see-through colour."""
    return "#" + bytes((part + 3 * 255) // 4 for part in bytes.fromhex(colour[1:])).hex()
