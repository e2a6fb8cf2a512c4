"""Turning labels into training data and benchmark questions."""
