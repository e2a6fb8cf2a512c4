# The shipped adapter, in about four hours on two CPU cores. It needs photos with meta-labels.
model: HuggingFaceTB/SmolVLM-256M-Instruct
rank: 12
projector_rank: 48
adapter_dtype: float16
max_pixels: 147456
augment: 1
checkpointing: false
compile: true
save_minutes: 3
preset: {asks_for_boxes: false, takes_evidence: false, max_tokens: 256}

stages:
  sft: &sft
    data:
      - {stage: sft, kinds: [imported], take: 8500}
      - {stage: sft, kinds: [classes], langs: [en], take: 2000}
      - {stage: alignment, kinds: [captions], langs: [en], views: &photos [photo, front, upper, lower], take: 1500}
      - {stage: sft, kinds: [vqa], langs: [en], take: 900}
      - {stage: sft, kinds: [yes_no], langs: [en], views: *photos, take: 3800}
      - {stage: sft, kinds: [reasons], langs: [en], views: *photos, take: 600}
      - {stage: sft, kinds: [trace, verdicts], views: *photos, take: 340, reword: true}
      - {stage: sft, kinds: [yes_no], langs: [zh], views: *photos, take: 400}
      - {stage: sft, kinds: [reasons], langs: [zh], views: *photos, take: 150}
      - {stage: alignment, kinds: [captions], langs: [zh], take: 80}
      - {stage: [alignment, sft], kinds: [names, verdicts, yes_no], langs: [en], views: [panoramic], images: 30}
    trains: [projector, language]
    head_start: labels
    optimizer: muon
    learning_rate: 2.0e-3
    projector_learning_rate: 2.0e-5
    warmup: 0.01
    schedule: linear
    pack: 512
    batch: 2
    epochs: 0.8
  practice:
    <<: *sft
    data:
      - {stage: sft, kinds: [imported], take: 9200}
      - {stage: sft, kinds: [classes], langs: [en], take: 2200}
      - {stage: alignment, kinds: [captions], langs: [en], views: *photos, take: 2200}
      - {stage: sft, kinds: [vqa], langs: [en], take: 1400}
      - {stage: sft, kinds: [yes_no], langs: [en], views: *photos, take: 4800}
      - {stage: sft, kinds: [yes_no], langs: [en], views: *photos, take: 2000, balance: true}
      - {stage: sft, kinds: [reasons], langs: [en], views: *photos, take: 400}
      - {stage: sft, kinds: [trace, verdicts], views: *photos, take: 120, reword: true}
      - {stage: sft, kinds: [yes_no], langs: [zh], views: *photos, take: 200}
      - {stage: sft, kinds: [reasons], langs: [zh], views: *photos, take: 60}
      - {stage: alignment, kinds: [captions], langs: [zh], take: 30}
      - {stage: [alignment, sft], kinds: [names, verdicts, yes_no], langs: [en], views: [panoramic], images: 10}
    head_start: false
    learning_rate: 1.5e-3
    warmup: 0.02
    epochs: 1

measure: {langs: [en], views: *photos, share: 0.1, questions: 120, choices: 100, lists: 30, traces: 5, max_tokens: 200, batch: 10}
