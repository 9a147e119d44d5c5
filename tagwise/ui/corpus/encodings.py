"""The encodings that the preview offers, under names that a reader can place."""

from tagwise.corpus.formats.source import codec_name
from tagwise.importing.alternatives import EncodingSample

_COMMON = {
    "windows-1252": "Western European",
    "mac-roman": "Western European, old Mac",
    "cp850": "Western European, DOS",
    "iso-8859-15": "Western European",
    "windows-1250": "Central European",
    "iso-8859-2": "Central European",
    "windows-1257": "Baltic",
    "windows-1254": "Turkish",
    "windows-1251": "Cyrillic",
    "koi8-r": "Cyrillic",
    "cp866": "Cyrillic, DOS",
    "windows-1253": "Greek",
    "iso-8859-7": "Greek",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese, Shift JIS",
    "euc-jp": "Japanese",
    "cp949": "Korean",
}


def encoding_titles(sample: EncodingSample) -> dict[str, str]:
    """Returns a title for each encoding by its `codec_name`, with the sample as it reads there."""
    names = {codec_name(name): f"{script} ({name})" for name, script in _COMMON.items()}
    names.setdefault(codec_name(sample.encoding), sample.encoding)
    return {codec: f"{name}: {sample.read_as(codec)}" for codec, name in names.items()}
