"""Intervals and tests for measured figures."""
