"""A case becomes a report."""
