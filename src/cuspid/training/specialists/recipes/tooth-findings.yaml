trains: tooth-findings
kind: tooth_classifier
views: [panoramic]
conditions: [impacted_tooth]
stages:
  main: {steps: 2400, batch: 32, learning_rate: 0.001}
purpose: Says of each tooth on a panoramic whether it has a condition, by default impaction.
method: >-
  Three stages of ResNet-18 classify an 80 x 128 crop round each tooth that the tooth model found, and
  round each possible stump. Every crop is flipped to look like a lower right tooth, has the tooth's
  mask as a second channel, and takes its tones from the whole film. Augmentation changes framing,
  tone, sharpness, noise and compression, and rare findings are drawn more often. An uncertain label,
  or one on which two datasets disagree, is a soft target. A condition that is labelled for the whole
  film is taught to each of its teeth, and answered by their mean. Platt scaling on the val teeth
  gives the probabilities. A labelled tooth that was not found counts as a miss.
