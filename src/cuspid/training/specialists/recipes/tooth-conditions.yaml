trains: tooth-conditions
conditions: [caries, apical_periodontitis, residual_root, fillings, prosthetic_crown, root_canal_therapy, implant, treated_tooth]
rare: [caries, apical_periodontitis, residual_root]
heads:
  main: {components: 448, channels: 64, centres: 3700, gamma: 0.5, ridge: 0.5, copies: 2}
purpose: >-
  Says of each tooth on a panoramic whether it has a filling, a crown, a root filling, an implant,
  a caries-like lesion, a periapical radiolucency, or a broken-down crown or root.
method: >-
  Each tooth that the tooth model found, and each gap, is cut out upright at 70 x 112 with its tones
  levelled, so the head never sees an image's size, border or mask. The head reads every cell of the
  backbone's sixth block. Copies of teeth with and without findings imitate other devices. The
  publishers' boxes say which teeth were treated; which treatment each had is model-labelled, so the
  figures on `treatments` measure agreement with a model. Caries is calibrated on the teeth that the
  Dhaka labellers boxed, diseased or healthy; over all teeth, an unboxed one counts as sound. A
  labelled tooth that is not found, or is on an image read as a child's, is a miss.
known_failures:
  - Caries is weak. Most teeth that it flags have no box, and its probabilities are too high for an unselected tooth. The two sources disagree on what caries looks like, and DC1000's small lesions made it worse when tried.
  - The periapical radiolucency is little better than chance; there are 29 labelled cases.
  - Treatments were learnt from one source at 512 x 256. Small or tooth-coloured fillings are often missed, and a large filling is confused with a crown.
  - A pontic is called a crown. Orthodontic bands and overlapping metal can be called fillings.
  - The source leaves some treated teeth and some root fillings unlabelled.
