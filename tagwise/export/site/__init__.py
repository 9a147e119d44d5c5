"""The web companion: a zip of static pages that opens from disk, and on any host."""
