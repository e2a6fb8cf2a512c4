"""Reading an intraoral photo: its view, its teeth, its conditions and the bite."""

from cuspid.reading.photo.reading import read_photo

__all__ = ["read_photo"]
