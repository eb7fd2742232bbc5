"""Trains the head of the `builtin` reviewer. See docs/builtin.md."""
