// What a page keeps while the user is elsewhere in the app, so that going back finds it as it was.
// It lasts until the tab reloads, and never enters the browser's history: a search may hold a name.

const memories = new Map();

/** The app itself notes `hash` and `scrollTop` in it. */
export function memoryOf(path) {
  if (!memories.has(path)) memories.set(path, {});
  return memories.get(path);
}
