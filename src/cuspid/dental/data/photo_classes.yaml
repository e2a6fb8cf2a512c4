# MetaDent's 18 classes of intraoral findings. The scope notes and the map to conditions are ours.
C1: {name: Dental caries, scope: "clear decay; white spots alone do not count", conditions: [caries, residual_crown]}
C2: {name: "Non-carious, unrestored tooth defect", scope: "a chip, break or notch at the neck; wear does not count", conditions: [tooth_fracture, wedge_shaped_defect]}
C3: {name: Tooth wear or erosion, scope: "from any cause", conditions: [tooth_wear, tooth_erosion]}
C4: {name: Gingival inflammation, scope: "red and swollen gums", conditions: [gingivitis, gingival_swelling, periodontal_disease]}
C5: {name: Gingival recession, scope: "exposed roots or black triangles", conditions: [gingival_recession]}
C6: {name: Dental plaque or calculus, scope: "deposits other than food", conditions: [dental_plaque, calculus, soft_deposit]}
C7: {name: Tooth discoloration, scope: "stains, fluorosis, a dark tooth or chalky spots", conditions: [tooth_discoloration, fluorosis, demineralization]}
C8: {name: Partial edentulism, scope: "a tooth is gone, root and all, and not replaced", conditions: [missing_tooth]}
C9: {name: Residual root, scope: "only the root is left", conditions: [residual_root]}
C10: {name: Dental filling, scope: "any direct filling", conditions: [fillings]}
C11: {name: Fixed prosthesis, scope: "a crown, bridge, veneer or inlay", conditions: [prosthetic_crown, prosthetic_bridge, veneer_or_inlay]}
C12: {name: Removable denture, scope: "partial or complete", conditions: [removable_denture]}
C13: {name: Interdental spacing, scope: "gaps where no tooth is missing", conditions: [dental_spacing]}
C14:
  name: Malocclusion or dental malalignment
  scope: "teeth that are crowded, rotated or out of line"
  conditions: [malocclusion, dental_crowding, tooth_misalignment, tooth_torsion, deep_overbite, deep_overjet, open_bite, dental_protrusion, anterior_crossbite, posterior_crossbite, posterior_scissor_bite]
C15: {name: Conventional orthodontic appliance, scope: "brackets, wires or elastics", conditions: [orthodontic_brace, fixed_orthodontic_device, cast_orthodontic_appliance]}
C16: {name: Clear aligner orthodontic appliance, scope: "aligners, their attachments or clear retainers", conditions: [invisible_orthodontic_attachment]}
C17: {name: Oral ulcer, scope: "aphthous or traumatic", conditions: [oral_ulcer]}
C18: {name: Oral wound, scope: "a socket, an injury or a surgical site", conditions: [oral_wound]}
