"""From a file's bytes to a `Document`. A format is one module, and one line in `registry`."""
