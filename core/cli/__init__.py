"""fourfold-cli: the same analysis with no window."""
