"""Trains the `builtin` reviewer. See docs/builtin.md."""
