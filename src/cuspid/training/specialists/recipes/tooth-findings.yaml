trains: tooth-findings
conditions: [impacted_tooth]
stages:
  main: {steps: 1000, batch: 32, learning_rate: 0.0008}
purpose: Says of each tooth on a panoramic whether it is impacted.
method: >-
  Three stages of ResNet-18 classify a 96 x 96 crop centred on each tooth that the tooth model
  found, flipped so that every tooth is seen as a lower right one. A labelled box belongs to the
  found tooth that it overlaps best. Impacted teeth and third molars are drawn more often. In the
  figures, a labelled tooth counts as a miss unless the reader says yes to it. Platt scaling on the
  val teeth gives the probabilities.
known_failures:
  - Nearly all labelled impactions are third molars. Impacted canines and premolars are often missed by this model; the reader marks a deep-lying one as uncertain from its geometry.
  - The sources disagree on upright, partly erupted third molars, and both label some third molars that are still developing.
