// Finishing a label, skipping its image and leaving its page, with the questions that each needs.

import { field } from "../lib/controls.js";
import { dialog, paragraphs, question } from "../lib/dialogs.js";
import { h } from "../lib/render.js";
import { t } from "../lib/words.js";
import { isFilled } from "./draft.js";
import { MAX_TEXT } from "./form.js";

/** What finishing would record although nobody wrote it. */
function unspokenEffects(draft) {
  const { overall, rest_absent: restAbsent } = draft.saved.read_as;
  const silent = !draft.items.some(isFilled) && !overall.healthy && !overall.claims.length;
  const skips = [draft, ...draft.image.others].filter((own) => own.skip);
  return [
    ...skips.map(({ skip }) => t("This image was skipped: {reason}. Once it is finished, it goes into exports.", { reason: skip.reason ?? "" })),
    silent && (restAbsent ? t("The label lists no finding, so the image would count as healthy.") : t("The label lists no finding.")),
  ].filter(Boolean);
}

/** Resolves to whether the label is now finished on the server. */
export async function finish(draft) {
  if (!(await draft.flush())) return false;
  if (draft.state === "done" && !draft.hasChanges) return true;
  const effects = unspokenEffects(draft);
  if (effects.length && !(await question(t("Finish this label?"), effects, t("Finish")))) return false;
  return draft.setState("done");
}

/** Resolves to whether the image is now skipped on the server. */
export async function skip(draft) {
  const usual = [t("Not a clinical image"), t("Too blurred or too dark"), t("A copy of another image"), t("Shows a face or a name")];
  let reason;
  const answered = await dialog({
    title: t("Skip this image"),
    body: [
      field(t("Reason"), h("input", { name: "reason", required: true, pattern: ".*\\S.*", maxlength: MAX_TEXT, list: "reasons", autocomplete: "off" })),
      h("datalist", { id: "reasons" }, usual.map((value) => h("option", { value }))),
    ],
    confirm: t("Skip"),
    submit: (given) => (reason = given.reason.trim()),
  });
  return answered && draft.setState("skipped", { reason });
}

export async function mayLeave(draft) {
  if (!(await draft.flush())) {
    return draft.failed && dialog({ title: t("Your last changes are not saved"), confirm: t("Leave without them"), cancel: t("Stay"), danger: true });
  }
  if (!(draft.touched && draft.hasChanges && draft.state === "done")) return true;
  let finishing = false;
  const answered = await dialog({
    title: t("Finish your changes?"),
    body: paragraphs([t("Your changes are saved, but the earlier version counts until you finish again.")]),
    confirm: t("Finish"),
    submit: () => (finishing = true),
    alternative: [t("Leave them unfinished"), () => {}],
    cancel: t("Stay"),
  });
  return finishing ? finish(draft) : answered;
}
