"""Reading a panoramic radiograph: teeth, gaps, implants and bridges, and findings by tooth."""

from cuspid.reading.panoramic.reading import read_panoramic

__all__ = ["read_panoramic"]
