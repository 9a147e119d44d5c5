"""Lenses that move a mention's edges inwards."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from scoring.lenses.base import Lens, Scene
from tagwise.corpus.model import Mention

TITLES = """
    the a an sir dame lady lord mr mrs ms miss dr prof professor rev king queen prince princess
    count countess duke duchess general captain president het een 't heer mevrouw jhr jkvr ds ir
    drs mej koning koningin prins prinses graaf gravin der die das herr frau könig königin graf
    gräfin mme mlle monsieur madame roi reine comte comtesse don doña señor señora rey reina
    """.split()


def trim(mentions: Sequence[Mention], scene: Scene) -> Sequence[Mention]:
    """Cuts punctuation and spaces off each name's edges. Most have none, so that is asked first."""
    text = scene.text
    return [
        m
        if (name := m.text or text[m.start : m.end])[:1].isalnum()
        and name[-1].isalnum()
        and len(name) == m.end - m.start
        else _trimmed(m, text)
        for m in mentions
    ]


def drop_titles(mentions: Sequence[Mention], scene: Scene) -> Sequence[Mention]:
    leading = _leading(tuple(scene.options["words"]))
    result = []
    for mention in mentions:
        name = _written(mention, scene.text)
        match = leading.match(name)
        result.append(cut(mention, scene.text, match.end(), len(name)) if match else mention)
    return result


def cut(mention: Mention, text: str, first: int, last: int) -> Mention:
    """Keeps that part of a mention. Where its offsets do not fit, only its claimed text is cut."""
    if mention.fits(text):
        return Mention(
            mention.start + first, mention.start + last, mention.label, None, *mention[4:]
        )
    return mention._replace(text=(mention.text or "")[first:last])


def _written(mention: Mention, text: str) -> str:
    return text[mention.start : mention.end] if mention.fits(text) else mention.text or ""


def _trimmed(mention: Mention, text: str) -> Mention:
    name = _written(mention, text)
    if name[:1].isalnum() and name[-1].isalnum():
        return mention
    kept = [
        i for i, character in enumerate(name) if unicodedata.category(character)[0] not in "PZC"
    ]
    return cut(mention, text, kept[0], kept[-1] + 1) if kept else mention


@lru_cache(maxsize=16)
def _leading(words: tuple[str, ...]) -> re.Pattern[str]:
    """Returns a pattern for leading titles, with or without a full stop. 'A.' is an initial."""
    stems = sorted({word.strip().rstrip(".") for word in words} - {""}, key=len, reverse=True)
    forms = [re.escape(s) + (r"(?:\.\s*|\s+)" if len(s) > 1 else r"\s+") for s in stems]
    return re.compile(f"(?:{'|'.join(forms) or '(?!)'})+(?=\\S)", re.IGNORECASE)


TRIM = Lens(
    "trim",
    "Ignore punctuation at the edges",
    "Drop brackets, commas and spaces at the start and end of every name, in the gold too.",
    trim,
    order=20,
)
TITLES_LENS = Lens(
    "titles",
    "Ignore titles and articles",
    "Drop words such as 'Sir', 'Prof.' and 'the' at the start of every name, in the gold too.",
    drop_titles,
    order=30,
    defaults={"words": TITLES},
)
