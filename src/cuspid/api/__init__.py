"""The public functions, which `cuspid` exports and the commands call."""
