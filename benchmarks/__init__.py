"""Measurements against the targets in docs/benchmarks.md and docs/builtin.md."""
