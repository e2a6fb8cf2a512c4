trains: photo-view
kind: photo_view
views: [front, left, right, upper, lower, photo]
heads:
  main: {ridge: 0.2}
purpose: >-
  Tells front, buccal, upper and lower intraoral photos from each other and from close-ups, smiles,
  portraits, drawings and casts. It also says which way up a photo is, whether the teeth are in
  occlusion, and whether they are a child's.
method: >-
  A ridge regression reads the encoder's embedding, its mean token, that of the middle, and the differences between the
  halves of the image. Buccal sides come from the order of the canine and molar boxes. Some photos
  are also shown turned. Portraits, drawings and casts have no labels, and are told by text prompts alone.
known_failures:
  - A buccal photo taken in a mirror is named as the other side. Pixels cannot tell.
  - Close-ups, smiles and frontal photos shade into each other.
  - A realistic rendering or a typodont can pass as a mouth. This was not measured.
