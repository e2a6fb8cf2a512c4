trains: photo-view
heads:
  main: {components: 128, centres: 1400, gamma: 0.3, ridge: 0.2, copies: 4}
purpose: Tells front, left, right, upper and lower intraoral photos from each other and from close-ups, and which way up they are.
method: >-
  The head reads the backbone's class token and three columns of cells at 140 x 140, for the photo
  and its mirror image. Buccal sides come from the order of the canine and molar boxes; the other
  views are model-labelled. Copies are mirrored, turned, and set in a wider frame. An unclear photo is
  tried again on its middle, and a turned one in all four positions. The retry on the middle was
  added after seeing the errors on DentVLM's sample, where 21 of 30 were right without it; so that
  figure is not a blind one.
known_failures:
  - A buccal photo taken in a mirror is named as the other side. Pixels cannot tell.
  - It has seen about 20 photos of each arch, and confuses upper with lower more than any other pair.
  - A wide shot with the mouth off centre, or at low resolution, is often called a plain photo.
