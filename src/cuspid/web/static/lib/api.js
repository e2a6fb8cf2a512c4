import { errorText, prefs } from "./words.js";

export class Refusal extends Error {
  /** `status` is 0 if the server could not be reached. */
  constructor(status, detail) {
    super(errorText(detail));
    this.status = status;
  }
}

/** `interrupted` is true while the page waits for its user to return. */
export const session = { user: null, accounts: false, interrupted: false, confirmUser: async () => {} };

/** The statuses that say that nobody is signed in, or somebody other than the page's user. */
const NOT_THIS_USER = [401, 412];

/** Each request names the user whom the page shows, and the server refuses it for anyone else. */
const userHeader = () => (session.user ? { "Cuspid-User": encodeURIComponent(session.user.name) } : {});

const ROLES = ["annotator", "dentist", "admin"];
export const may = (role) => ROLES.indexOf(session.user.role) >= ROLES.indexOf(role);

export function address(path, query = {}) {
  const given = Object.entries({ ...prefs, ...query }).filter(([, value]) => value != null);
  return `/api${path}?${new URLSearchParams(given)}`;
}

const unreachable = () => new Refusal(0, "Cuspid cannot be reached. Is it still running?");

function lostConnection(error) {
  throw error.name === "AbortError" ? error : unreachable();
}

async function send(method, path, { query, body, signal } = {}) {
  const headers = { ...(path !== "/session" && userHeader()), ...(body && { "Content-Type": "application/json" }) };
  const response = await fetch(address(path, query), { method, signal, headers, body: body && JSON.stringify(body) }).catch(lostConnection);
  if (response.ok) return response;
  if (NOT_THIS_USER.includes(response.status) && path !== "/session") {
    await session.confirmUser();
    return send(method, path, { query, body, signal });
  }
  const { detail } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, detail ?? response.statusText);
}

export async function api(method, path, options) {
  const response = await send(method, path, options);
  return response.status === 204 ? null : response.json();
}

export const get = (path, query) => api("GET", path, { query });

/** `files` are [name, File] pairs. fetch cannot report an upload's progress, hence the older API. */
export function upload(path, files, onprogress, query) {
  const [form, request] = [new FormData(), new XMLHttpRequest()];
  for (const [name, file] of files) form.append("files", file, name);
  return new Promise((resolve, reject) => {
    request.open("POST", address(path, query));
    for (const header of Object.entries(userHeader())) request.setRequestHeader(...header);
    request.responseType = "json";
    request.upload.onprogress = (event) => onprogress(event.loaded / event.total);
    request.onerror = () => reject(new Refusal(0, "The upload was cut off. It may be too large."));
    request.onload = () => {
      if (NOT_THIS_USER.includes(request.status)) resolve(session.confirmUser().then(() => upload(path, files, onprogress, query)));
      else if (request.status < 300) resolve(request.response);
      else reject(new Refusal(request.status, request.response?.detail ?? request.statusText));
    };
    request.send(form);
  });
}

/** Resolves to the response's headers. */
export async function download(path, query) {
  const response = await send("GET", path, { query });
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return response.headers;
}

/** Ask a model. `onreply` gets the reply so far, as it is to be shown; the result is the whole response. */
export async function ask(path, body, { onreply, signal }) {
  const reader = (await send("POST", path, { body, signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read().catch(lostConnection)).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      const error = event.error ?? event.response?.error;
      if (error) throw new Refusal(502, error);
      onreply(event.shown);
      if (event.response) return event.response;
    }
  }
  throw unreachable();
}
