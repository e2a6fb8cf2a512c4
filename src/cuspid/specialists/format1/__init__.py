"""Everything that is kept only so that folders of format-1 models still read."""
