"""The web app and its HTTP API: a thin door on `blindread.api`."""
