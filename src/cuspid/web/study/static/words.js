// The words of the study's pages, in English and Chinese. The Chinese is model-written.

const WORDS = {
  study: ["Reader study", "阅片研究"],
  otherLanguage: ["中文", "English"],
  alone: ["Without help", "独立诊断"],
  answer: ["With the model's answer", "参考模型答案"],
  rationale: ["With the model's answer and reasons", "参考模型答案与依据"],
  rating: ["Rating responses", "评价模型回答"],
  aboutAlone: ["Answer each question from the image.", "请根据影像回答每个问题。"],
  aboutAnswer: ["You will see a model's answer. It may be wrong; the answer that you give is yours.", "您会看到模型的答案。模型可能出错，请给出您自己的判断。"],
  aboutRationale: ["You will see a model's answer and its reasons. It may be wrong; the answer that you give is yours.", "您会看到模型的答案及其依据。模型可能出错，请给出您自己的判断。"],
  aboutRating: ["Rate each response against the image. Models are not named, and their order changes.", "请对照影像评价每个回答。模型均为匿名，顺序每次随机。"],
  aboutFirst: ["You answer first on your own, and may then keep or change that answer.", "请先独立作答，看到模型的回答后可以保留或修改。"],
  rules: ["A submitted answer is final. Time is recorded, without pauses. You can stop whenever you like, and come back by the same link.", "答案提交后不可更改。系统会记录用时，暂停时间不计入。您可以随时停止，之后通过同一链接继续。"],
  keys: ["Keys: a number answers the question that has a bar beside it. Space moves on, as after a 1 that could become 10, and Backspace goes back. Enter submits, and P pauses.", "快捷键：数字键回答左侧带竖线的问题；空格跳到下一项（例如输入 1 而非 10 时），退格键返回上一项；Enter 提交，P 暂停。"],
  start: ["Start", "开始"],
  resume: ["Continue", "继续"],
  pause: ["Pause", "暂停"],
  paused: ["Paused", "已暂停"],
  pausedNote: ["The clock has stopped. Your answers are kept, with what you have filled in for this item.", "计时已停止。已提交的答案和本题已填写的内容均会保留。"],
  progress: ["{0} of {1} done", "已完成 {0} / {1}"],
  part: ["Part {0} of {1}", "第 {0} / {1} 部分"],
  inAll: ["({0} of {1} in all)", "（总计 {0} / {1}）"],
  load: ["Part {0} of {1}. It has {2} of your {3} items.", "第 {0} 部分，共 {1} 部分。本部分 {2} 题，总共 {3} 题。"],
  loadOfOnePart: ["The study has one part. Items for you to read: {0}.", "本研究只有一个部分，共 {0} 题。"],
  finished: ["All done. Thank you.", "已全部完成，感谢您的参与。"],
  finishedNote: ["Your answers are saved, and you can close this page.", "您的答案已保存，可以关闭本页。"],
  404: ["This link does not work. Ask the organiser for yours.", "此链接无效，请向组织者索取您的链接。"],
  410: ["This study is closed.", "本研究已结束。"],
  failed: ["The server did not answer. Nothing that you submitted before is lost.", "服务器没有响应。此前提交的答案不会丢失。"],
  retry: ["Try again", "重试"],
  movedOn: ["That item was answered already, perhaps in another window. The first answer stands.", "该题已作答（可能是在另一个窗口），以先提交的答案为准。"],
  noImage: ["This item has no image.", "本题没有影像。"],
  image: ["Image {0}", "影像 {0}"],
  modelSays: ["The model's answer", "模型的答案"],
  response: ["Response {0} of {1}", "回答 {0} / {1}"],
  noAnswer: ["No answer", "未给出答案"],
  yours: ["Your answer", "您的答案"],
  yoursMany: ["Your answer: all that apply", "您的答案（可多选）"],
  youSaid: ["You said: {0}", "您先前的答案：{0}"],
  none: ["None of these", "以上均无"],
  confidence: ["Your confidence", "您的把握程度"],
  unsure: ["Guessing", "纯属猜测"],
  sure: ["Certain", "完全确定"],
  complexity: ["Complexity of the case", "病例复杂程度"],
  simple: ["Very simple", "非常简单"],
  hard: ["Very complex", "非常复杂"],
  worst: ["Worst", "最差"],
  best: ["Best", "最好"],
  comment: ["Comment (optional)", "评语（选填）"],
  submit: ["Submit", "提交"],
  showHelp: ["Save, and show the model's answer", "保存并查看模型答案"],
  incomplete: ["Something is still unanswered.", "还有未填写的项目。"],

  studies: ["Reader studies", "阅片研究"],
  back: ["Back to Cuspid", "返回 Cuspid"],
  noStudies: ["There is no study yet. Make one with: cuspid study create DESIGN.yaml", "还没有研究。请运行 cuspid study create DESIGN.yaml 创建。"],
  open: ["Open", "进行中"],
  closed: ["Closed", "已结束"],
  simulated: ["Simulated", "模拟数据"],
  close: ["Close the study", "结束研究"],
  reopen: ["Open it again", "重新开放"],
  report: ["Report", "报告"],
  results: ["Download all results", "下载全部结果"],
  reader: ["Reader", "阅片者"],
  level: ["Level", "级别"],
  lastSaved: ["Last answer", "最近作答"],
  copy: ["Copy link", "复制链接"],
  copied: ["Copied", "已复制"],
  renew: ["New link", "更换链接"],
  confirmRenew: ["The old link of {0} will stop working. Their answers stay.", "{0} 的旧链接将失效，已有答案会保留。"],
  linkNote: ["A link is all that a reader needs, so send each to its reader only.", "凭链接即可作答，请只发给对应的阅片者。"],
};

export const language = () => document.documentElement.lang;

export function setLanguage(lang) {
  document.documentElement.lang = lang;
}

export function switchLanguage() {
  setLanguage(language() === "zh" ? "en" : "zh");
  localStorage.setItem("cuspid-study-language", language());
}

export const chosenLanguage = () => localStorage.getItem("cuspid-study-language");

export const say = (key, ...values) =>
  WORDS[key][language() === "zh" ? 1 : 0].replace(/\{(\d)\}/g, (_, n) => values[n]);
