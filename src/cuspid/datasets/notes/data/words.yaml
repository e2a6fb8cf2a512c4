# The words of a note that are not conditions, by kind. Model-written, and laid out as
# shorthand.yaml is. A word that the vocabulary of conditions has is that condition instead.

# What joins two statements.
links:
  stop: >-
    but, however, although, though, whereas, while, otherwise, 但, 但是, 不过, 然而, 另, 另外, 此外, 另见
  and: and, &, +, /, plus, as well as, along with, and/or, 和, 及, 与, 以及, 并, 且, 并且, 跟, 同时
  listing: 、
  or: or, nor, vs, vs., versus, 或, 或者, 还是
  with: >-
    with, w/, under, underneath, beneath, around, round, causing, leading to,
    replaced by, replaced with, restored with, restored by,
    treated with, supported by, supporting, covered by, covered with, followed by,
    伴, 伴有, 伴随, 合并, 导致, 致, 引起, 下方, 周围
  cause: due to, caused by, because of, secondary to, associated with, related to, 因, 由于
  relative: which, that
  beside: >-
    next to, adjacent to, adjacent, beside, near, close to, opposite, opposite to, opposing, against,
    facing, toward, towards, behind, in front of, mesial to, distal to, abutting, touching, contacting,
    in contact with, pressing on, impinging on, replacing, replaces, compared with, compared to, unlike,
    靠近, 紧邻, 邻近, 临近, 毗邻, 紧贴, 紧靠, 压迫, 抵住, 顶住, 挨着, 朝向, 旁边是, 对合
  beside_after: 相邻, 旁, 旁边, 邻接, 相对
  except: except, except for, apart from, other than, aside from, besides, excluding, save for, 除, 除了

# What a statement says of a finding. A plain kind stands before the finding, `_after` behind it,
# `_either` on either side, and `_anywhere` bears on the whole statement.
cues:
  deny: >-
    no, not, non, none, nil, never, neither, without, w/o, free of, free from, clear of, absence of,
    negative for, neg for, lack of, denies, isn't, aren't, doesn't, don't, no longer, no more,
    no suspicious, no suspected, rather than, instead of, cannot see, can't see,
    doesn't look like, does not look like, not look like, not suggestive of, not suspicious for,
    no longer has, fails to show, mimics, mimicking, 无, 未, 没, 没有, 未见, 未发现, 未查见, 未探及, 未及, 未检出, 未显示, 未行, 未做, 不, 非, 不是, 并非, 而非, 不伴,
    缺乏, 不考虑, 不像, 否认, 未见可疑, 无可疑
  deny_after: >-
    free, false, ruled out, excluded, negative, neg, -ve, (-), not seen, not detected, not found, not visible,
    not evident, not noted, not observed, none seen, none noted, none detected, 阴性, 已排除, 可排除, 不存在,
    不明显, 否
  doubt: >-
    possible, poss, poss., probable, prob, prob., perhaps, maybe, may, might, could, r/o, ro, rule out,
    to rule out, to exclude, exclude, cannot rule out, can't rule out, cannot exclude, can't exclude,
    can not rule out, unable to exclude, unable to rule out, query, qry, suspect, susp, susp., suspicion of,
    suspicious for, suspicious of, suggestive of, suggesting, appears to be,
    appear to be, concern for, check for,
    evaluate for, assess for, potential, presumed, looks like, look like, seems, resembles, resembling,
    cannot, can't, unable to, hard to, difficult to, too blurry, too dark, insufficient for,
    ruling out, little to no, little or no,
    almost no, hardly any, no new, no further, almost,
    ddx, differential, whether, if, 疑似, 疑, 疑为, 疑有, 怀疑, 似, 似有, 好像, 也许, 或许, 或为, 不排除, 不除外,
    不能排除, 不能除外, 无法排除, 难以排除, 未排除, 排除, 除外, 需排除, 排查, 警惕, 是否, 有无, 倾向
  doubt_after: >-
    not ruled out, not excluded, cannot be ruled out, can't be ruled out, cannot be excluded,
    can't be excluded, to be ruled out, to be excluded, tbc, tbd, to be confirmed, to confirm,
    not assessed, not assessable, cannot be assessed, not confirmed, needs confirmation, (±), ±, +/-, 待排, 待排除, 待查, 待定, 待确认, 待确诊, 待诊, 存疑, 可能性大,
    可能性, 待除外, 待证实
  doubt_either: >-
    suspected, suspicious, possibly, probably, likely, unlikely, questionable, doubtful, uncertain,
    unsure, not sure, not certain, unclear, not clear, equivocal, borderline, unconfirmed, hard to tell,
    hard to say, cannot tell, can't tell, 可能, 可疑, 不确定, 不能确定, 无法确定, 不清楚, 看不清, 难以判断, 无法判断
  # A plan if it is said of a treatment, and otherwise a doubt.
  weigh: suggest, consider, 考虑
  risk: >-
    contribute to, predispose to,
    risk of, risk for, prone to, susceptible to, predisposed to, prevent, prevention of, avoid,
    may lead to, may cause, could cause, could lead to, can cause, can lead to, watch for, monitor for,
    worried about, concerned about, family history of, 预防, 防, 防止, 以防, 避免, 易患, 易, 容易, 易发生, 可致, 可能导致, 担心
  risk_anywhere: typically, usually, often, commonly, 通常, 常见于
  risk_either: >-
    risk, prone, susceptibility, susceptible, prevention, prophylaxis, screening, 风险, 高危, 易感, 易感性, 危险
  plan: >-
    needs, need, requires, require, requiring, needing, plan, tx plan, treatment plan, planned for,
    recommend, advise, will, should, for, to be, to have, awaiting, refer for,
    wants, requests, 建议, 需, 需要, 拟, 拟行, 计划, 待, 择期, 应, 可行, 要求, 准备, 必要时
  plan_either: planned, needed, required, recommended, advised, indicated, proposed, scheduled, pending
  past: history of, h/o, hx, hx of, past, previous, previously, prior, former, s/p, status post, 曾, 曾经, 既往, 曾有
  past_after: 史, 病史
  ended: >-
    treated, healed, resolved, cleared, debonded, 已治疗, 已愈合, 已愈, 愈合, 已去除, 已拆除, 已清除, 已消退,
    已治愈, 拆除后, 已拆
  lost: dislodged, came off, come off, fell off, fallen off, 脱失, 掉落

