# Model-written captions for the encoder's text tower. scripts/export_encoder.py turns each list
# into one vector, stored beside the encoder. A condition's prior is its vector less `baseline`'s.
baseline:
  - an intraoral photograph of healthy teeth and gums
  - a close-up photo of normal, clean, well aligned teeth
  - a clinical photo of a healthy mouth
conditions:
  caries: [a photo of a tooth with dental caries, decayed teeth with dark cavities, tooth decay in the grooves of a molar]
  residual_crown: [a severely decayed broken-down tooth, a tooth whose crown is mostly destroyed by decay]
  residual_root: [a retained root stump in the gum, rotten root remnants with no crown left]
  tooth_fracture: [a chipped tooth, a broken front tooth with a fractured edge, a cracked tooth]
  wedge_shaped_defect: [abfraction lesions at the necks of the teeth, wedge-shaped cervical abrasion notches at the gum line]
  tooth_wear: [worn down teeth from grinding, dental attrition with flat biting edges and exposed dentin, dental erosion]
  demineralization: [white spot lesions on tooth enamel, chalky white decalcification marks on teeth]
  tooth_discoloration: [stained discolored teeth, teeth with brown and yellow stains, a dark discolored tooth, dental fluorosis]
  soft_deposit: [dental plaque on the teeth along the gum line, teeth with poor oral hygiene and soft plaque deposits]
  calculus: [dental calculus on teeth, tartar buildup along the gum line]
  gingivitis: [gingivitis with red swollen gums, inflamed bleeding gum margins]
  gingival_recession: [receding gums with exposed tooth roots, gingival recession and black triangles between teeth]
  missing_tooth: [a mouth with a missing tooth, a partially edentulous jaw with a gap where a tooth was extracted]
  fillings: [teeth with amalgam fillings, a molar with a dental filling, a tooth with a composite restoration]
  prosthetic_crown: [a dental crown on a tooth, porcelain fused to metal crowns and a dental bridge, a metal crown in the mouth]
  removable_denture: [a removable partial denture with clasps in the mouth, acrylic dentures with false teeth]
  dental_spacing: [teeth with gaps between them, a diastema between the front teeth]
  dental_crowding: [crowded crooked teeth, overlapping misaligned teeth that need braces]
  deep_overbite: [a deep bite with the upper teeth covering the lower teeth, a severe overbite]
  deep_overjet: [protruding upper front teeth with a large overjet, a class II malocclusion with buck teeth]
  open_bite: [an anterior open bite, front teeth that do not meet when biting]
  anterior_crossbite: [an underbite with the lower teeth in front of the upper teeth, an anterior crossbite, a class III malocclusion]
  orthodontic_brace: [teeth with metal braces, orthodontic brackets and an archwire on teeth]
  invisible_orthodontic_attachment: [teeth wearing clear plastic aligners, tooth-coloured aligner attachments bonded on teeth]
  oral_ulcer: [a mouth ulcer, an aphthous canker sore on the oral mucosa]
  oral_wound: [a bleeding tooth extraction socket, oral surgery with sutures in the gum, a laceration in the mouth]
  oral_cancer: [oral cancer, a squamous cell carcinoma tumour in the mouth]
  oral_lichen_planus: [oral lichen planus with white lacy streaks inside the cheek]
  oral_candidiasis: [oral thrush with white patches on the tongue and palate]
  cold_sore: [a cold sore on the lip, herpes labialis blisters]
  gingivostomatitis: [herpetic gingivostomatitis with sore red gums and ulcers]
scenes:
  mouth: [an intraoral photograph of teeth and gums, a close-up photo of a patient's teeth, a clinical photo of the inside of a mouth, a close-up photo of lips and tongue]
  portrait: [a portrait of a smiling person, a photo of a person's whole face with eyes and hair, a stock photo of a happy woman]
  drawing: [an illustration of teeth, a cartoon drawing of a tooth, a 3d rendering of teeth and gums, a medical diagram]
  cast: [a plaster cast model of teeth, a dental study model on a table, a plastic typodont teeth model]
  other: [a photo of food, a photo of an animal, a photo of a room or a landscape, a screenshot of text]
