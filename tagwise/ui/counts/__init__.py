"""The parts of the Counts page."""
