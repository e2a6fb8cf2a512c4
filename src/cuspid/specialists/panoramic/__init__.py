"""Teeth, gaps, implants and findings by tooth on a panoramic."""
