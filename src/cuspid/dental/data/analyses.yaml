# The named analyses, with the norms commonly taught for each. A model compiled them, and they were
# not checked against the original papers. Steiner and Tweed gave no standard deviations, so theirs
# are customary tolerances.
Steiner:
  SNA: {mean: 82, sd: 2}
  SNB: {mean: 80, sd: 2}
  ANB: {mean: 2, sd: 2}
  SN-GoGn: {mean: 32, sd: 5}
  OP-SN: {mean: 14, sd: 4}
  U1-NA: {mean: 4, sd: 2}
  U1-NA angle: {mean: 22, sd: 5}
  L1-NB: {mean: 4, sd: 2}
  L1-NB angle: {mean: 25, sd: 5}
  Pog-NB: {mean: 2, sd: 2}
  Interincisal angle: {mean: 131, sd: 6}
Downs:
  Facial angle: {mean: 87.8, sd: 3.6}
  Convexity: {mean: 0, sd: 5.1}
  A-B plane: {mean: -4.6, sd: 3.7}
  FMA: {mean: 21.9, sd: 3.2}
  Y-axis: {mean: 59.4, sd: 3.8}
  OP-FH: {mean: 9.3, sd: 3.8}
  Interincisal angle: {mean: 135.4, sd: 5.8}
  L1-OP: {mean: 14.5, sd: 3.5}
  IMPA: {mean: 91.4, sd: 3.8}
  U1-APog: {mean: 2.7, sd: 1.8}
Tweed:
  FMA: {mean: 25, sd: 3}
  FMIA: {mean: 65, sd: 5}
  IMPA: {mean: 90, sd: 5}
