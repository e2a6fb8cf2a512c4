trains: landmarks
kind: landmarks
views: [lateral]
stages:
  coarse: {steps: 1500, batch: 8, learning_rate: 0.0015}
  fine: {steps: 3000, batch: 32, learning_rate: 0.0015}
purpose: Places the 19 ISBI landmarks on a lateral cephalogram, with `model.onnx` and `fine.onnx`.
method: >-
  The coarse network (three stages of ResNet-18, two attention blocks, a feature pyramid) gives a
  heat map per landmark on a 224 x 224 canvas. It looks three times, each time framed on the face
  that it last found, on the image and on its mirror image; the clearer side gives the facing. The
  fine network then reads a 96 x 96 patch around each point at two zooms. Patches are sized by the
  face, so no scale is needed. Augmentation changes field of view, tilt, tone curve, sharpness and
  noise, and each training patch is a bent blend of two patients' patches. Each landmark's
  median offset on val is stored in the manifest and added to its answers; the figures use offsets
  fitted on the other val images only. The mean absolute error of each measure on val is stored in the manifest, and decides
  what a report calls borderline.
known_failures:
  - All training images come from one film device. Error on other devices is not measured, as there are no labels for them, and is probably larger.
  - Gonion, Porion, Orbitale, A-point and Soft Tissue Pogonion are the least exact points; raters disagree on them too.
  - Where the soft-tissue profile is burnt out or cropped, its points are guesses.
  - It places no incisor apices or molars. The reader estimates those from these 19 points.
