"""Requests that may hold the source and the corrections."""
