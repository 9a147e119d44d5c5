"""How often names are mentioned, by group, and corrected for a tagger's errors."""
