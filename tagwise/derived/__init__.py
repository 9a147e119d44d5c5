"""Layers that are made from others: votes, combinations, corrected names and golds."""