# What a statement can be about, if not a condition.
findings:
  healthy: >-
    healthy, sound, normal, nad, wnl, nsf, within normal limits, unremarkable, all good, all clear, all fine,
    nothing abnormal, nothing to report, nothing of note, nothing remarkable, nothing, 健康, 正常, 无殊, 无特殊
  # Nothing is wrong with the part that is named.
  fine: >-
    intact, all teeth present, full dentition, complete dentition, good, fine, ok, okay, excellent, satisfactory, adequate, acceptable, clean, pink,
    firm, stippled, vital, erupted, fully erupted, aligned, well aligned, evenly spaced, well spaced,
    even spacing, straight, centered, coincident,
    unaffected, spared, unrestored, stable, asymptomatic, 完好, 良好, 完整, 好, 尚可, 整齐, 居中, 对齐, 粉红, 完善,
    密合, 已萌出, 清洁, 坚韧, 韧
  # Denied, they call the image healthy.
  abnormal: >-
    abnormality, abnormal, pathology, pathosis, disease, problem, issue, anomaly, unhealthy, findings of note,
    abnormal findings, 异常, 病变, 问题, 异常改变, 异常表现
  # They describe a condition. Without one, they leave open what was seen.
  sign: >-
    lesion, spot, patch, mark, defect, deposit, buildup, accumulation, shadow, shadowing, opacity, opaque,
    radiopacity, change, loss, overlapping the lower, notch,
    notching, gap, space, film, coating, coated, crust, crusty, speck, streak, line, band, dot, rim, halo,
    gray, grey, white, whitish, grayish, greyish, orange, green,
    tan, blue, purple, pale, cream, soft, rough, sticky, catch, flat, flattened, cupped, cupping,
    blunted, thin, thinned, short, shortened, long, open, opened, poor, bad, fair, defective, failing,
    failed, leaking, leaky, leakage, overhang, overhanging, deficient, inadequate, ill-fitting, ditched,
    underfilled, overfilled, overextended, incomplete, retained, remnant, stump, stub, fragment, piece,
    material, reduced, decreased, enlarged, widened, widening, hygiene, oral hygiene, oh,
    wire, elastic, ligature, clasp, post, core, pin, screw, abutment, cement, appliance, retainer,
    uneven, outside, inside, outward, inward, forward, ahead, apart, set back, flared, hollow, excavated, patchy,
    dull, glossy, shiny, bright, mottled, mottling, banded, banding, notched, ragged, jagged, softened, hard,
    raw, raised, rolled, bulbous, bulky, pinkish, purplish, silvery, pitted, pitting, speckled,
    undermined, crater, slough, sloughing, split, access, lining, liner, flap, healing,
    prosthesis, prostheses, prepared, prep, preparation, infection, infected, involvement, sore,
    窝洞, 备洞, 斑, 斑块, 斑点, 病损, 病灶, 改变, 沉积, 沉积物, 堆积, 附着, 黄色, 白色, 灰色,
    黄, 白, 灰, 暗, 质软, 粗糙, 卡探针, 不良, 差, 欠佳, 不佳, 一般, 悬突, 不密合, 欠密合,
    微渗漏, 滞留, 残留, 高密度, 阻射, 卫生, 口腔卫生, 修复体, 修复, 基台, 桩, 桩核, 卡环, 基托,
    矫治器, 保持器, 皮筋, 橡皮圈, 假膜, 凹陷, 崩瓷, 圆钝, 松软, 感染, 增宽, 降低, 露髓, 穿髓
  dark: black, brown, dark, brownish, blackish, blackened, darker, 黑, 黑色, 发黑, 褐色, 棕色, 褐, 棕, 墨浸状, 黑线, 黑点
  damage: damage, damaged, hollowed, destruction, destroyed, breakdown, crumbling, shattered, 破坏, 破损
  # What a dentist's work is made of.
  make: >-
    prosthetic, artificial, metal, metallic, gold, silver, steel, stainless, titanium, porcelain, ceramic,
    zirconia, zirconium, emax, acrylic, 金属, 陶瓷, 瓷, 全瓷, 烤瓷, 氧化锆
  # Findings that the vocabulary lacks.
  other: >-
    abscess, fistula, sinus tract, draining sinus, parulis, gumboil, pus, suppuration, mass, lump, nodule,
    polyp, tumor, growth, epulis, fibroma, papilloma, mucocele, ranula, torus, tori, exostosis,
    leukoplakia, erythroplakia, blister, vesicle, hematoma, petechiae, scar, burn, cheilitis,
    geographic tongue, fissured tongue, tattoo, amalgam tattoo, hypoplasia, hypoplastic,
    hypomineralization, hypomineralized, mih, amelogenesis imperfecta, crack, cracked, craze line,
    mobility, mobile, loose, tilted, tilting, tipped, drifted, drifting, inclined, retroclined, extruded,
    intruded, overerupted, supraerupted, supraeruption, submerged, infraoccluded, ankylosed, unerupted,
    transposed, peg, peg-shaped, microdontia, macrodontia, fused, gemination, dens invaginatus,
    dilaceration, dilacerated, taurodontism, hypercementosis, pulp stone, odontoma, pericoronitis,
    operculum, peri-implantitis, furcation involvement, food impaction, food packing, food trap, bleeding,
    bleeds, bop, blood, pain, painful, tender, ttp, sensitive, sensitivity, symptom, non-vital, necrotic,
    necrosis, trauma, injury, luxation, bruxism, edge to edge, no overlap, do not overlap, do not meet, bite behind,
    bites behind, gap between upper and lower, gap between the upper and lower, vertical gap, down to the gum,
    no contact, sealant, fissure sealant, sealed, splint, space maintainer, pulpotomy, pulp cap, pulp capping,
    apicoectomy, piercing,
    脓肿, 瘘, 瘘管, 瘘口, 窦道, 溢脓, 脓包, 肿物, 肿块, 包块, 结节, 息肉, 牙龈瘤, 纤维瘤, 白斑, 红斑, 糜烂, 水疱, 血肿,
    瘢痕, 地图舌, 发育不全, 发育不良, 矿化不全, 隐裂, 裂纹, 松动, 松, 倾斜, 舌倾, 伸长, 移位, 下沉, 未萌, 未萌出, 过小牙,
    锥形牙, 融合牙, 畸形中央尖, 畸形舌侧窝, 髓石, 冠周炎, 龈瓣, 盲袋, 种植体周围炎, 根分叉病变, 食物嵌塞, 嵌塞, 出血, 疼痛,
    痛, 疼, 叩痛, 叩, 探痛, 敏感, 不适, 症状, 坏死, 死髓, 外伤, 对刃, 窝沟封闭, 间隙保持器, 骨隆突, 骨折
  # Treatment that leaves nothing to see.
  care: >-
    treatment, tx, therapy, treat, extraction, extract, be extracted, to be extracted, be removed, to be removed, ext, xla, exo, removal, remove, replace,
    replacement, redo, repair, restore, retreatment, scaling, scale, polish, polishing, cleaning, srp,
    prophy, debridement, ohi, brushing, flossing, fluoride, varnish, whitening, bleaching, surgery, biopsy, referral, refer,
    review, recall, follow up, monitor, monitoring, watch, observe, observation, recheck, attention,
    治疗, 处理, 拔除, 拔牙, 拔, 洁治, 洁牙, 洗牙, 刮治, 涂氟, 观察, 随访, 复查, 复诊, 转诊, 活检, 手术, 拆除, 去除, 重做, 拍片

