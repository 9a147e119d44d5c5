"""The letters of old print in today's forms, which are the only ones that most models know."""

import unicodedata

import regex

_ONE_FOR_ONE = str.maketrans("ſẛẜẝꞅꝛꝚꞃꝺꝹꝼꝻᵹꝽꞇ\u0364", "sssssrRrdDfFgGt\u0308")
"""The long s, the round r, insular letters, and the small e for an umlaut."""
_VARIANT = regex.compile(
    r"""(?x) [ĲĳǄ-ǌǱ-ǳ\ufb00-\ufdf9\ufe70-\ufefc]          # ligatures, and Arabic's joined forms
    | (?=\p{L})[\u02b0-\u02b8\u02e1-\u02e3\u1d2c-\u1dbf\u2071\u207f]    # raised letters: Wᵐ
    | (?=\p{L})[\u2102-\u2134\U0001d400-\U0001d7cb]        # black letter and other styles
    | [\u2160-\u217f]                                      # Roman numerals
    """
)
"""Unicode's compatibility forms would also turn a footnote's mark into a digit of the name."""


def modern_in_place(text: str) -> str:
    """Returns the text with the old letters that stand for one letter each, at the same length."""
    return text.translate(_ONE_FOR_ONE)


def modern_letters(text: str) -> str:
    """Returns the text with all of its old letters replaced. Ligatures make it longer."""
    if text.isascii():
        return text
    return _VARIANT.sub(lambda old: unicodedata.normalize("NFKC", old[0]), modern_in_place(text))
