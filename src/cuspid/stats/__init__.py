"""Intervals for measured figures."""
