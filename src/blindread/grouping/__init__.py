"""What a panel's readings amount to, as pure functions."""
