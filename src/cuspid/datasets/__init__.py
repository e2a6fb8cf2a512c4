"""Datasets: our format, and importing, auditing, mining, building and exporting them."""
