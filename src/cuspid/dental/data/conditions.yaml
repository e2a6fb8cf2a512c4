# The vocabulary: every condition or task that Cuspid can name, and the views that can show it.
# The map from tasks to views is Cuspid's own, chosen on clinical grounds; DentVLM's is unpublished.
# Synonyms and the Chinese names beyond DentVLM's are model-written. docs/conditions.md has the keys.

# DentVLM's 17 disease tasks
caries:
  en: caries
  zh: 龋坏
  dentvlm: Caries
  views: [panoramic, periapical, bitewing, front, left, right, upper, lower]
  synonyms: [dental caries, tooth decay, decay, decayed, carious, carious lesion, cavity, çürük, 龋齿, 蛀牙, 龋洞, 龋]
periodontal_disease:
  en: periodontal disease
  zh: 牙周病
  dentvlm: Periodontal Disease
  views: [panoramic, periapical, front, left, right]
  synonyms: [periodontitis, gum disease, 牙周炎]
wedge_shaped_defect:
  en: wedge-shaped defect
  zh: 楔状缺损
  dentvlm: Wedge-shaped Defect
  views: [front, left, right]
  synonyms: [abfraction, non-carious cervical lesion, cervical notch, wedge defect, 楔缺]
demineralization:
  en: demineralization
  zh: 脱钙
  dentvlm: Demineralization
  views: [front, left, right]
  synonyms: [demineralisation, decalcification, white spot lesion, demineralized, 脱矿]
soft_deposit:
  en: soft deposit
  zh: 软垢
  dentvlm: Soft Deposit
  views: [front, left, right, upper, lower]
  synonyms: [materia alba, soft debris]
tooth_wear:
  en: tooth wear
  zh: 牙磨损
  dentvlm: Tooth Wear
  views: [front, upper, lower]
  synonyms: [attrition, wear facet, worn teeth, dental wear, wear, 磨耗, 磨损]
impacted_tooth:
  en: impacted tooth
  zh: 阻生牙
  dentvlm: Impacted Tooth
  views: [panoramic, periapical]
  synonyms: [impacted, impaction, 阻生, 阻生齿, 埋伏牙]
prosthetic_crown:
  en: prosthetic crown
  zh: 修复冠
  dentvlm: Prosthetic Crown
  views: [panoramic, periapical, bitewing, front, left, right, upper, lower]
  synonyms: [dental crown, crown restoration, artificial crown, porcelain crown, metal crown, ceramic crown, crowned, 全冠, 冠修复, 烤瓷冠]
  labels: [crown]
root_canal_therapy:
  en: root canal therapy
  zh: 根管填充
  dentvlm: Root Canal Therapy
  views: [panoramic, periapical]
  synonyms: [root canal treatment, root canal filling, root filling, root-filled, root canal treated, endodontic treatment, endodontically treated, rct, 根管治疗, 根管充填, 根充]
fillings:
  en: fillings
  zh: 填充物
  dentvlm: Fillings
  views: [panoramic, periapical, bitewing, upper, lower]
  synonyms: [filling, dental filling, restoration, amalgam, composite restoration, 充填物, 充填体, 补牙]
prosthetic_bridge:
  en: prosthetic bridge
  zh: 连接桥
  dentvlm: Prosthetic Bridge
  views: [panoramic]
  synonyms: [bridge, fixed partial denture, pontic, 固定桥, 烤瓷桥]
apical_periodontitis:
  en: apical periodontitis
  zh: 根尖周炎
  dentvlm: Apical Periodontitis
  views: [panoramic, periapical]
  synonyms: [periapical periodontitis, periapical lesion, periapical radiolucency, apical lesion, apical radiolucency, 根尖炎, 根尖周病变, 根尖阴影]
residual_root:
  en: residual root
  zh: 残根
  dentvlm: Residual Root
  views: [panoramic, upper, lower]
  synonyms: [retained root, root remnant, root stump, root fragment]
implant:
  en: implant
  zh: 种植体
  dentvlm: Implant
  views: [panoramic, periapical]
  synonyms: [dental implant, 种植牙]
residual_crown:
  en: residual crown
  zh: 残冠
  dentvlm: Residual Crown
  views: [panoramic, upper, lower]
  synonyms: [broken-down crown]
insufficient_space_for_primary_tooth_eruption:
  en: insufficient space for primary tooth eruption
  zh: 乳牙萌出空间不足
  dentvlm: Insufficient Space for Primary Tooth Eruption
  views: [panoramic]
  synonyms: [insufficient space for eruption, insufficient eruption space, 萌出空间不足, 萌出间隙不足]
calculus:
  en: calculus
  zh: 牙结石
  dentvlm: Calculus
  views: [panoramic, front, left, right, upper, lower]
  synonyms: [dental calculus, tartar, 牙石]

# DentVLM's 19 malocclusion tasks
types_of_malocclusion:
  en: types of malocclusion
  zh: 错合类型
  dentvlm: Types of Malocclusion
  family: mal
  views: [front, left, right]
  members: [dental_crowding, dental_spacing, deep_overbite, deep_overjet, open_bite, dental_protrusion, maxillary_protrusion, maxillary_hypoplasia, mandibular_protrusion, mandibular_retrognathism, anterior_crossbite, posterior_scissor_bite, posterior_crossbite]
facial_profile:
  en: facial profile
  zh: 面型
  dentvlm: Facial Profile
  family: mal
  views: [lateral]
  members: [maxillary_protrusion, maxillary_hypoplasia, mandibular_protrusion, mandibular_retrognathism]
