"""Teeth, views, conditions, landmarks and reports. No models and no patient files."""
