# Short notes on each condition, for built data. They are model-written, in both languages, and no
# dentist has checked them. docs/conditions.md has the keys.

caries:
  look: a brown, dark or cavitated area of tooth surface
  xray: a radiolucent area in the crown or neck of a tooth
  about: Caries is the loss of tooth mineral to acids from bacteria. It starts in fissures, between teeth or along the gum line, and spreads from enamel into dentine.
  care: fluoride and dietary advice while the surface is intact, and a restoration once it has broken down
  zh: {look: 牙面有褐色、黑色或成洞的区域, xray: 牙冠或牙颈部有低密度影, about: 龋坏是细菌产酸造成的牙体硬组织破坏，好发于窝沟、邻面和牙颈部。}
periodontal_disease:
  look: swollen or drawn-back gums round teeth that look lengthened
  xray: alveolar bone that ends well short of the necks of the teeth
  about: Periodontitis is an inflammation that destroys the ligament and bone that hold a tooth. Probing confirms it.
  care: periodontal charting, cleaning below the gum line and regular maintenance
  zh: {look: 牙龈肿胀或退缩，临床牙冠变长, xray: 牙槽骨高度明显低于牙颈部, about: 牙周病是破坏牙周膜和牙槽骨的慢性炎症，需经探诊确认。}
wedge_shaped_defect:
  look: a smooth, V-shaped notch at the neck of a tooth
  about: A wedge-shaped defect is a hard, clean-walled loss of tooth at the gum line, linked to brushing, acid and bite forces.
  care: gentler brushing, and a bonded restoration if it is deep or sensitive
  zh: {look: 牙颈部有表面光滑的V形凹陷, about: 楔状缺损是牙颈部的非龋性硬组织丧失，与刷牙方式、酸和咬合力有关。}
demineralization:
  look: matt, chalky white patches on the enamel
  about: Demineralized enamel has lost mineral below an intact surface, which makes it scatter light.
  care: fluoride, better cleaning and review
  zh: {look: 釉质表面有无光泽的白垩色斑块, about: 脱钙是釉质表层下的矿物质丧失，牙面尚完整。}
soft_deposit:
  look: loose white or yellowish material on the teeth near the gums
  about: Soft deposit is a mix of food, cells and bacteria that a water spray or a brush removes.
  care: instruction in brushing and in cleaning between the teeth
  zh: {look: 近龈缘的牙面附有松软的白色或淡黄色物质, about: 软垢由食物残渣、脱落细胞和细菌组成，可以刷去。}
tooth_wear:
  look: flattened cusps or incisal edges
  about: Wear is tooth surface lost to friction. As it advances, yellow dentine shows through the enamel.
  care: finding the cause, monitoring, and a night guard or restorations if it progresses
  zh: {look: 牙尖或切缘变平, about: 牙磨损是摩擦造成的牙体硬组织丧失，较重时牙本质暴露。}
impacted_tooth:
  look: a tooth that has not reached its normal place in the arch
  about: An impacted tooth is kept from erupting by bone, a neighbour or its own tilt. Third molars are the usual ones.
  care: an assessment of its position and symptoms, then monitoring, exposure or removal
  zh: {look: 有牙未能萌出到正常位置, about: 阻生牙因骨、邻牙阻挡或自身倾斜而不能正常萌出，多见于第三磨牙。}
prosthetic_crown:
  look: a tooth covered by an even metal or ceramic surface
  xray: a sharply edged radiopaque cap over a tooth
  about: A prosthetic crown replaces the whole outer surface of a tooth and ends in a margin near the gum.
  care: a check of its margins at each recall
  zh: {look: 牙冠被均匀的金属或瓷面覆盖, xray: 牙冠被边界清楚的高密度影包绕, about: 修复冠覆盖整个牙冠，边缘止于龈缘附近。}
root_canal_therapy:
  look: a radiopaque line along the canal of a root
  about: Root canal therapy replaces the pulp with a radiopaque material, ideally to within two millimetres of the apex.
  care: radiographic review of the bone round the apex
  zh: {look: 根管内有条状高密度影, about: 根管治疗以阻射材料充填根管，理想止点距根尖两毫米以内。}
fillings:
  look: a patch of metal or tooth-coloured material set into a tooth
  xray: a sharply edged radiopaque area within the crown of a tooth
  about: A filling replaces part of a tooth. Amalgam is very radiopaque, and composite less so.
  care: a check of its margins at each recall
  zh: {look: 牙面嵌有金属色或牙色材料, xray: 牙冠内有边界清楚的高密度影, about: 填充物用于修复部分牙体，银汞阻射明显，树脂稍弱。}
