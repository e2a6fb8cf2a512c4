// What Cuspid takes from a label's free text.

import { h } from "../lib/render.js";
import { phrase, prefs, t, taskName, toothName, vocabulary } from "../lib/words.js";

const UNREAD = "?";

const notUnderstood = (text) => t("Not understood: {text}", { text: text || "…" });

/** A condition may come with its class, as in "angles_classification=II". */
export function conditionText(condition) {
  const [task, answer] = condition.split("=");
  return answer ? `${taskName(task)}: ${vocabulary.tasks[task]?.answers[answer] ?? answer}` : taskName(task);
}

const toothText = (fdi) => fdi && ` ${prefs.notation === "palmer" ? "" : "#"}${toothName(fdi)}`;

/** A claim is [condition, tooth, uncertain]. `differs` marks those that another label lacks. */
export function claimChips(claims, differs = () => false) {
  const alike = Map.groupBy(claims, (claim) => [claim[0], claim[2], differs(claim)].join());
  return [...alike.values()].map((group) => {
    const [[condition, , uncertain]] = group;
    const unread = condition.startsWith(UNREAD);
    const teeth = [...new Set(group.map(([, tooth]) => tooth))].map(toothText);
    return h(`span.chip${uncertain || unread ? ".doubt" : ""}`, { class: differs(group[0]) && "differs" },
      unread ? notUnderstood(condition.slice(1).trim()) : conditionText(condition), teeth, uncertain && "?");
  });
}

export function readAs({ overall, items, rest_absent: restAbsent }) {
  const parts = [overall, ...items];
  const [claims, absent, unread] = ["claims", "absent", "unread"].map((name) => parts.flatMap((part) => part[name]));
  const healthy = parts.some((part) => part.healthy);
  return (healthy || claims.length + absent.length + unread.length > 0) && h("section.read-as.stack.tight", { "aria-label": t("Read as") },
    h("h3", null, `${t("Read as")} · ${phrase(`notation_${prefs.notation}`)}`),
    h("div.chips", null,
      claimChips(claims.filter(([condition]) => !condition.startsWith(UNREAD))),
      absent.map(([condition, tooth]) => h("span.chip.soft", null, t("Absent: {name}", { name: taskName(condition) }), toothText(tooth))),
      healthy && h("span.chip.soft", null, t("Healthy"))),
    unread.map(({ text, hint }) => h("p.warning", null, h("b", null, notUnderstood(text)), h("br"), hint)),
    !restAbsent && h("p.soft.small", null, t("While some text is not understood, nothing that the label leaves out counts as absent.")));
}
