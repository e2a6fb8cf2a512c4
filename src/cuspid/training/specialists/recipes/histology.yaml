trains: histology
kind: image_head
views: [histology]
conditions: [oral_squamous_cell_carcinoma]
heads:
  main: {ridge: 0.07, middle: false}
purpose: Says whether an H&E field of oral mucosa resembles squamous cell carcinoma or normal epithelium.
method: >-
  A ridge regression reads the encoder's embedding and its mean token, for the whole field squeezed to
  384 x 384. Platt scaling on val and the cross-validated train split gives the probability.
known_failures:
  - It can neither diagnose carcinoma nor rule it out. It knows no dysplasia, no other disease, no cytology and no whole slide.
  - Some fields that are labelled carcinoma show only normal-looking epithelium, and two nearly identical val fields have opposite labels.
  - One laboratory, with no patient ids, so train and val may share patients.
