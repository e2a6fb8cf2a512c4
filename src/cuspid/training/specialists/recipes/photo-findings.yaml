trains: photo-findings
conditions: [caries, calculus, gingivitis, oral_ulcer, tooth_discoloration, missing_tooth]
rare: [caries, calculus, gingivitis, oral_ulcer, tooth_discoloration, missing_tooth]
heads:
  main: {components: 384, centres: 2400, gamma: 0.6, ridge: 0.5, copies: 3}
  sites: {components: 160, centres: 1500, gamma: 0.5, ridge: 1, copies: 2}
purpose: Says whether an intraoral photo shows a caries-like lesion, calculus, red or swollen gums, an ulcer, discoloration or a gap, and where.
method: >-
  Every photo is squeezed to 224 x 224, and read with its mirror image. The main head reads the class
  token and the mean and spread of the cells. A second head, trained on the boxes, scores each cell;
  it gives the boxes, and its peak is added to the score. Without boxes, a heat map shows how much each
  cell raises the score. A condition's negatives are the photos outside its folder, and, at a low weight,
  the orthodontic photos. Copies of every class are shrunk, recompressed and given the steep
  contrast that the source has in some classes only. The use of the locator's peak was chosen with
  MetaDent's sample in view.
known_failures:
  - It learnt from web photos of florid disease, and misses most of the mild findings in MetaDent's sample. A no is weak evidence on a routine clinical photo.
  - A folder does not rule the other conditions out, so a second condition in a photo is often missed, and probabilities are those of being filed under it.
  - Calculus and gingivitis are confused with each other. MetaDent's class for calculus includes plaque.
  - A gap is any gap, including spacing and a child's shed tooth. Boxes are loose and name no tooth.