angles_classification:
  en: Angle's classification
  zh: 安氏分类
  dentvlm: Angle's Classification
  family: mal
  views: [left, right]
  classes: [I, II, III]
  per_side: true
skeletal_classification:
  en: skeletal classification
  zh: 骨性分类
  dentvlm: Skeletal Classification
  family: mal
  views: [lateral]
  classes: [I, II, III]
dental_crowding:
  en: dental crowding
  zh: 拥挤
  dentvlm: Dental Crowding
  family: mal
  views: [front, upper, lower]
  synonyms: [crowding, crowded, 牙列拥挤]
dental_spacing:
  en: dental spacing
  zh: 牙列间隙
  dentvlm: Dental Spacing
  family: mal
  views: [front, upper, lower]
  synonyms: [spacing, diastema, gaps between the teeth, 牙间隙, 散在间隙]
deep_overbite:
  en: deep overbite
  zh: 深覆合
  dentvlm: Deep Overbite
  family: mal
  views: [lateral, front, left, right]
  synonyms: [deep bite, increased overbite, excessive overbite]
deep_overjet:
  en: deep overjet
  zh: 深覆盖
  dentvlm: Deep Overjet
  family: mal
  views: [lateral, left, right]
  synonyms: [increased overjet, excessive overjet, large overjet]
open_bite:
  en: open bite
  zh: 开合
  dentvlm: Open Bite
  family: mal
  views: [lateral, front, left, right]
  synonyms: [openbite, anterior open bite]
dental_protrusion:
  en: dental protrusion
  zh: 牙前突
  dentvlm: Dental Protrusion
  family: mal
  views: [lateral]
  synonyms: [incisor protrusion, proclined incisors, protruding teeth, 牙齿前突, 牙性前突]
maxillary_protrusion:
  en: maxillary protrusion
  zh: 上颌前突
  dentvlm: Maxillary Protrusion
  family: mal
  views: [lateral]
  synonyms: [maxillary prognathism, protrusive maxilla, prognathic maxilla]
maxillary_hypoplasia:
  en: maxillary hypoplasia
  zh: 上颌发育不足
  dentvlm: Maxillary Hypoplasia
  family: mal
  views: [lateral]
  synonyms: [maxillary retrusion, maxillary deficiency, retrusive maxilla, 上颌后缩]
mandibular_protrusion:
  en: mandibular protrusion
  zh: 下颌前突
  dentvlm: Mandibular Protrusion
  family: mal
  views: [lateral]
  synonyms: [mandibular prognathism, protrusive mandible, prognathic mandible]
mandibular_retrognathism:
  en: mandibular retrognathism
  zh: 下颌后缩
  dentvlm: Mandibular Retrognathism
  family: mal
  views: [lateral, left, right]
  synonyms: [mandibular retrusion, mandibular retrognathia, retrognathic mandible, retrusive mandible]
anterior_crossbite:
  en: anterior crossbite
  zh: 前牙反合
  dentvlm: Anterior Crossbite
  family: mal
  views: [lateral, front, left, right]
  synonyms: [anterior cross-bite, reverse overjet, underbite, 地包天]
posterior_scissor_bite:
  en: posterior scissor bite
  zh: 后牙锁合
  dentvlm: Posterior Scissor Bite
  family: mal
  views: [left, right]
  synonyms: [scissor bite, scissors bite, brodie bite, 锁合]
posterior_crossbite:
  en: posterior crossbite
  zh: 后牙反合
  dentvlm: Posterior Crossbite
  family: mal
  views: [front, left, right]
  synonyms: [posterior cross-bite]
midline_deviation:
  en: midline deviation
  zh: 中线
  dentvlm: Midline Deviation
  family: mal
  views: [panoramic, front]
  classes: [normal, abnormal]
  synonyms: [midline shift, deviated midline, 中线偏斜, 中线偏移, 中线不齐]
sagittal_relationship:
  en: sagittal relationship
  zh: 矢状关系
  dentvlm: Sagittal Relationship
  family: mal
  views: [left, right]
  classes: [normal, abnormal]

# Beyond DentVLM
missing_tooth:
  en: missing tooth
  zh: 牙缺失
  views: [panoramic, front, left, right, upper, lower]
  synonyms: [tooth loss, defective dentition, hypodontia, partial edentulism, edentulous space, missing, 缺牙, 牙列缺损, 缺失]
absent_third_molar:
  en: absent third molar
  zh: 第三磨牙缺如
  views: []
mixed_dentition:
  en: mixed dentition
  zh: 混合牙列
  views: [panoramic, periapical]
  synonyms: [transitional dentition, 替牙期]
long_bridge:
  en: long bridge or run of crowns
  zh: 长桥或连续冠
  views: []
gingivitis:
  en: gingivitis
  zh: 牙龈炎
  views: [front, left, right]
  synonyms: [gingival inflammation, inflamed gums, inflamed gingiva, 龈炎, 牙龈红肿]
oral_ulcer:
  en: oral ulcer
  zh: 口腔溃疡
  views: [front, left, right, upper, lower]
  synonyms: [ulcer, mouth ulcer, ulceration, aphthous ulcer, canker sore, 溃疡]
tooth_discoloration:
  en: tooth discoloration
  zh: 牙齿变色
  views: [front, left, right, upper, lower]
  synonyms: [discoloration, discolouration, tooth discolouration, discolored, discoloured, staining, 牙变色, 着色, 变色]
oral_squamous_cell_carcinoma:
  en: oral squamous cell carcinoma
  zh: 口腔鳞状细胞癌
  views: [histology]
  synonyms: [oscc, squamous cell carcinoma, 鳞状细胞癌, 鳞癌]
