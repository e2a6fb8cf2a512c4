"""Tuning vision-language models in stages, on transformers, PEFT, TRL and Accelerate."""
