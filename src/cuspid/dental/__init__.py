"""Teeth, views, conditions, landmarks and reports. No models, and no reading of users' files."""
