"""Exact checks: what code alone can tell of a text and its source. Pure functions."""
