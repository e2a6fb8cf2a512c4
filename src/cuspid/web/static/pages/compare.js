// Two visits side by side, the earlier on the left, with their viewers moving together.

import { get } from "../lib/api.js";
import { backLink, badge, check, select, table } from "../lib/controls.js";
import { h, redraw } from "../lib/render.js";
import { Viewer } from "../lib/viewer.js";
import { phrase, prefs, t } from "../lib/words.js";
import { layerToggles, viewName } from "../case/bars.js";
import { toothChart } from "../case/chart.js";
import { caseName } from "../case/details.js";
import { amount } from "../case/measurements.js";
import { drawOverlay, layersOf, LINKED_HIGHLIGHTS } from "../case/overlay.js";
import { imageAddress } from "../case/store.js";
import { superimposition } from "./superimposition.js";

export default async function comparePage({ ids, onkey }) {
  const cases = await Promise.all(ids.map((id) => get(`/cases/${id}`)));
  cases.sort((a, b) => (a.details.date ?? "").localeCompare(b.details.date ?? "") || a.id - b.id);
  const changes = await get(`/cases/${cases[0].id}/changes/${cases[1].id}`);
  const hidden = new Set();
  const sides = cases.map((own) => ({ own, viewer: new Viewer(prefs), image: null }));
  const twin = (side, image) => side.own.images.find((own) => own.report && own.report.view === image.report?.view);
  let linked = true;

  function open(side, image) {
    side.image = image;
    side.viewer.show(imageAddress(image), [image.width, image.height]).catch(() => {});
  }

  function sideView(side, place) {
    const [{ own, viewer, image }, other] = [side, sides[1 - place]];
    const onchange = ({ target }) => {
      open(side, own.images[target.selectedIndex]);
      open(other, twin(other, side.image) ?? other.image);
      redraw();
    };
    return h("section", null,
      h("div.tools", null,
        h("b", null, own.details.date), h("a.grow", { href: `#/cases/${own.id}` }, caseName(own)),
        own.signed_by ? badge(t("Signed off"), "green") : badge(t("Draft")),
        select(own.images.map((choice) => [choice.id, viewName(choice)]), image.id, { "aria-label": t("Image"), onchange })),
      viewer.view(drawOverlay(image, { hidden })),
      image.drawing.cells.length > 0 && toothChart(image.drawing.cells));
  }

  sides.forEach(({ viewer }, place) => (viewer.onmove = () => linked && (sides[1 - place].viewer.framing = viewer.framing)));
  const first = cases[0].images.find((image) => twin(sides[1], image)) ?? cases[0].images[0];
  open(sides[0], first);
  open(sides[1], twin(sides[1], first) ?? cases[1].images[0]);
  onkey((event) => sides[0].viewer.handleKey(event));

  const patients = cases.map((own) => own.details.patient.trim().toLowerCase());
  const dates = cases.map((own) => own.details.date ?? caseName(own));
  return () => h("div.comparison", LINKED_HIGHLIGHTS,
    h("header.bar", null,
      backLink(`#/cases/${ids[0]}`, t("Back")), h("h1.grow", null, t("Two visits")),
      h("div.row", null, layerToggles([...new Map(sides.flatMap(({ image }) => layersOf(image)))], hidden)),
      check(t("Move together"), { checked: linked, onchange: ({ target }) => (linked = target.checked) })),
    h("div.pair", null, sides.map(sideView)),
    h("div.page", null,
      patients.every(Boolean) && patients[0] !== patients[1] && h("p.warning", null, t("These cases have different patient ids.")),
      cases.some((own) => own.waiting) && h("p.warning", null, t("Wait until the images have been read.")),
      changes.superimposition && superimposition(changes.superimposition, dates),
      tables(changes, dates)));
}

function tables({ findings, measurements }, dates) {
  const row = (changed, name, ...rest) => h(changed ? "tr.changed" : "tr", null, h("th", { scope: "row" }, name), rest.map((text) => h("td", null, text)));
  return [
    findings.length > 0 && table([t("Finding"), ...dates, ""], findings.map((own) =>
      row(own.changed, own.title, own.before, own.after, own.changed && badge(t("Differs"), "amber")))),
    measurements.length > 0 && table([phrase("measure"), ...dates, t("Change")], measurements.map(({ name, unit, before, after, within_error: small }) =>
      row(!small, t(name), amount(before, unit), amount(after, unit),
        [after > before && "+", amount(after - before, unit), small && after !== before && ` · ${t("within the error")}`]))),
  ];
}
