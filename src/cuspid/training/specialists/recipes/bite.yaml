trains: bite
heads:
  main: {components: 320, channels: 40, centres: 2000, gamma: 0.3, ridge: 0.3, copies: 4}
  boxes: {components: 224, channels: 28, centres: 1600, gamma: 0.3, ridge: 0.2, copies: 4}
  sites: {components: 192, centres: 2000, gamma: 0.5, ridge: 0.5, copies: 2}
purpose: Gives the Angle class of the first molars and of the canines on a buccal photo.
method: >-
  One head scores each cell of the photo for the two pairs of teeth; a weak response means that they
  are hidden. A second corrects each box three times on a close-up. The main head reads every cell
  of the backbone's sixth block on the 112 x 112 close-up, mirrored to look like a right side. Quarter
  steps count as class II or III. One temperature is fitted on val, and no class is given under 45%.
  Reports quote the mean over the three classes, each against the rest.
known_failures:
  - The labels lean to molar class III. Of 605 photos with both labels, 113 pair a class III molar with a class II canine and 25 are class I in both, which is not what clinics see. Most photos are oblique, which shifts the apparent relation. The model has learnt that lean.
  - Most errors are between class I and a quarter step.
  - Where a first molar is missing or hidden, a neighbouring tooth can be taken for it.
