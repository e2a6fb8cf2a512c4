trains: view
kind: view
stages:
  main: {steps: 800, batch: 32, learning_rate: 0.0012}
purpose: Tells the kind of image from its pixels, and whether a radiograph is turned or a negative.
method: >-
  Three stages of ResNet-18 classify the image squeezed to 160 x 160. Images that are not dental
  come from the samples that install with scikit-image and pydicom (under those projects' terms)
  and from drawn pages, patterns, cross-sections and noise. Periapicals and bitewings are imitated
  by crops of panoramics, together with any real ones in the datasets. Radiographs get random tints
  and some photos are made grey, so that colour alone does not decide.
known_failures:
  - It has seen no real periapical, bitewing or CBCT slice. Such an image may be named wrongly among these three and unknown; none of them is read further.
  - A close-up of skin, food or a face may be called an intraoral photo, and any stained section histology.
  - A frontal skull radiograph was never shown to it; the landmark model's confidence is the only guard.
  - It does not tell the five photo views apart; the photo-view head does.
