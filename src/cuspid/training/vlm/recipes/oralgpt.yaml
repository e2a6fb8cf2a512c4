# OralGPT-Omni's four stages. docs/tuning.md says which values are the paper's and which are ours.
model: Qwen/Qwen2.5-VL-7B-Instruct
method: lora
rank: 8
max_pixels: 1048576
preset: {style: trace, max_tokens: 1536}

stages:
  knowledge:
    data: [{stage: knowledge}]
    trains: [language]
    learning_rate: 1.0e-5
    accumulation: 4
  alignment:
    data: [{stage: alignment}]
    trains: [projector]
    learning_rate: 1.0e-5
    accumulation: 4
  sft:
    data: [{stage: sft}]
    trains: [vision, projector, language]
    learning_rate: 1.0e-4
    accumulation: 4
  rl:
    data: [{stage: rl}]
    trains: [language]
    learning_rate: 1.0e-6
    warmup: 0.05
    steps: 2000
    batch: 4
    accumulation: 3
    grpo: {samples: 6, temperature: 0.8, trials: 5}
