"""One module for each kind of specialist: how it is calibrated and measured."""
