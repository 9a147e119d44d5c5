"""Tagwise: choose a named-entity tagger for your own sources."""

__version__ = "0.1.0"
