"""One module for each kind of specialist: its samples, its loss and its training."""
