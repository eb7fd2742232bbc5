"""Sections, anchoring and languages, as pure functions."""
