"""Training and measuring the specialists."""
