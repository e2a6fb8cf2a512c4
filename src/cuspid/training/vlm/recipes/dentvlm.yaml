# DentVLM's two stages. docs/tuning.md says which values are the paper's and which are ours.
model: Qwen/Qwen2-VL-7B-Instruct
method: full
max_pixels: 6422528
max_length: 16384
preset: {style: dentvlm, asks_for_boxes: false}

stages:
  labels:
    data: [{stage: labels}]
    trains: [vision, projector, language]
    max_pixels: 262144
    learning_rate: 2.0e-5
    epochs: 3
    batch: 12
    accumulation: 16
  rationales:
    data: [{stage: rationales}]
    trains: [projector, language]
    learning_rate: 1.0e-5
    epochs: 5
    batch: 2
    accumulation: 32