prosthetic_bridge:
  look: joined artificial teeth that span a gap
  xray: joined radiopaque units, at least one of them without a root
  about: A bridge carries a false tooth on the teeth or implants beside a gap.
  care: cleaning under the false tooth, and a check of its supports
  zh: {look: 相连的人工牙跨过缺牙区, xray: 数个高密度冠影相连，其中有的下方无牙根, about: 连接桥借助缺隙旁的基牙或种植体支持桥体。}
apical_periodontitis:
  look: a radiolucent area round the tip of a root
  about: Apical periodontitis is inflammation at a root's tip, nearly always from an infected pulp. The lamina dura there is lost.
  care: pulp tests, then root canal treatment or extraction
  zh: {look: 根尖周围有低密度影, about: 根尖周炎多由感染的牙髓引起，根尖区硬骨板常消失。}
residual_root:
  look: a root with little or no crown left on it
  about: A residual root is what stays in the jaw after a tooth's crown has decayed or broken away.
  care: extraction, unless enough sound root is left to restore
  zh: {look: 牙冠基本丧失，仅余牙根, about: 残根是牙冠因龋坏或折断丧失后留在颌骨内的牙根。}
implant:
  look: a threaded, strongly radiopaque post in the jaw
  about: An implant is a metal or ceramic screw that takes the place of a root and has no ligament round it.
  care: probing and a check of the bone level at recall
  zh: {look: 颌骨内有带螺纹的柱状高密度影, about: 种植体是代替牙根的人工植入物，周围没有牙周膜间隙。}
residual_crown:
  look: a tooth that has lost most of its crown
  about: A residual crown is a tooth whose crown is largely destroyed, with some walls still standing.
  care: a judgement of whether it can be restored, then rebuilding or extraction
  zh: {look: 牙冠大部分缺损, about: 残冠指牙冠大部分破坏，但仍有部分牙壁存留。}
insufficient_space_for_primary_tooth_eruption:
  look: a gap in a child's arch that is narrower than the tooth due to erupt into it
  about: When neighbours drift or the jaw is small, a developing tooth lacks the room to come through in line.
  care: a space analysis, and keeping or regaining space
  zh: {look: 牙列中的间隙窄于待萌牙的宽度, about: 邻牙移位或颌骨较小时，发育中的牙没有足够位置萌出。}
calculus:
  look: hard-looking yellow or brown deposits on the teeth near the gum line
  xray: small radiopaque spurs at the necks of the teeth
  about: Calculus is mineralised plaque. It gathers most near the salivary ducts, and cannot be brushed off.
  care: scaling and advice on daily cleaning
  zh: {look: 龈缘附近的牙面附有黄色或褐色硬质沉积物, xray: 牙颈部有小刺状高密度影, about: 牙结石是矿化的菌斑，刷牙不能去除。}

types_of_malocclusion:
  about: A malocclusion is described by the fit of the teeth within each arch, and of the arches from front to back, up and down, and across.
  zh: {about: 错合类型从牙弓内排列以及矢状、垂直和横向关系来描述。}
facial_profile:
  about: The profile follows from how far forward each jaw lies in relation to the base of the skull.
  zh: {about: 面型取决于上下颌骨相对于颅底的前后位置。}
angles_classification:
  about: The Angle class compares the upper first molar's mesiobuccal cusp with the lower first molar's buccal groove. In Class I they meet, in Class II the cusp lies in front, and in Class III behind.
  zh: {about: 安氏分类看上颌第一磨牙近中颊尖与下颌第一磨牙颊沟的关系：相对为I类，颊尖偏近中为II类，偏远中为III类。}
canine_relationship:
  about: In Class I the upper canine's tip falls between the lower canine and first premolar. In Class II it lies further forward, and in Class III further back.
skeletal_classification:
  about: The skeletal class compares the two jaws from front to back, most often by the ANB angle. A large angle means Class II, and a small or negative one Class III.
  zh: {about: 骨性分类反映上下颌骨的前后关系，常依据ANB角：偏大为II类，偏小或为负值为III类。}
dental_crowding:
  look: teeth that overlap or stand out of the arch
  about: Crowding arises when the teeth together are wider than the arch that holds them.
  care: an orthodontic assessment with a space analysis
  zh: {look: 牙齿相互重叠或错出牙弓, about: 牙量大于骨量时出现拥挤。}