# Parts of the mouth. They give `in_context` words their meaning.
parts:
  gums: gum, gingiva, gingivae, gingival, papilla, papillae, gum tissue, 牙龈, 龈, 龈乳头, 牙龈乳头
  gum_line: gum line, gum margin, gingival margin, gingival third, margin, marginal, 龈缘, 龈沟
  soft_tissue: >-
    lip, cheek, tongue, palate, mucosa, mucosal, floor of the mouth, floor of mouth, vestibule, sulcus,
    frenum, frenulum, soft tissue, soft palate, hard palate, commissure, uvula, tonsil, throat, skin,
    黏膜, 粘膜, 上唇, 下唇, 唇部, 嘴唇, 颊部, 舌背, 舌腹, 舌缘, 舌尖, 舌体, 舌头, 腭部, 上腭, 硬腭, 软腭, 口底, 口角, 前庭沟, 系带, 软组织
  bone: bone, bony, alveolar, alveolus, crest, crestal, ridge of bone, condyle, ramus, 骨, 牙槽骨, 牙槽嵴, 骨质, 颌骨
  apex: apex, apices, apical, periapical, periradicular, root tip, pa, 根尖, 根尖周, 根尖区
  canal: canal, 根管, 根管内
  root: root, neck, 根, 牙根, 根面, 根部
  tooth: tooth, 牙, 牙齿, 患牙
  tissue: >-
    enamel, dentin, dentine, dentinal, cementum, pulp, pulpal, nerve, chamber, pulp chamber, horn, cusp,
    fissure, pit, groove, fossa, ridge, edge, corner, tip, wall, furcation, cej, dej, edj, cingulum, pdl,
    sinus, lamina dura, periodontal, periodontium, contact, embrasure, structure, tissue, hard tissue,
    crown of, crowns of, its crown, tooth crown, of the crown, on the crown, in the crown, across the crown, clinical crown, natural crown,
    anatomical crown, 釉质, 牙釉质, 牙本质, 牙髓, 髓, 髓腔, 髓角, 牙尖, 窝沟, 点隙, 窝, 沟, 边缘嵴, 切角, 牙体, 牙周, 组织,
    硬组织, 根分叉, 神经管, 下颌管, 上颌窦, 冠部, 冠方
  bite: bite, occlusion, relationship, relation, alignment, 咬合, 关系, 排列
  midline: midline, center line, 正中线
  overbite: overbite, 覆合
  overjet: overjet, oj, 覆盖

