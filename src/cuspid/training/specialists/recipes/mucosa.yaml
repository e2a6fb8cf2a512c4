trains: mucosa
conditions: [oral_cancer, oral_lichen_planus, oral_candidiasis, cold_sore, gingivostomatitis]
rare: [oral_cancer, oral_lichen_planus, oral_candidiasis, cold_sore, gingivostomatitis]
heads:
  main: {components: 256, centres: 1100, gamma: 0.6, ridge: 0.3, copies: 2}
purpose: Says whether a photo shows a suspicious lump or sore, or changes like lichen planus, thrush, a cold sore or gingivostomatitis.
method: >-
  As the main head of photo-findings, on the same features. MOD's two cancer classes are one here,
  and its canker sores are negatives, since photo-findings reports ulcers. Photos of teeth are
  negatives at a low weight. The probabilities are calibrated on MOD, where every photo shows a lesion.
known_failures:
  - It misses about a quarter of the cancers, and flags about a fifth of the other lesions. It can neither diagnose cancer nor rule it out.
  - It knows these five kinds only. Leukoplakia and other lesions get the nearest one, or none.
  - The photos come from the web at 256 x 256, mostly show advanced lesions, and have no stated histology.