dental_spacing:
  look: gaps between neighbouring teeth
  about: Spacing means that neighbours do not touch although no tooth has been lost between them.
  care: closure with an appliance or with bonding, if the patient wishes
  zh: {look: 相邻牙之间有空隙, about: 牙列间隙指没有缺牙而邻牙互不接触。}
deep_overbite:
  look: upper incisors that cover much of the lower ones
  about: An overbite is deep when the upper incisors hide more than about a third of the lower crowns.
  care: an orthodontic assessment, and a check that the incisors do not injure the gums
  zh: {look: 上切牙盖过下切牙过多, about: 上切牙盖过下切牙唇面三分之一以上为深覆合。}
deep_overjet:
  look: upper incisors that stand well in front of the lower ones
  about: An overjet above about three millimetres is increased, and exposes the upper incisors to injury.
  care: an orthodontic assessment with a cephalogram
  zh: {look: 上切牙明显位于下切牙前方, about: 上下切牙的水平距离超过约三毫米为深覆盖。}
open_bite:
  look: a vertical gap between upper and lower teeth while the others meet
  about: An open bite comes from a sucking or tongue habit, or from the vertical growth of the jaws.
  care: stopping any habit, and an orthodontic assessment
  zh: {look: 咬合时部分上下牙之间有垂直间隙, about: 开合与吮指、吐舌习惯或颌骨垂直向生长有关。}
dental_protrusion:
  look: incisors that lean forward on their jaws
  about: In dental protrusion the incisors, not the jaws, lie too far forward, and often push the lips out.
  care: an orthodontic assessment with a cephalogram
  zh: {look: 切牙明显唇倾, about: 牙前突是切牙而非颌骨位置靠前，常使嘴唇突出。}
maxillary_protrusion:
  look: an upper jaw that lies forward of its usual place
  about: A protrusive maxilla carries A-point forward and raises the SNA angle.
  care: an orthodontic assessment, with a surgical opinion in marked adult cases
  zh: {look: 上颌骨位置靠前, about: 上颌前突时A点前移，SNA角增大。}
maxillary_hypoplasia:
  look: a small or set-back upper jaw with a flat midface
  about: An underdeveloped maxilla leaves A-point back and lowers the SNA angle.
  care: early orthodontic referral in a child, and a surgical opinion in an adult
  zh: {look: 上颌骨偏小或靠后，面中部平坦, about: 上颌发育不足时A点靠后，SNA角减小。}
mandibular_protrusion:
  look: a lower jaw and chin that lie forward of their usual place
  about: A protrusive mandible carries B-point forward and raises the SNB angle.
  care: an orthodontic assessment, with a surgical opinion once growth ends
  zh: {look: 下颌骨和颏部位置靠前, about: 下颌前突时B点前移，SNB角增大。}
mandibular_retrognathism:
  look: a lower jaw that sits behind its usual place
  about: A set-back mandible leaves B-point back, lowers the SNB angle and makes the profile convex.
  care: a functional appliance during growth, or a surgical opinion afterwards
  zh: {look: 下颌骨位置靠后, about: 下颌后缩时B点靠后，SNB角减小，侧貌较凸。}
anterior_crossbite:
  look: lower front teeth that bite in front of the upper ones
  about: An anterior crossbite may come from tipped teeth, a forward slide of the jaw, or the jaws' sizes.
  care: early orthodontic correction
  zh: {look: 下前牙咬在上前牙的唇侧, about: 前牙反合可为牙性、功能性或骨性。}
posterior_scissor_bite:
  look: upper back teeth that pass wholly outside the lower ones
  about: In a scissor bite the chewing surfaces miss each other, so that the teeth can over-erupt.
  care: orthodontic uprighting of the teeth involved
  zh: {look: 上后牙完全咬在下后牙的颊侧, about: 后牙锁合时上下牙的咬合面不接触。}
posterior_crossbite:
  look: upper back teeth that bite inside the lower ones
  about: A posterior crossbite most often reflects a narrow upper arch, and can make the jaw shift as it closes.
  care: an orthodontic assessment for widening the upper arch
  zh: {look: 上后牙颊尖咬在下后牙颊尖的舌侧, about: 后牙反合多因上牙弓狭窄，可伴下颌偏移。}
midline_deviation:
  about: The midlines are normal when the contacts between the upper and the lower central incisors line up.
  zh: {about: 上下中切牙的邻接线对齐时，中线正常。}
sagittal_relationship:
  about: The sagittal relationship is the front-to-back fit of the arches, judged at the first molars, canines and incisors.
  zh: {about: 矢状关系是上下牙弓的前后关系，依据第一磨牙、尖牙和切牙判断。}

