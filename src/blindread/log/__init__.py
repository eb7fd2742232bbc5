"""The append-only log of events, the stores that hold it, and the folds that turn it into reports."""
