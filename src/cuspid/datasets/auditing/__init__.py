"""Finding what would make a dataset mislead: copies, leaks, conflicts and shortcuts."""
