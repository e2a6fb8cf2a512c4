"""Running, scoring and comparing models on benchmarks."""
