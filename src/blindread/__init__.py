"""See what a reader who has only the text takes from it."""
