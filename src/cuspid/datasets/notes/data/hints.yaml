# What to write instead of a note that was not understood. The Chinese is model-written.
unknown:
  en: "Cuspid does not know “{words}”. Name a condition and its teeth, such as “caries on {tooth}”."
  zh: "无法识别“{words}”。请写出病症和牙位，例如“{tooth} 龋坏”。"
misspelt:
  en: "Cuspid does not know “{words}”. Did you mean “{closest}”?"
  zh: "无法识别“{words}”。是否想写“{closest}”？"
other:
  en: "Cuspid has no condition for “{words}”. The note is kept as text. If a condition such as “malocclusion” or “gingivitis” fits, write that."
  zh: "Cuspid 的词表中没有“{words}”，该记录将按原文保留。如果“错合畸形”“牙龈炎”等病症适用，请改写为该病症。"
vague:
  en: "“{words}” could be several things. Name the condition, and add “?” if you are unsure: “caries on {tooth}?”."
  zh: "“{words}”可能对应多种病症。请写出病症名称，不确定时加问号，例如“{tooth} 龋坏？”。"
no_finding:
  en: "Say what is seen there, such as “caries on {tooth}”, “{tooth} missing” or “{tooth} healthy”."
  zh: "请写出该处的所见，例如“{tooth} 龋坏”“{tooth} 缺失”或“{tooth} 正常”。"
plan:
  en: "This is a plan. Write what the image shows, such as “caries on {tooth}, needs a filling”."
  zh: "这是处置计划。请写出影像所见，例如“{tooth} 龋坏，建议充填”。"
lost:
  en: "Say what is left to see where it was, such as “caries on {tooth}” or “{tooth} fractured”."
  zh: "请写出脱落处现在的所见，例如“{tooth} 龋坏”或“{tooth} 牙体缺损”。"
crown:
  en: "A crown may be the tooth's own or a prosthetic one. Write “{tooth} fractured”, or name the material: “porcelain crown on {tooth}”."
  zh: "“crown”可能指天然牙冠或修复冠。请写“{tooth} 冠折”，或写明材料，例如“{tooth} 烤瓷冠”。"
respectively:
  en: "Write each condition beside its own tooth, such as “caries on {tooth}”."
  zh: "请把每种病症写在各自的牙位旁，例如“{tooth} 龋坏”。"
empty:
  en: "Name what the outline shows, such as “caries on {tooth}”."
  zh: "请写出轮廓内的所见，例如“{tooth} 龋坏”。"
not_fdi:
  en: "“{words}” is no tooth in FDI notation, which has 11 to 48 and 51 to 85. Correct it, or choose another notation."
  zh: "“{words}”不是 FDI 牙位（11 至 48，乳牙 51 至 85）。请更正，或改用其他牙位记录法。"
not_universal:
  en: "“{words}” is no tooth in Universal notation, which has #1 to #32 and #A to #T. Correct it, or choose another notation."
  zh: "“{words}”不是通用编号法的牙位（#1 至 #32，乳牙 #A 至 #T）。请更正，或改用其他牙位记录法。"
not_palmer:
  en: "“{words}” is no tooth in Palmer notation, which is typed as UR6 or LLE. Correct it, or choose another notation."
  zh: "“{words}”不是 Palmer 牙位（写作 UR6、LLE 或右上6）。请更正，或改用其他牙位记录法。"
