// Labelling one image; or, with `settle` in the address, settling its annotators' disagreement.

import { api, get, may } from "../lib/api.js";
import { backLink, badge, button, keyOf, toast } from "../lib/controls.js";
import { confirmDeletion, showKeys } from "../lib/dialogs.js";
import { iconButton, REPEATS } from "../lib/icons.js";
import { memoryOf } from "../lib/memory.js";
import { h, isTyping, redraw } from "../lib/render.js";
import { Viewer } from "../lib/viewer.js";
import { count, prefs, t } from "../lib/words.js";
import { finish, mayLeave, skip } from "./concluding.js";
import { Draft } from "./draft.js";
import { addFinding, focusItem, labelForm, removeOutline, toggleDoubt } from "./form.js";
import { annotatorList, confirmSuggestion, describe, dismissSuggestion, proposalCard, suggestionList } from "./offers.js";
import { cornerTool, cropTool, drawOutlines, penTool } from "./outlines.js";
import { imageLink, nextImage, pixelsOf, setLink, stateBadge } from "./places.js";
import { readAs } from "./read-as.js";

const help = () => showKeys([
  ["Alt+N Ctrl+Enter", t("Finish, and go to the next unlabelled image")],
  ["Ctrl+S", t("Finish, and stay")],
  ["Alt+Q", t("Skip, with a reason")],
  ["[ ] N", t("Previous, next, and next unlabelled image")],
  ["Enter", t("Add a finding")],
  ["Alt+U", t("Mark the finding as uncertain")],
  ["Alt+P Alt+X", t("Draw an outline; crop")],
  ["Delete", t("Delete the selected outline")],
  ["Alt+A Alt+R", t("Confirm or dismiss the first suggestion")],
  ["O", t("Hide or show the overlays")],
  ["Ctrl+Z Ctrl+Y", t("Undo, redo")],
  ["Esc", t("Leave the text field or the tool")],
]);

function status(draft) {
  const saving = draft.failed ? badge(t("Not saved"), "red") : draft.unsaved ? t("Saving…") : draft.saved.revision > 0 && t("Saved");
  return h("div.row.status", null,
    (draft.saved.revision > 0 || draft.unsaved) && stateBadge(draft.state, draft.hasChanges),
    h("span.soft.small", { role: "status" }, saving));
}

/** Below the form, so that it does not move the fields when it appears. */
function standing(draft) {
  const row = (text, name, action) => h("div.standing.warning.row", null, h("span.grow", null, text), button(name, action, ".compact"));
  if (draft.state === "skipped") return row(t("Skipped: {reason}", { reason: draft.skip.reason ?? "" }), t("Take it back"), () => draft.setState("draft"));
  return draft.hasChanges && row(t("The earlier version counts until you finish again."), t("Discard the changes"), () => draft.discardChanges());
}

