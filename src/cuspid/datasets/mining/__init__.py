"""Finding more images like a few examples, in a large folder."""
