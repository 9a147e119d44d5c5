"""Renaming and removing what a study holds, so that nothing of what is removed stays."""
