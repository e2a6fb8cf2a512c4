"""Judges of open replies."""
