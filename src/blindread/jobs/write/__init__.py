"""The `write` job: a version is made section by section, written out, read blind and judged."""
