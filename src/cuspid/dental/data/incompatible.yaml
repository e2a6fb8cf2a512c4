# Findings that can hardly both be true of one patient. Model-written, on clinical grounds.
# Each half of a pair is a task and its answer.
pairs:
  - [[skeletal_classification, II], [angles_classification, III]]
  - [[skeletal_classification, III], [angles_classification, II]]
  - [[skeletal_classification, II], [canine_relationship, III]]
  - [[skeletal_classification, III], [canine_relationship, II]]
  - [[angles_classification, II], [canine_relationship, III]]
  - [[angles_classification, III], [canine_relationship, II]]
  - [[deep_overjet, "yes"], [angles_classification, III]]
  - [[deep_overjet, "yes"], [skeletal_classification, III]]
  - [[deep_overjet, "yes"], [anterior_crossbite, "yes"]]
  - [[deep_overbite, "yes"], [open_bite, "yes"]]
  - [[maxillary_protrusion, "yes"], [maxillary_hypoplasia, "yes"]]
  - [[mandibular_protrusion, "yes"], [mandibular_retrognathism, "yes"]]
# A cephalogram measures these for the whole mouth, so its no disputes a photo's yes.
measured: [deep_overjet, deep_overbite]
