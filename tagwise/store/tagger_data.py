"""What the user's own taggers are made from: lists, passages to learn from, learned weights."""

from hashlib import sha256

from tagwise.corpus.name_list import NameList
from tagwise.store.study import Study

OPTION = "data"
"""Holds the key of a tagger's data: among its options, or in a combination's provenance."""
_DATA, _LISTS = "tagger data", "name list"


def data_key(data: bytes) -> str:
    """Returns the key under which these bytes are kept."""
    return sha256(data).hexdigest()[:32]


def save_data(study: Study, data: bytes) -> str:
    """Keeps the bytes for as long as a list or a layer names the key that is returned."""
    if (key := data_key(data)) not in study.files(_DATA):
        study.files(_DATA)[key] = data
    return key


def read_data(study: Study, key: object) -> bytes:
    """Returns the bytes with this key, or none."""
    return bytes(study.files(_DATA).get(str(key), b""))


def has_data(study: Study, key: object) -> bool:
    return str(key) in study.files(_DATA)


def drop_data(study: Study, key: str) -> None:
    """Deletes the bytes with this key, whatever still names them."""
    study.files(_DATA).pop(key, None)


def drop_unused_data(study: Study) -> None:
    """Deletes the data that no list and no layer names."""
    used = set(list_keys(study).values())
    for layer in study.layers(None).values():
        used.add(str(layer.provenance.get(OPTION)))
        if isinstance(settings := layer.provenance.get("settings"), dict):
            used.add(str(settings.get("options", {}).get(OPTION)))
    for key in set(study.files(_DATA)) - used:
        del study.files(_DATA)[key]


def save_list(study: Study, names: NameList) -> None:
    """Keeps a list, in place of any with its title."""
    with study.transaction():
        entry = {"key": save_data(study, names.encode()), "summary": names.summary}
        published = {"published": True} if names.is_published else {}
        study.records(_LISTS)[names.title] = entry | published
        drop_unused_data(study)


def remove_list(study: Study, title: str) -> None:
    """Forgets a list. A layer that was made with it can still be continued."""
    with study.transaction():
        study.records(_LISTS).pop(title, None)
        drop_unused_data(study)
        study.has_leftovers = True


def list_keys(study: Study) -> dict[str, str]:
    """Returns the key of each list's data, by title."""
    return {title: entry["key"] for title, entry in study.records(_LISTS).all().items()}


def list_summaries(study: Study) -> dict[str, str]:
    """Returns each list's `summary`, by title, without reading the lists."""
    return {title: entry["summary"] for title, entry in study.records(_LISTS).all().items()}


def name_lists(study: Study) -> list[NameList]:
    """Returns the study's lists of known names, oldest first."""
    return [
        NameList.decode(title, read_data(study, entry["key"]), is_published="published" in entry)
        for title, entry in study.records(_LISTS).all().items()
    ]
