# How dentists write conditions, beyond the names and synonyms in dental/data/conditions.yaml.
# Model-written. Commas separate the entries. Case, spaces, hyphens, plurals and British or
# American spelling make no difference.

conditions:
  caries: >-
    carie, carries, car, cavitation, cavitated, decaying, rotten, hole, ecc, secc, rampant decay,
    cavitated lesion, 龋损, 龋病, 龋蚀, 蛀, 蛀洞, 虫牙, 烂牙, 腐质, 龋患, 患龋, 洞
  periodontal_disease: >-
    perio, perio disease, periodontal pocket, pocketing, 牙周袋, 牙周疾病, 慢性牙周炎
  wedge_shaped_defect: >-
    nccl, cervical abrasion, toothbrush abrasion, cervical wear, abfraction lesion, v-shaped defect,
    v-shaped notch, wedge-shaped lesion, wedge-shaped notch, wedge lesion, 楔形缺损, 楔型缺损, 非龋性颈部缺损
  demineralization: >-
    wsl, white spot, chalky, chalky spot, decalcified, decalc, demin, 白垩斑, 白垩色, 白垩, 白垩样
  soft_deposit: food debris, debris, 食物残渣, 白垢
  tooth_wear: >-
    worn, worn down, attrited, abraded, tsl, tooth surface loss, faceting, 磨平, 磨耗面
  impacted_tooth: embedded, 埋伏, 埋伏阻生
  prosthetic_crown: >-
    cap, capped, pfm, pfz, pjc, fgc, fmc, mcc, pbc, ssc, cr, crn, endocrown, post crown,
    stainless steel crown, preformed crown, gold crown, zirconia crown, temporary crown, full crown,
    under the crown, around the crown, beneath the crown, margin of the crown, 烤瓷牙, 全瓷牙, 全瓷冠,
    金属冠, 预成冠, 临时冠, 桩冠, 桩核冠, 锆冠, 人造冠, 单冠, 联冠, 戴冠, 金冠, 瓷冠, 不锈钢冠, 牙冠修复
  root_canal_therapy: >-
    root canal, endo, rcf, rc, rctx, rct'd, rcted, re-rct, endo treated, root treated, obturated,
    obturation, gutta percha, gp, endodontic filling, endodontic therapy, root canal retreatment,
    根治, 根管治疗术, 根充物, 根管充填物, 根管内充填物, 根管再治疗, 牙胶
  fillings: fill, 补, amal, amalg, amg, 充填, 填充, 补料, 补物, 充填治疗, 充填修复, 充填材料, 银汞, 银汞合金, 汞合金
  prosthetic_bridge: >-
    fpd, bridgework, rbb, maryland, fixed bridge, bridged, 桥, 桥体, 冠桥, 固定义齿, 全瓷桥, 牙桥, 桥修复
  apical_periodontitis: >-
    parl, pap, pa lesion, pa radiolucency, pa lucency, pa pathology, periapical pathology,
    apical pathology, periapical lucency, apical lucency, periapical rarefaction, rarefying osteitis,
    periapical granuloma, apical granuloma, periapical infection, 根尖病变, 根尖周透射影, 根尖透射影,
    根尖暗影, 根尖周阴影, 根尖周暗影, 根尖肉芽肿
  residual_root: >-
    rr, root rest, root piece, remaining root, root only, only the root, only root, 残留牙根, 牙根残留,
    仅剩牙根, 仅存牙根, 只剩牙根, 仅余牙根
  implant: impl, implant fixture, 种植, 植体, 种植修复, 种植义齿
  residual_crown: broken down, 牙冠大面积缺损, 牙冠大部分缺损
  calculus: calc, calculi, subgingival calculus, supragingival calculus, 结石, 龈上结石, 龈下结石
  dental_crowding: imbrication, imbricated, 重叠
  dental_spacing: spaced, diastemata, spaces between, gaps between, gap between, 牙缝, 牙列稀疏, 稀疏
  deep_overbite: 深覆, 覆合深, 覆合过深
  deep_overjet: 覆盖大, 覆盖过大
  open_bite: aob, 前牙开合
  dental_protrusion: proclined, proclination, buck teeth, 龅牙, 唇倾
  midline_deviation: centerline shift, midline discrepancy, 中线不正, 中线不一致
  missing_tooth: >-
    miss, msg, extracted, exfoliated, avulsed, edentulous, edentulism, agenesis, congenitally absent,
    extraction space, 因龋拔除, 因龋缺失, 缺, 缺如, 已拔, 已拔除, 拔除后, 缺牙区, 缺隙, 无牙合, 无牙颌, 牙列缺失, 失牙
  gingivitis: gum inflammation, 牙龈炎症, 牙龈发炎, 龈红肿, 边缘性龈炎
  oral_ulcer: aphtha, aphthae, aphthous, ulcerated, rau, 口疮, 阿弗他, 溃疡面
  tooth_torsion: rotation, 旋转, 扭转牙
  invisible_orthodontic_attachment: >-
    aligner, invisalign, clear retainer, essix, essix retainer, 隐形牙套, 隐形矫治, 隐形矫正, 隐适美, 透明保持器
  tooth_emergence: erupting, partially erupted, partly erupted, pe, 正在萌出, 部分萌出, 初萌, 萌出不全
  tooth_misalignment: >-
    ectopic, instanding, out of line, out of the arch, linguoversion, labioversion,
    buccoversion, 排列不齐, 不齐, 不整齐, 异位, 异位萌出
  orthodontic_brace: archwire, ortho bracket, orthodontic bracket, orthodontic wire, 弓丝, 结扎丝, 钢牙套
  orthodontic_treatment: ortho, 正畸, 矫正, 矫治, 正畸中
  fixed_orthodontic_device: >-
    bonded retainer, lingual retainer, molar band, orthodontic band, orthodontic appliance,
    舌侧保持器, 舌侧丝, 带环, 固定矫治, 固定矫正, 正畸矫治器
  dental_plaque: biofilm, plq
  bone_loss: abl, bony defect, 骨丧失, 骨质吸收, 牙槽骨丧失
  malocclusion: xbite, 反合, 错合, 咬合紊乱
  gingival_recession: gum recession, recessed, 龈退缩, 根面暴露, 牙根暴露, 牙根外露, 黑三角
  gingival_swelling: gingival overgrowth, 牙龈增生, 牙龈肥大
  tooth_fracture: >-
    fracture, fx, frac, broken, cusp fracture, fractured cusp, vrf, 折裂, 折断, 冠折, 根折, 劈裂, 崩缺,
    缺角, 纵折, 纵裂, 冠根折, 断裂, 牙冠折断, 牙冠缺损, 切角缺损, 切端缺损
  tooth_erosion: acid erosion, acid wear, 酸蚀, 酸蚀症
  fluorosis: dental fluorosis, mottled enamel, 氟牙症
  veneer_or_inlay: veneered, laminate, overlay, 高嵌体
  removable_denture: >-
    rpd, partial denture, full denture, complete denture, overdenture, flipper, 假牙, 活动假牙, 活动桥,
    可摘局部义齿, 总义齿, 义齿
  oral_wound: socket, extraction site, extraction wound, stitches, 拔牙窝, 创口, 缝线, 撕裂伤, 拔牙创口
  supernumerary_tooth: paramolar, distomolar
  mixed_dentition: 替牙列, 混合牙列期

