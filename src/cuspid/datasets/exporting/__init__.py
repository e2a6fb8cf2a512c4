"""Writing a dataset in the formats that trainers and benchmarks take."""
