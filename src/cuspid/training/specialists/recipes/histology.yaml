trains: histology
conditions: [oral_squamous_cell_carcinoma]
heads:
  main: {components: 192, centres: 750, gamma: 0.6, ridge: 0.05, copies: 2}
purpose: Says whether an H&E field of oral mucosa resembles squamous cell carcinoma or normal epithelium.
method: >-
  As the main head of photo-findings. The whole field is squeezed to 224 x 224. Copies change its
  colour balance, resolution and compression. In one check, every slide is given the same palette.
known_failures:
  - It can neither diagnose carcinoma nor rule it out. It knows no dysplasia, no other disease, no cytology and no whole slide.
  - Some fields that are labelled carcinoma show only normal-looking epithelium, and two nearly identical val fields have opposite labels.
  - One laboratory, with no patient ids, so train and val may share patients.