missing_tooth:
  look: a gap in the arch where a tooth would stand
  about: A tooth may be absent because it was removed, was lost or never formed. Its neighbours tend to drift into the gap.
  care: a discussion of replacing it, closing the gap or leaving it
mixed_dentition:
  look: primary teeth together with permanent ones
  about: Between about six and twelve years of age, permanent teeth develop under the primary ones and replace them.
  care: monitoring of eruption
gingivitis:
  look: red, puffy gum along the teeth
  about: Gingivitis is the gum's reaction to bacteria at its margin. The gum reddens, swells and bleeds easily, and recovers with cleaning.
  care: professional cleaning and better daily brushing and flossing
oral_ulcer:
  look: a break in the mucosa with a pale floor and a red rim
  about: An ulcer is a loss of the surface epithelium, most often aphthous or from injury. Most heal within two weeks.
  care: removing any irritant, pain relief, and referral if it lasts three weeks
tooth_discoloration:
  look: teeth with an abnormal yellow, brown, grey or patchy colour
  about: Stain on the surface comes from food, drink or tobacco. Colour within a tooth comes from its development, age or a dead pulp.
  care: polishing and a search for the cause before any bleaching
oral_squamous_cell_carcinoma:
  look: disordered squamous cells with large, uneven nuclei that grow in sheets or islands
  about: Squamous cell carcinoma is defined by atypical epithelium that invades the connective tissue. Keratin pearls mark the better differentiated kind.
  care: urgent referral to a head and neck team
oral_cancer:
  look: an irregular growth, ulcerated area or red and white patch of the mucosa
  about: A lesion that is irregular, firm or slow to heal raises the suspicion of oral cancer. Only a biopsy can confirm it.
  care: urgent referral to a specialist for biopsy
normality:
  look: tissues of even colour and regular form
  about: Healthy tissue has a regular structure, an even colour and an unbroken surface.
  care: routine recall
orthodontic_treatment:
  look: an appliance on the teeth
  about: Orthodontic appliances move teeth by light, lasting forces, and make cleaning harder.
  care: careful cleaning and regular visits to the orthodontist
fenestration_and_dehiscence:
  look: a root whose outline stands out through thin gum
  about: A fenestration is a window in the bone over a root; a dehiscence runs from the bone's edge. Cone-beam imaging or surgery confirms either.
  care: a periodontal opinion before the tooth is moved
tooth_torsion:
  look: a tooth turned about its long axis
  about: A rotated tooth meets its neighbours with the wrong surfaces, and tends to turn back after correction.
  care: orthodontic alignment with long retention
invisible_orthodontic_attachment:
  look: small tooth-coloured bumps on the teeth, or a clear tray over them
  about: Attachments are bonded shapes that give a clear aligner its grip.
  care: a check that none has come off
tooth_emergence:
  look: a tooth that is only partly through the gum
  about: An erupting tooth stands below its neighbours, often with a flap of gum over it.
  care: careful cleaning and monitoring
cast_orthodontic_appliance:
  look: a rigid metal framework fixed to several teeth
  about: Cast appliances join teeth into one unit, to widen an arch or to hold it still.
  care: a check of its cement and of the gum beneath it
tooth_misalignment:
  look: teeth that stand out of the line of the arch
  about: A misaligned tooth is tipped or displaced towards the lip, cheek or tongue.
  care: an orthodontic assessment
orthodontic_brace:
  look: small metal or ceramic blocks on the teeth, joined by a wire
  about: Brackets pass the force of an archwire to each tooth.
  care: careful cleaning and regular adjustment
fixed_orthodontic_device:
  look: bands, wires or hooks fixed to the teeth
  about: A fixed device moves or holds teeth, and the patient cannot take it out.
  care: a check that it is firm and clean
dental_plaque:
  look: a dull, pale film on the teeth near the gums
  about: Plaque is a film of bacteria that forms again within hours of brushing. A disclosing dye shows it best.
  care: instruction in brushing and in cleaning between the teeth
pulpitis:
  look: a deep radiolucency in a crown that reaches or nears the pulp
  about: Pulpitis is inflammation of the pulp. A radiograph shows only its likely cause; symptoms and pulp tests make the diagnosis.
  care: pulp tests, then vital pulp therapy or root canal treatment
bone_loss:
  look: a crest of bone that lies well below the necks of the teeth
  about: The crest normally lies within two millimetres of the cemento-enamel junction. It may be lost evenly or in angular defects.
  care: periodontal charting and treatment
leukoplakia_without_dysplasia:
  look: thickened, keratinised epithelium whose layers are orderly
  about: In a white patch without dysplasia the keratin is thick, but the cells mature normally.
  care: stopping tobacco, and regular review
