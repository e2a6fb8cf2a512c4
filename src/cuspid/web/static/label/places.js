// Addresses within a set. `view` holds what the list shows, its order, and whether one is settling.

import { get } from "../lib/api.js";
import { badge } from "../lib/controls.js";
import { t } from "../lib/words.js";

const withQuery = (path, view) => `${path}?${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`.replace(/\?$/, "");

export const setLink = (setId, view = {}) => withQuery(`#/sets/${setId}`, view);
export const imageLink = (setId, id, { show, order, settle }) => withQuery(`#/sets/${setId}/images/${id}`, { show, order, settle });
export const pixelsOf = (id, small) => `/api/set-images/${id}${small ? "?small=true" : ""}`;

/** The id of the next image to work on, starting again from the top at the end. */
export async function nextImage(setId, { show, order, settle }, after = null) {
  const wanted = settle ? "disputed" : show === "untouched" ? show : "todo";
  const [next] = await get(`/sets/${setId}/images`, { show: wanted, order, after, limit: 1 });
  return next?.id ?? (after && nextImage(setId, { show, order, settle }));
}

/** `changed` marks a finished or skipped label that has unfinished changes. */
export function stateBadge(state, changed) {
  if (changed) return badge(t("Unfinished changes"), "amber");
  return state && { draft: badge(t("Draft"), "amber"), done: badge(t("Finished"), "green"), skipped: badge(t("Skipped")) }[state];
}
