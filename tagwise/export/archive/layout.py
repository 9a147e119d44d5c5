"""What packing and opening an archive agree on."""

SUFFIX = ".tagpack"
FORMAT = "tagwise archive"
VERSION = 3
MANIFEST = "manifest.json"
LAYERS, DOCUMENTS, RECORDS = PARTS = ("layers.jsonl", "documents.jsonl", "records.jsonl")
FILES = "files.jsonl"
"""Lists each file with its SHA-256, by which it is named in the folder `files`."""
ID_LENGTH = 32
"""The id is the start of the SHA-256 of the parts and the list of files, one after the other."""
LOCAL_RECORDS = ("state", "job", "job texts")
"""Kinds of record that belong to one file or one process, and never travel."""
