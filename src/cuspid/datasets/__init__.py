"""Cuspid's dataset format, and importers for other formats."""
