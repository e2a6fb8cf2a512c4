"""Intervals and tests for metrics."""
