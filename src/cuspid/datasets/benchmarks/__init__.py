"""The files of the DentVLM, MetaDent and MMOral benchmarks."""
