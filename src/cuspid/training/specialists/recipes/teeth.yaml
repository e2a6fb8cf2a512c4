trains: teeth
stages:
  teacher: {steps: 2000, batch: 8, learning_rate: 0.0015}
  student: {steps: 3400, batch: 8, learning_rate: 0.0012}
purpose: Outlines and numbers the permanent teeth on a panoramic radiograph.
method: >-
  Three stages of ResNet-18, two attention blocks and a feature pyramid read a 448 x 192 canvas.
  Each cell predicts whether it is tooth, where its tooth's centre is, and the tooth's number.
  A first pass finds the dentition; a second reads a close-up and its mirror image. Cells that vote
  for one centre become one tooth, and dynamic programming numbers each jaw in the order of the
  arch. Augmentation changes scale, chin tilt, tone curve, sharpness and noise, and a mirror flip
  swaps quadrants. The teacher learns from the outlined datasets. It then outlines the other
  panoramics, and the student goes on from it with both, ignoring what the teacher doubted.
known_failures:
  - Primary teeth have no labels in the training data. They are left out or take a permanent number.
  - Under long bridges and around implants, numbers can shift by one.
  - Where a tooth was lost and the space has closed, the wrong neighbour may be named as missing.
  - A mirrored panoramic gets left and right swapped; side markers are not read.
  - Supernumerary teeth get no number, and small root remnants are often overlooked.
