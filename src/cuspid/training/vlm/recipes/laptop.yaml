# The four stages, sized for a CPU: small images, a frozen vision encoder, and short answers.
model: HuggingFaceTB/SmolVLM-256M-Instruct
method: lora
rank: 8
projector_rank: 32
adapter_dtype: float16
max_pixels: 65536
checkpointing: false
save_minutes: 3
only: {langs: [en]}
preset: {asks_for_boxes: false, takes_evidence: false, max_tokens: 256}

# SmolVLM's language weights are large, so its adapters need high rates to move them.
stages:
  knowledge:
    data: [{stage: knowledge}]
    trains: [language]
    learning_rate: 1.0e-3
    batch: 4
  alignment:
    data:
      - {stage: alignment, kinds: [names], views: [photo]}
      - {stage: alignment, kinds: [names], views: [panoramic, histology], images: 60}
    trains: [projector, language]
    head_start: true
    learning_rate: 2.0e-3
    projector_learning_rate: 2.0e-5
    batch: 8
  sft:
    data:
      - stage: labels
        tasks: [calculus, caries, gingivitis, missing_tooth, oral_ulcer, tooth_discoloration]
        views: [photo]
        take: 3240
        balance: true
        reword: true
      - {stage: labels, views: [photo], take: 264, balance: true, reword: true}
      - {stage: alignment, kinds: [names], views: [photo], take: 120}
      - {stage: sft, kinds: [verdicts], views: [photo], take: 204, reword: true}
      - {stage: sft, kinds: [trace], views: [photo], take: 180, reword: true}
      - {stage: sft, kinds: [vqa, dialogues], views: [photo], take: 72}
      - {stage: alignment, kinds: [captions], views: [photo], take: 36}
      - {stage: [alignment, sft], kinds: [captions, trace], images: 48, take: 48, reword: true}
    trains: [projector, language]
    learning_rate: 2.0e-3
    projector_learning_rate: 1.0e-5
    warmup: 0.03
    batch: 12
  rl:
    data: [{stage: rl, kinds: [trace, verdicts], views: [photo], take: 36, reword: true}]
    trains: [language]
    learning_rate: 1.0e-4
    warmup: 0.05
    batch: 6
    accumulation: 2
    grpo: {max_tokens: 200, trials: 5}

measure: {traces: 80, max_tokens: 200, batch: 40}