# A place of a statement's own, so that it takes no teeth from another.
regions:
  front: >-
    anterior, ant, front, incisor, central, lateral, canine, cuspid, front teeth, 前牙, 切牙, 门牙, 中切牙, 侧切牙, 尖牙
  back: >-
    posterior, back, molar, premolar, bicuspid, wisdom, wisdom tooth, 后牙, 磨牙, 前磨牙, 双尖牙, 智齿
  region: >-
    upper, lower, left, right, maxillary, mandibular, maxilla, mandible, max, mand, jaw, arch, quadrant, quad,
    sextant, ur, ul, ll, lr, urq, ulq, llq, lrq, bilateral, bilaterally, unilateral, elsewhere, other, others,
    remaining, rest, another, neighboring, the tooth next to it, adjacent tooth, opposing tooth, opposite tooth,
    上颌, 下颌, 上下颌, 上, 下, 左, 右, 双侧, 两侧, 单侧, 对侧, 牙弓, 象限,
    余, 余牙, 其余, 其他, 其它, 余留牙, 邻牙
  everywhere: >-
    generalized, gen, general, generally, widespread, throughout, everywhere, overall, full mouth,
    whole mouth, all teeth, multiple, several, many, 全口, 广泛, 广泛性, 普遍, 多颗, 多数, 多个, 多发, 全牙列, 整体

