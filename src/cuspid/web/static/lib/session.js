// Who is working. A browser's tabs share one sign-in, so a tab stops and hides its page when that
// ends or changes. Its unsaved work waits for the same person to return.

import { api, get, session } from "./api.js";
import { field } from "./controls.js";
import { dialog } from "./dialogs.js";
import { h, redraw } from "./render.js";
import { t } from "./words.js";

const otherTabs = new BroadcastChannel("session");
let checking = null;
/** Closes the dialog that waits for the user, once another tab has made it outdated. */
let waiting = null;

export const nameField = (defaultValue) =>
  field(t("Your name"), h("input", { name: "name", required: true, maxlength: 60, autocomplete: "username", defaultValue }));

async function signInAs(body) {
  const user = await api("POST", "/session", { body });
  otherTabs.postMessage("changed");
  return user;
}

/** Go on in this tab as the person whom `body` names. */
export async function identify(body) {
  session.user = await signInAs(body);
  redraw();
}

export async function signOut() {
  await api("DELETE", "/session");
  otherTabs.postMessage("changed");
}

export const askName = () => dialog({
  title: t("Change who is working"),
  body: [h("p.soft", null, t("Labels, corrections and sign-offs are saved under this name.")), nameField(session.user.name)],
  submit: identify,
});

const passwordField = () => field(t("Password"), h("input", { name: "password", type: "password", required: true, autocomplete: "current-password" }));

function startAfresh() {
  location.reload();
  return new Promise(() => {});
}

const signInForm = () => ({
  title: t("Sign in to Cuspid"),
  body: [nameField(session.user?.name), passwordField()],
  confirm: t("Sign in"),
  async submit(given) {
    const { name } = await signInAs(given);
    if (session.user && name !== session.user.name) await startAfresh();
  },
});

const changedUserForm = (now) => ({
  title: t("{name} is now working in this browser", now.user),
  body: [h("p", null, t("This tab was opened by {name}. Nothing in it has been saved under another name.", session.user)), now.accounts && passwordField()],
  confirm: t("Go on as {name}", session.user),
  submit: ({ password }) => identify({ name: session.user.name, password }),
  alternative: [t("Go on as {name}", now.user), startAfresh],
});

async function waitForUser() {
  for (;;) {
    waiting = new AbortController();
    const now = await get("/session");
    if (now.user && (!session.user || now.user.name === session.user.name)) return Object.assign(session, now);
    interrupt(true);
    await dialog({ ...(now.user ? changedUserForm(now) : signInForm()), cancel: null, kind: "gate", signal: waiting.signal });
  }
}

function interrupt(on) {
  session.interrupted = document.body.classList.toggle("interrupted", on);
  redraw();
}

/** Resolves once the server takes this browser for the person whom the page names. */
function confirmUser() {
  checking ??= waitForUser().then(() => interrupt(false)).finally(() => (checking = null));
  return checking;
}

export function startSession() {
  session.confirmUser = confirmUser;
  otherTabs.onmessage = () => (waiting?.abort(), confirmUser());
  document.addEventListener("visibilitychange", () => document.hidden || confirmUser());
  return confirmUser();
}
