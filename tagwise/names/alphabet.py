"""The order of names in an index, as each language has it."""

import polars as pl

_OWN_LETTERS = {
    "da nb nn no": "z:æøå",
    "sv fi": "z:åäö",
    "is": "a:á d:ð e:é i:í o:ó u:ú y:ý z:þæö",
    "et": "s:š z:ž w:õäöü",
    "es gl": "n:ñ",
    "pl": "a:ą c:ć e:ę l:ł n:ń o:ó s:ś z:źż",
    "cs": "c:č r:ř s:š z:ž",
    "sk": "a:ä c:č o:ô r:ř s:š z:ž",
    "hr bs sl": "c:čć d:đ s:š z:ž",
    "hu": "o:ö u:ü",
    "lv": "c:č g:ģ k:ķ l:ļ n:ņ s:š z:ž",
    "lt": "c:č s:š z:ž",
    "ro": "a:ăâ i:î s:ș t:ț",
    "tr": "c:ç g:ğ h:ı o:ö s:ş u:ü",
    "vi": "a:ăâ d:đ e:ê o:ôơ u:ư",
    "ru bg be": "и:й",
    "uk": "г:ґ е:є и:іїй",
    "fa ur": "ب:پ ج:چ ز:ژ ق:کگ ن:و",
}
"""After which letter each language puts the letters that are its own. Elsewhere an accent does not
count. ICU knows more, but has no binding that installs without a compiler."""
_DIGRAPHS = {
    "cs sk": "h:ch",
    "hr bs": "d:dž l:lj n:nj",
    "hu": "c:cs d:dz g:gy l:ly n:ny s:sz t:ty z:zs",
}
_ALIKE = {
    "da nb nn no": {"ä": "æ", "ö": "ø", "ü": "y"},
    "sv fi": {"æ": "ä", "ø": "ö", "ü": "y"},
    "hu": {"ő": "ö", "ű": "ü"},
    "ro": {"ş": "ș", "ţ": "ț"},
    "lt": {"y": "i"},
}
_PLAIN = dict(zip("øłđðıħς", "olddihσ", strict=True)) | {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
_AFTER_ALL_LETTERS = 0x20000


def alphabetical(names: pl.Expr, language: str) -> pl.Expr:
    """Returns a key that sorts names word by word, whatever their capitals and punctuation."""
    if language == "tr":
        names = names.str.replace_many({"I": "ı", "İ": "i"})
    key = names.str.normalize("NFC").str.to_lowercase()
    for letters in (
        *(x for codes, x in _ALIKE.items() if language in codes.split()),
        _places(language),
    ):
        key = key.str.replace_many(letters) if letters else key
    plain = key.str.normalize("NFKD").str.replace_many(_PLAIN)
    return plain.str.replace_all(r"[^\p{L}\p{N} ]", "").str.strip_chars()


def initial(key: str, language: str) -> str:
    """Returns the letter under which a name with this `alphabetical` key stands."""
    own = {place: letter for letter, place in _places(language).items()}
    letter = own.get(key[:2], key[:1])
    if language == "tr" and letter == "i":
        return "İ"
    return letter.title() if letter.isalpha() else "0–9"


def _places(language: str) -> dict[str, str]:
    """Each own letter as the letter before it, with a mark that sorts after all that may follow."""
    places: dict[str, str] = {}
    for table in (_DIGRAPHS, _OWN_LETTERS):
        rules = (rules for codes, rules in table.items() if language in codes.split())
        for before, letters in (rule.split(":") for rule in next(rules, "").split()):
            for letter in [letters] if table is _DIGRAPHS else letters:
                places[letter] = before + chr(_AFTER_ALL_LETTERS + len(places))
    return places