leukoplakia_with_dysplasia:
  look: keratinised epithelium with disordered layers and dark, uneven nuclei
  about: Dysplasia is atypia that stays above the basement membrane. It is graded by how much of the epithelium it takes up.
  care: specialist follow-up, and often excision
oral_submucous_fibrosis:
  look: thin epithelium over dense, glassy collagen with few vessels
  about: Submucous fibrosis is a scarring of the mucosa that follows chewing areca nut, and can turn malignant.
  care: stopping areca nut, and specialist follow-up
healthy_epithelial_nucleus:
  look: a small, smooth, evenly stained nucleus in ample cytoplasm
  about: A mature squamous cell has a small, regular nucleus with fine chromatin.
abnormal_epithelial_nucleus:
  look: an enlarged, dark nucleus with an uneven outline
  about: A nucleus that is large for its cell, dark and irregular is a sign of atypia.
blood_cell_nucleus:
  look: a very small, dense nucleus, round or lobed
  about: White blood cells are much smaller than squamous cells. Neutrophils have lobed nuclei, and lymphocytes round ones.
reactive_cell_nucleus:
  look: a slightly enlarged nucleus that keeps a smooth outline
  about: Irritation enlarges nuclei, but their chromatin stays fine and even.
dividing_nucleus:
  look: condensed chromosomes with no nuclear membrane round them
  about: Cells normally divide only near the base of the epithelium, so a dividing cell in a smear deserves attention.

malocclusion:
  look: teeth that are out of line or do not meet as they should
  about: Malocclusion is any marked departure from well aligned teeth that fit together.
  care: an orthodontic assessment
gingival_recession:
  look: a gum margin that has drawn back from the crown
  about: Recession bares the root, which makes a tooth look long and can make it sensitive.
  care: gentle brushing, monitoring, and a graft in selected cases
gingival_swelling:
  look: gum that is thickened and rounded
  about: Gums swell with inflammation, with some drugs and with hormonal change.
  care: professional cleaning, and a search for other causes if it persists
tooth_fracture:
  look: a tooth with a piece broken from it
  about: A fracture leaves a sharp-edged defect, and may involve enamel, dentine or the pulp.
  care: pulp tests and a restoration
tooth_erosion:
  look: smooth, glazed or cupped tooth surfaces
  about: Erosion is tooth dissolved by acid from the diet or the stomach.
  care: finding and reducing the source of acid
fluorosis:
  look: white flecks or brown mottling on matching pairs of teeth
  about: Fluorosis comes from too much fluoride while the enamel forms.
  care: cosmetic treatment only, if the patient wishes
veneer_or_inlay:
  look: a fitted piece of ceramic or metal that replaces part of a tooth's surface
  about: Veneers and inlays are made outside the mouth and bonded in.
  care: a check of its margins at each recall
removable_denture:
  look: artificial teeth on an acrylic or metal base
  about: A denture rests on the gums, and a partial one also grips the remaining teeth with clasps.
  care: a check of its fit and of the mucosa under it
oral_wound:
  look: a cut, socket or stitched site in the soft tissue
  about: A wound in the mouth first fills with clot, then turns pale with fibrin as it heals.
  care: keeping it clean, and a review of healing
supernumerary_tooth:
  look: a tooth beyond the normal number
  about: An extra tooth is often small and conical, and can block its neighbours.
  care: imaging, and removal if it disturbs other teeth
cold_sore:
  look: small blisters or a crust on or beside the lip
  about: A cold sore is a recurrence of herpes simplex virus, and heals in about ten days.
  care: an antiviral cream started early
gingivostomatitis:
  look: red, sore gums or mucosa, often with small erosions
  about: Gingivostomatitis is a widespread inflammation of the gums and mucosa, most often a first infection with herpes simplex virus.
  care: fluids, pain relief and review
oral_lichen_planus:
  look: white lines or patches on the mucosa, with or without red areas
  about: Lichen planus is a long-lasting immune condition whose lacy white lines do not wipe off, and usually lie on both sides.
  care: specialist confirmation, a topical steroid if it is sore, and regular review
oral_candidiasis:
  look: creamy white patches or a white coating on the mucosa
  about: Thrush is an overgrowth of Candida. Its patches wipe off and leave a red surface.
  care: an antifungal, and a search for the underlying cause
cvm_stage:
  about: The CVM stage is read from the second to fourth cervical vertebrae. Their lower borders become concave one after another, and the bodies of the third and fourth grow from wedges into tall rectangles.
