"""A file becomes upright 8-bit pixels, a scale and hints about its view."""
