trains: mucosa
kind: image_head
views: [front, left, right, upper, lower, photo]
conditions: [oral_cancer, oral_lichen_planus, oral_candidiasis, cold_sore, gingivostomatitis]
rare: [oral_cancer, oral_lichen_planus, oral_candidiasis, cold_sore, gingivostomatitis]
heads:
  main: {ridge: 0.7, prior: 0.3}
purpose: Says whether a photo shows a suspicious lump or sore, or changes like lichen planus, thrush, a cold sore or gingivostomatitis.
method: >-
  A ridge regression reads the encoder's embedding, its mean token and that of the middle, for the whole image squeezed to
  384 x 384. The likeness of the image to a condition's text prompts is added, and counts more the
  fewer true cases there are. An uncertain label is a soft target. Platt scaling on val and the
  cross-validated train split gives the probability, with an uncertain label as half true.
  MOD's two cancer classes are one here, and its canker sores are negatives, since photo-findings
  reports ulcers. Photos of teeth are negatives at a low weight. Sensitivity and specificity are
  measured on MOD alone, where every photo shows a lesion.
known_failures:
  - MOD is its only source of lesions, so with that source left out only the text prompts remain.
  - It can neither diagnose cancer nor rule it out. It misses some cancers, and flags some other lesions.
  - It knows these five kinds only. Leukoplakia and other lesions get the nearest one, or none.
  - The photos come from the web at 256 x 256, mostly show advanced lesions, and have no stated histology.