export default async function labelPage({ ids: [setId, id], query, signal, onkey, beforeLeaving }) {
  const path = `/set-images/${id}/${query.settle ? "settlement" : "label"}`;
  const [image, set] = await Promise.all([get(path), get(`/sets/${setId}`)]);
  const draft = new Draft(path, image, signal);
  const viewer = new Viewer(prefs);
  const listLink = memoryOf(`/sets/${setId}`).hash ?? setLink(setId, { show: query.show, order: query.order });
  let [tool, hidden] = [null, false];

  function useTool(name) {
    viewer.tool?.cancel();
    [tool, hidden] = [name, false];
    viewer.tool = { pen: penTool(viewer, image, outlined), crop: cropTool(viewer, image, (box) => (useTool(null), crop(box))) }[name] ?? null;
    redraw();
  }

  const toggle = (name) => () => useTool(tool === name ? null : name);
  const crop = (box) => draft.edit(({ content }) => (content.crop = box));
  const hide = () => ((hidden = !hidden), redraw());

  function outlined(points) {
    if (draft.item === null) draft.add({ contours: [points] });
    else draft.edit(({ content: { items } }) => (items[draft.item].contours ??= []).push(points));
    useTool(null);
    if (!draft.items[draft.item].description) focusItem(draft);
  }

  viewer.grab = (target, event) => {
    if (event.button === 2) return cropTool(viewer, image, crop);
    const corner = target.closest("[data-corner]");
    return corner && event.button === 0 ? cornerTool(viewer, draft, Number(corner.dataset.corner)) : null;
  };
  viewer.onpick = ({ dataset: { item, outline } }) => (item ? draft.select(Number(item), Number(outline)) : draft.select(null));
  viewer.stage.dataset.firstFocus = "";
  viewer.show(pixelsOf(id), [image.width, image.height]).catch(() => signal.aborted || toast(t("The image could not be loaded."), { error: true }));

  async function step(backwards) {
    const [next] = await get(`/sets/${setId}/images`, { show: query.show, order: query.order, after: id, backwards, limit: 1 });
    if (next) location.assign(imageLink(setId, next.id, query));
    else toast(backwards ? t("This is the first image.") : t("This is the last image."));
  }

  async function onward() {
    if (!(await draft.flush())) return;
    const next = await nextImage(setId, query, id);
    if (!next) toast(query.settle ? t("No disagreement is left.") : t("No unlabelled image is left."));
    if (next !== id && !signal.aborted) location.assign(next ? imageLink(setId, next, query) : setLink(setId, { order: query.order }));
  }

  let concluding = null;
  /** One at a time, so that a key pressed twice cannot ask twice or reach the next image. */
  const conclude = (how, next) => () => (concluding ??= how(draft).then((done) => done && next?.()).finally(() => (concluding = null)));
  const [finishAndStay, finishAndGo, skipAndGo] = [conclude(finish), conclude(finish, onward), conclude(skip, onward)];

  const remove = () => confirmDeletion(t("Delete {name}", image), t("The image and everyone's labels of it are removed from the set. This cannot be undone."), async () => {
    await draft.flush();
    await api("DELETE", `/set-images/${id}`);
    beforeLeaving(null);
    location.assign(listLink);
  });

  const onSuggestion = (action) => () => draft.suggestions[0] && action(draft, draft.suggestions[0]);
  const anywhere = {
    "ctrl+s": finishAndStay, "alt+n": finishAndGo, "ctrl+enter": finishAndGo, "alt+q": skipAndGo,
    "alt+p": toggle("pen"), "alt+x": toggle("crop"), "alt+u": () => draft.item !== null && toggleDoubt(draft, draft.item),
    "alt+a": onSuggestion(confirmSuggestion), "alt+r": onSuggestion(dismissSuggestion),
    "ctrl+z": () => draft.undo(), "ctrl+shift+z": () => draft.redo(), "ctrl+y": () => draft.redo(),
    escape: () => (tool ? useTool(null) : viewer.stage.focus()),
  };
  const erase = () => draft.outline !== null && removeOutline(draft, draft.item, draft.outline);
  const outsideText = { "[": () => step(true), "]": () => step(false), n: onward, p: toggle("pen"), x: toggle("crop"), o: hide, delete: erase, backspace: erase, "?": help };
  onkey((event) => {
    if (viewer.handleKey(event)) return;
    const key = keyOf(event);
    const adds = key === "enter" && (event.target.matches("[data-finding]") || !event.target.matches("a, button, input, textarea, select, summary"));
    const action = adds ? (viewer.tool?.isDrawing?.() ? viewer.tool.close : () => addFinding(draft)) : anywhere[key] ?? (!isTyping(event) && outsideText[key]);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("ctrl+z")) action();
  });

  addEventListener("beforeunload", (event) => draft.unsaved && (draft.flush(), event.preventDefault()), { signal });
  beforeLeaving(() => mayLeave(draft));

  const toolRow = () => h("div.tools", null,
    iconButton("pen", `${t("Draw an outline")} (Alt+P)`, toggle("pen"), { "aria-pressed": tool === "pen" }),
    iconButton("crop", `${t("Crop")} (Alt+X)`, toggle("crop"), { "aria-pressed": tool === "crop" }),
    iconButton("eye", `${t("Hide or show the overlays")} (O)`, hide, { "aria-pressed": hidden, ...REPEATS }),
    iconButton("undo", `${t("Undo")} (Ctrl+Z)`, () => draft.undo(), { disabled: !draft.canUndo, ...REPEATS }),
    iconButton("redo", `${t("Redo")} (Ctrl+Y)`, () => draft.redo(), { disabled: !draft.canRedo, ...REPEATS }),
    h("span.grow"),
    button(t("Ask a model to describe"), () => describe(draft, signal), ".quiet.compact"),
    may("dentist") && iconButton("trash", t("Remove the image from the set"), remove),
    iconButton("help", `${t("Keyboard")} (?)`, help));

  const hint = () => tool && [
    tool === "pen" ? t("Drag round the finding, or click its corners and press Enter.") : t("Drag a box round the part to keep."),
    tool === "crop" && draft.content.crop && button(t("Remove the crop"), () => (useTool(null), crop(null)), ".compact.quiet"),
    button(t("Done"), () => useTool(null), ".compact", { title: "Esc" }),
  ];

  return () => h("div.workbench", null,
    h("header.bar", null,
      backLink(listLink, set.name), h("h1", null, image.name), status(draft), h("span.grow"),
      h("div.row", null,
        h("span.soft.small", null, query.settle ? t("Settling a disagreement") : t("{done} of {total} finished", { done: count(set.done + set.skipped), total: count(set.size) })),
        iconButton("back", `${t("Previous image")} ([)`, () => step(true), REPEATS),
        iconButton("forward", `${t("Next image")} (])`, () => step(false), REPEATS),
        button(query.settle ? t("Next disagreement") : t("Next unlabelled"), onward, "", { title: "N" }))),
    h("section.centre", null, toolRow(), viewer.view(!hidden && drawOutlines(draft), hint())),
    h("aside.panel", null,
      h("div.panel-body", null,
        proposalCard(draft),
        annotatorList(draft),
        query.settle && h("h2", null, t("Your decision")),
        labelForm(draft, () => useTool("pen")),
        suggestionList(draft)),
      readAs(draft.saved.read_as),
      standing(draft),
      h("footer", null,
        button(t("Skip"), skipAndGo, "", { title: "Alt+Q" }),
        button([query.settle ? t("Settle and go on") : t("Finish and go on"), h("kbd", { "aria-hidden": true }, "Alt+N")], finishAndGo, ".primary.grow"))));
}
