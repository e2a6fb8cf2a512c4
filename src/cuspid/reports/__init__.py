"""A report as files: JSON, and one self-contained HTML page."""
