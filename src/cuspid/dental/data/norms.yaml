# The default norms: values commonly taught for adults, compiled by a model and not checked against
# the original papers. Norms differ by school, age, sex and population; replace them with --norms.
name: Textbook adult ranges (Steiner, Downs, Tweed)
norms:
  SNA: {mean: 82, sd: 2}
  SNB: {mean: 80, sd: 2}
  ANB: {mean: 2, sd: 2}
  Facial angle: {mean: 88, sd: 3.5}
  Convexity: {mean: 0, sd: 5}
  A-B plane: {mean: -4.5, sd: 3.5}
  FMA: {mean: 25, sd: 3}
  SN-GoGn: {mean: 32, sd: 5}
  PP-MP: {mean: 27, sd: 4}
  Y-axis: {mean: 59.5, sd: 4}
  Gonial angle: {mean: 130, sd: 7}
  Jarabak ratio: {mean: 63.5, sd: 4}
  Lower face height: {mean: 55, sd: 2}
  S-N: {mean: 71, sd: 3}
  Overjet: {mean: 2.5, sd: 1.5}
  Overbite: {mean: 2.5, sd: 1.5}
  U1-NA: {mean: 4, sd: 2}
  L1-NB: {mean: 4, sd: 2}
  U1-APog: {mean: 3.5, sd: 2.5}
  Pog-NB: {mean: 2, sd: 2}
  Upper lip: {mean: 3.5, sd: 1.5}
  Lower lip: {mean: 2, sd: 1.5}
  U1-SN: {mean: 103, sd: 6}
  IMPA: {mean: 90, sd: 5}
  Interincisal angle: {mean: 131, sd: 6}
  FMIA: {mean: 65, sd: 5}
  U1-NA angle: {mean: 22, sd: 5}
  L1-NB angle: {mean: 25, sd: 5}
  L1-OP: {mean: 14.5, sd: 3.5}
  OP-SN: {mean: 14, sd: 4}
  OP-FH: {mean: 9.5, sd: 4}
  Wits: {mean: 0, sd: 2}