# A filling, unless the statement names something else that is made of it: "composite veneer".
material: >-
  composite, comp, resin, composite resin, gic, gi, glass ionomer, rmgi, rmgic, compomer, irm, cavit,
  prr, restoration, resto, dental restoration, 树脂, 复合树脂, 玻璃离子, 暂封, 暂封物, 树脂修复
# A prosthetic crown, unless it is said to be damaged: a "broken crown" may be the tooth's own.
crown: crown
# The same, but only with a tooth's number or a material.
the_crown: the crown, their crown
# A filling. Caries that is named just before has been treated: "caries 36, filled".
filled: filled, restored, 已充填, 已补, 补过, 已填充, 充填后, 充填术后

# Words that name a condition only beside certain parts (the lists under `parts` in words.yaml).
# Elsewhere they are of the kind `otherwise`. `means` and `otherwise` are conditions or kinds.
in_context:
  - words: >-
      red, reddened, reddish, redness, inflamed, inflammation, erythema, erythematous, hyperemic,
      红肿, 充血, 发红, 红, 发炎, 炎症, 色红, 暗红, 鲜红
    near: [gums, gum_line]
    means: gingivitis
    otherwise: sign
  - words: >-
      swollen, swelling, puffy, edema, edematous, hyperplastic, hyperplasia, overgrown, 肿胀, 水肿, 肿,
      肿大, 增生, 肥大
    near: [gums, gum_line]
    means: gingival_swelling
    otherwise: other
  - {words: "receding, shrunken, 退缩, 萎缩", near: [gums, gum_line], means: gingival_recession, otherwise: other}
  - {words: "exposed, exposure, 暴露, 外露", near: [root], means: gingival_recession, otherwise: sign}
  - words: >-
      stain, staining, stained, discolored, discoloration, pigmentation, pigmented, 着色, 变色, 色素,
      色素沉着, 色渍, 染色, 烟斑, 烟渍, 茶渍, 牙渍, 四环素牙
    near: [gums, soft_tissue]
    means: other
    otherwise: tooth_discoloration
  - {words: "erosion, eroded, erosive", near: [gums, soft_tissue], means: other, otherwise: tooth_erosion}
  - {words: "white spot, 白色斑点", near: [gums, soft_tissue], means: other, otherwise: demineralization}
  - {words: "fracture, fractured, broken", near: [bone], means: other, otherwise: tooth_fracture}
  - words: radiolucency, radiolucent, lucency, rarefaction, rl, 透射影, 低密度影, 阴影, 暗影, 透射区, 低密度, 透影
    near: [apex]
    means: apical_periodontitis
    otherwise: sign
  - {words: "radiopaque, 高密度影, 阻射影, 欠填, 超填, 恰填", near: [canal], means: root_canal_therapy, otherwise: sign}
  - {words: "resorption, resorbed, 吸收", near: [bone], means: bone_loss, otherwise: other}
  - words: shift, shifted, deviated, deviation, off, off center, 偏, 偏斜, 偏移, 偏离
    near: [midline]
    means: midline_deviation
    otherwise: sign
  - {words: "deep, increased, excessive, 深, 加深, 过深", near: [overbite], means: deep_overbite, otherwise: grade}
  - {words: "large, increased, excessive, 大, 过大, 增大", near: [overjet], means: deep_overjet, otherwise: grade}
  - {words: "overlapping, overlapped", near: [tooth, front], means: dental_crowding, otherwise: sign}
  - {words: "displaced", near: [scene], means: plain, otherwise: tooth_misalignment}
  - {words: "irregular", near: [front], means: tooth_misalignment, otherwise: sign}
  - {words: "crossbite, xbite, 反合", near: [front], means: anterior_crossbite, otherwise: malocclusion}
  - {words: "crossbite, xbite, 反合", near: [back], means: posterior_crossbite, otherwise: malocclusion}

