"""The jobs, and the runner that asks seats for whatever the log still lacks."""
