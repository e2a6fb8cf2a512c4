// The rows of controls around a case's image.

import { download } from "../lib/api.js";
import { backLink, badge, button, menu, select } from "../lib/controls.js";
import { confirmDeletion, question } from "../lib/dialogs.js";
import { iconButton, REPEATS } from "../lib/icons.js";
import { h, redraw } from "../lib/render.js";
import { phrase, t, vocabulary } from "../lib/words.js";
import { addImages, caseName, chooseVisit, deleteCase, editDetails, person, reopen, signOff } from "./details.js";
import { layersOf } from "./overlay.js";
import { imageAddress } from "./store.js";

export function viewName({ report, name }) {
  if (!report) return name;
  const doubt = ["left", "right"].includes(report.view) && !report.side && report.view_source === "pixels";
  return doubt ? `${t("Buccal photo")}, ${phrase("side_in_doubt")}` : phrase(`view_${report.view}`);
}

export function caseBar(store) {
  const own = store.case;
  const formats = {
    handout: t("Patient handout"), pdf: t("PDF report"), html: t("Web page"), dicom: t("DICOM report and overlays"), fhir: t("FHIR bundle"), csv: t("CSV of findings"), json: "JSON",
  };
  const { id, name } = store.image;
  const removeImage = () => confirmDeletion(t("Delete {name}", { name }), t("The image and its corrections are removed from this case."), () => store.send("DELETE", `/images/${id}`));
  const read = own.images.length - own.waiting;
  return h("header.bar", null,
    backLink("#/cases", t("Cases")),
    h("h1", null, caseName(own)),
    button([person(own.details), own.details.date].filter(Boolean).join(" · ") || t("Case details"), () => editDetails(store), ".quiet.details",
      { key: "details", disabled: store.locked, title: t("Case details") }),
    !store.locked && iconButton("pen", t("Edit the details"), () => editDetails(store)),
    h("span.grow"),
    own.waiting > 0 && h("span.row.soft.small", { role: "status" },
      t("Reading {number} of {total}", { number: read + 1, total: own.images.length }), h("progress", { max: own.images.length, value: read + 0.3 })),
    store.locked && badge(t("Signed off by {name}", { name: own.signed_by }), "green"),
    h("div.row.actions", null,
      menu(t("More"), [
        !store.locked && [t("Add images"), () => addImages(store)],
        [t("Compare with another visit"), () => chooseVisit(own)],
        !store.locked && own.images.length > 1 && [t("Delete this image"), removeImage],
        [t("Delete the case"), async () => (await deleteCase(store.case)) && location.assign("#/cases")],
      ]),
      menu(t("Export"), Object.entries(formats).map(([kind, text]) => [text, () => download(`/cases/${own.id}/export/${kind}`)])),
      store.locked
        ? button(t("Reopen"), () => reopen(store))
        : button(t("Sign off"), () => signOff(store), ".primary", { disabled: own.waiting > 0 })));
}

export const filmstrip = (store) => h("nav.films", null, store.case.images.map((image) => {
  const open = store.case.awaiting.filter(([id]) => id === image.id).length;
  return h("button.film", { key: image.id, "aria-current": image === store.image, title: image.name, onclick: () => store.select({ imageId: image.id }) },
    h("img", { loading: "lazy", src: imageAddress(image, true), alt: "" }), h("span", null, viewName(image)), open > 0 && h("i", { title: t("Findings to review") }, open));
}));

/** For a change after which the image is read again. If it touches what the dentist has entered, they are asked. */
async function readAgain(store, submit, { renumbers = true, flips = false }) {
  const { reviews, numbers } = store.image.corrections;
  const effects = [
    renumbers && Object.keys(numbers).length > 0 && t("The teeth are numbered anew, and your corrections of their numbers are dropped."),
    flips && Object.values(reviews).some((own) => own.places.some((place) => place.tooth)) && t("Your findings move to the same teeth on the other side."),
  ];
  if (store.locked) return;
  await (effects.some(Boolean) ? question(t("Read this image again?"), effects, t("Continue"), submit) : submit());
}

/** Flip or turn. */
export const move = (store, motion) => readAgain(store, () => store.move(motion), { flips: motion === "flip" });

function setView(store, changes) {
  const { setup, report } = store.image;
  const choice = { view: setup.view, mirrored: setup.mirrored, ...changes };
  return readAgain(store, () => store.setView(choice), { renumbers: choice.view !== report?.view || choice.mirrored !== setup.mirrored });
}

export function layerToggles(layers, hidden) {
  const toggle = (key) => () => (hidden.delete(key) || hidden.add(key), redraw());
  return layers.map(([key, name]) => button(name, toggle(key), ".quiet.compact", { "aria-pressed": !hidden.has(key), ...REPEATS }));
}

export function toolBar(store, tools, hidden, help) {
  const { image, locked: disabled } = store;
  const views = Object.keys(vocabulary.phrases).filter((key) => key.startsWith("view_")).map((key) => [key.slice(5), phrase(key)]);
  const automatic = image.setup.view || !image.report ? t("Let Cuspid decide") : t("{view} (detected)", { view: viewName(image) });
  const { view, mirrored } = image.setup;
  const mirrors = [["null", t("Mirror: not stated")], ["true", t("A mirror image")], ["false", t("Not a mirror image")]];
  const tool = (name, text) => iconButton(name, text, () => tools.toggle(name), { disabled, "aria-pressed": tools.active === name });
  return h("div.tools", null,
    select([["", automatic], ...views.filter(([own]) => !["video", "scan3d"].includes(own))], view, {
      "aria-label": t("View"), disabled, onchange: ({ target }) => setView(store, { view: target.value || null }),
    }),
    vocabulary.photo_views.includes(image.report?.view) && select(mirrors, String(mirrored), {
      "aria-label": t("Mirror"), disabled, onchange: ({ target }) => setView(store, { mirrored: JSON.parse(target.value) }),
    }),
    iconButton("flip", `${t("Flip left to right")} (F)`, () => move(store, "flip"), { disabled, "aria-pressed": image.setup.flipped }),
    iconButton("rotate", `${t("Turn clockwise")} (T)`, () => move(store, "rotate"), { disabled, ...REPEATS }),
    tool("mask", `${t("Mask")} (M)`),
    tool("ruler", `${t("Set the scale")} (S)`),
    iconButton("undo", `${t("Undo")} (Ctrl+Z)`, () => store.undo(), { disabled: !store.canUndo, ...REPEATS }),
    iconButton("redo", `${t("Redo")} (Ctrl+Y)`, () => store.redo(), { disabled: !store.canRedo, ...REPEATS }),
    h("span.grow"),
    layerToggles(layersOf(image, store.task), hidden),
    iconButton("help", `${t("Keyboard")} (?)`, help));
}