modifiers:
  # The finding is on the tooth that was named before.
  follows: secondary, recurrent, underlying, same tooth, it, its, 继发, 继发性, 该牙, 其, 其下, 其上
  grade: >-
    mild, moderate, mod, severe, sev, slight, minor, major, minimal, marked, gross, heavy, light, early,
    initial, incipient, advanced, extensive, small, tiny, big, huge, shallow, superficial, wide, narrow,
    thick, dense, high, low, medium, chronic, acute, active, inactive, arrested, rampant, localized,
    diffuse, scattered, isolated, some, few, little, much, abundant, trace, faint, subtle, prominent,
    pronounced, partial, complete, total, restorable, unrestorable, non-restorable, hopeless, symptomatic,
    reversible, irreversible, untreated, unchanged, no change,
    not replaced, unreplaced, not treated, not yet treated, not filled, not yet filled, not restored,
    轻, 中, 重, 轻度, 中度, 重度, 轻微, 严重, 浅, 小, 高, 低, 早期, 初期, 晚期, 慢性, 急性, 静止, 活动性, 猛性, 猖獗, 少量, 大量, 中量,
    少许, 较多, 多, 少, 大面积, 局部, 局限, 局限性, 散在, 个别, 部分, 完全, 中等, 未治疗, 未处理, 未修复, 未充填, 未补
  # A statement with a verb of its own is no item of a list.
  verb: >-
    there, is, are, was, were, has, have, had, show, seen, visible, present, noted, observed, detected,
    found, evident, appear, look, reveal, display, exhibit, demonstrate, depict,
    见, 可见, 为, 是, 呈, 存在, 出现, 发现, 显示, 示, 查见, 探及
  affirm: yes, confirmed, true, positive, +ve, (+), (++), (+++), ++, +++, 有, 阳性
  between: between
  respectively: respectively, 分别, 依次
  plain: >-
    a, an, the, this, these, those, here, they, them, their, he, she, his, her, i, we, my, on, in, at, of,
    to, from, by, into, onto, over, above, below, along, across, among, within,
    through, up, down, out, as, so, also, too, both, all, each, every, any, either, only, just, very,
    quite, rather, somewhat, more, most, less, about, approx, approx., approximately, nearly, still,
    already, now, yet, again, then, same, well, than, such, e.g., i.e., etc, no., when, where, during,
    after, before, since, ago, be, been, being, having, do, does, did, can, would, not only, assess,
    showing, shown, see, presenting, presence, note, evidence, sign, apparent, obvious, definite, clear, distinct,
    noticeable, significant, notable, assessment, identified, appearing, appearance,
    looking, affecting, affects, affected,
    involving, involves, involved, extending, extends, reaching, reaches, approaching, covering, covers,
    covered, located, situated, limited, confined, consistent with, compatible with, in keeping with,
    indicating, indicate, placed, supported, borne, fitted, cemented, bonded, seated, done, completed, in place, in situ,
    wears, wearing, used, using, undergoing, in progress, ongoing, remains, left untreated, especially,
    mainly, including, finding, diagnosis, dx, impression, o/e, exam, examination, charting, status, condition,
    surface, side, aspect, area, region, site, zone, part, portion, half, third, level, position, segment,
    border, base, center, middle, mid, top, bottom, inner, outer, end, point, amount, degree, size, shape, shaped,
    color, colored, shade, type, form, pattern, depth, length, width, height, number, unit, one, two, three, four,
    five, six, first, second, single, mesial, mes, distal, dist, buccal, bucc, labial, lingual, ling,
    palatal, pal, facial, occlusal, occ, occl, incisal, inc, cervical, cerv, proximal, interproximal,
    approximal, interdental, coronal, smooth, mesio, disto, bucco, linguo, mesiobuccal, distobuccal,
    mesiolingual, distolingual, mesioincisal, distoincisal, mesio-occlusal, disto-occlusal, mesiopalatal,
    distopalatal, occlusodistal, occlusomesial, occlusobuccal, supragingival, subgingival, supra, sub,
    horizontal, vertical, oblique, angular, mesioangular, distoangular, inverted, median, round-shaped, oval,
    m, o, d, b, l, p, f, v, mo, od, om, ob, bo, ol, lo, op, mb, db, ml, dl, mp, dp, mi, di, mid, mob, dob, mol, dol,
    mop, dop, modb, modl, modbl, modp, mif, dif, mil, dil, mf, df,
    old, new, existing, recent, temporary, temp, provisional, permanent, primary, deciduous, baby, milk,
    adult, natural, congenital, traumatic, extrinsic, intrinsic, external, internal, simple, complicated,
    uncomplicated, direct, indirect, fixed, removable, full, cast, cantilever, plastic,
    transparent, tooth-colored, tobacco, nicotine, tea, coffee, tetracycline, orthodontic, dental, oral,
    intraoral, extraoral, clinical, mouth, oral cavity, dentition, smile, smiling, face, year, age, aged,
    uniform, last, floor, far, whole, fully, badly, broad, further, away, like, chewing, running, ones, fresh,
    fdi, universal, palmer, notation,
    的, 了, 可, 成, 所, 所致, 同, 同上, 其中, 在, 于, 位于, 处, 均, 都, 也, 亦, 还, 又, 已, 已经, 已行, 行, 做, 做过, 过, 后, 前, 术后,
    提示, 表现, 探, 探诊, 检查, 诊断, 所见, 明显, 显著, 较, 稍, 略, 偏大, 很, 约, 大约, 等,
    至, 到, 达, 深达, 累及, 波及, 近, 接近, 从, 向, 自, 被, 之, 间, 之间, 内, 外, 里, 仅, 只, 各, 每, 此, 该, 这, 一, 二, 两, 三, 四,
    第一, 第二, 第三, 一颗, 两颗, 一个, 一处, 颗, 个, 号, 位, 牙位, 基牙, 面, 侧, 区, 区域, 部, 部位, 段, 端, 缘, 层, 表面, 牙面, 边缘, 中央,
    中部, 中段, 近中, 远中, 近远中, 颊, 舌, 唇, 腭, 邻, 合, 颌, 合面, 颌面, 咬合面, 邻面, 切, 切端, 切缘, 颈, 颈部, 牙颈部, 龈上, 龈下,
    平滑面, 水平, 垂直, 斜, 横, 倒置, 低位, 高位, 中位, 正中, 性, 状, 样, 型, 度, 类, 期, 色, 形, 质, 圆形, 椭圆形, 点状, 片状, 条状, 线状,
    形态, 颜色, 色泽, 大小, 直径, 面积, 范围, 程度, 情况, 状况, 状态, 迹象, 征象, 影, 影像, 物, 体, 材料, 旧, 原, 原有, 新, 陈旧, 临时,
    暂时, 先天, 先天性, 外源性, 内源性, 创伤性, 复发性, 固定, 活动, 塑料, 透明, 牙色, 佩戴, 戴, 戴用,
    粘接, 粘有, 在位, 植入, 完成, 进行, 正在, 形成, 乳, 乳牙, 恒, 恒牙, 牙列, 口腔, 口内, 口, 总体, 基本
  # They describe the picture and the patient, and not the mouth.
  scene: >-
    patient, pt, child, children, kid, boy, girl, man, woman, male, female, young, elderly,
    view, photo, photograph, picture, image, shot, close-up, frontal, radiograph, radiographic, x-ray,
    panoramic, pano, opg, opt, dpt, bitewing, bw, cephalogram, ceph, cbct, scan, taken, captured, camera,
    flash, lighting, lit, exposure time, focus, quality, sharp, blurred, blurry, reflection, glare,
    mirrored, cropped, frame, field, background, standard, routine, closed, mouth open, open mouth,
    biting, centric, intercuspation, maximum, retracted, retraction, retractor, lip retractor,
    cheek retractor, mirror, glove, gloved, finger, cotton roll, probe, probing, rubber dam, saliva,
    suction, instrument, watermark, ruler,
    患者, 患儿, 儿童, 成人, 男, 女, 男性, 女性,
    照, 照片, 图, 图片, 图像, 图中, 片, 像, 观, 视图, 视野, 正面, 侧面, 特写, 全景, 全景片, 曲面断层, 根尖片, 咬翼片, 侧位, x线, x光, 拍摄, 清晰,
    模糊, 光线, 反光, 张口, 微笑, 牵拉, 拉钩, 开口器, 口镜, 反光板, 反光镜, 手套, 手指, 棉球, 棉卷, 探针, 橡皮障, 唾液, 水印, 器械
