"""Reports as text, for a person or a program. Pure functions."""
