"""What the formats that map keys to strings share: JSON, YAML, and Apple's `.strings` and `.xcstrings`."""