# Synonyms in the vocabulary that mean something else in a note.
overrides: {rotated: tooth_torsion, 中线: midline}

# Words that name a condition only where their statement names no other: "36 absent".
alone:
  - {words: "absent, not present, 缺少", means: missing_tooth, otherwise: deny_after, needs_teeth: true}
  - {words: "lost, gone, fallen out, fell out, 脱落, 掉了, 丧失", means: missing_tooth, otherwise: lost, needs_teeth: true}
  - {words: "removed, taken out", means: missing_tooth, otherwise: ended, needs_teeth: true}
  - {words: "牙冠, 冠", means: prosthetic_crown, otherwise: plain, needs_teeth: true}
  - {words: "imp", means: impacted_tooth, otherwise: plain, needs_teeth: true}
  - {words: "缺损", means: tooth_fracture, otherwise: sign, needs_teeth: true}
  - {words: "yellow, yellowish, yellowing, darkened, 发黄, 变黄, 变暗, 发灰", means: tooth_discoloration, otherwise: sign, needs_teeth: true}
  - {words: "attachment, 附件", means: invisible_orthodontic_attachment, otherwise: plain}
  - {words: "间隙", means: dental_spacing, otherwise: plain}

# What a dentist puts in. A plan for one is no finding, and a past one is still there.
treatments:
  [fillings, prosthetic_crown, prosthetic_bridge, veneer_or_inlay, implant, root_canal_therapy,
   removable_denture, orthodontic_treatment, orthodontic_brace, fixed_orthodontic_device,
   cast_orthodontic_appliance, invisible_orthodontic_attachment]
# Mostly said of the whole mouth, so they take no tooth from another condition beside them.
whole_mouth:
  [gingivitis, gingival_swelling, periodontal_disease, fluorosis, mixed_dentition, malocclusion,
   dental_crowding, dental_spacing, deep_overbite, deep_overjet, open_bite, midline_deviation,
   anterior_crossbite, posterior_crossbite, dental_protrusion, removable_denture, oral_ulcer,
   orthodontic_treatment, orthodontic_brace, fixed_orthodontic_device,
   invisible_orthodontic_attachment, angles_classification, skeletal_classification]
# Said of the mouth as often as of a tooth, so they take none across a comma.
widespread: [calculus, dental_plaque, soft_deposit, gingival_recession, tooth_wear, bone_loss]
