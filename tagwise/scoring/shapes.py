"""The outward shape of a name. Each function gives a place in its list of titles."""

LENGTHS = ("1 word", "2 words", "3 words", "4 or more words")
CAPITALS = (
    "Every Word Capitalised",
    "Partly lower case",
    "all lower case",
    "ALL CAPITALS",
    "No letters with case",
)


def length(name: str) -> int:
    """For a name with single spaces between its words."""
    return min(name.count(" "), 3)


def capitals(name: str) -> int:
    if name.isupper():
        return 3
    if name.istitle():
        return 0
    if name.islower():
        return 2
    if name == name.lower():
        return 4
    return int(any(word[0].islower() for word in name.split()))
