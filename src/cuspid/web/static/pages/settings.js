// One's own account; and for an admin, the models on offer and everyone's accounts.

import { api, get, may, session } from "../lib/api.js";
import { button, field, select, table, tableRow, toast } from "../lib/controls.js";
import { confirmDeletion, dialog, notice, question } from "../lib/dialogs.js";
import { iconButton } from "../lib/icons.js";
import { editModel, modelPath } from "../lib/models.js";
import { h, redraw } from "../lib/render.js";
import { t } from "../lib/words.js";

const roles = () => [["annotator", t("Annotator")], ["dentist", t("Dentist")], ["admin", t("Admin")]];
const roleName = (role) => Object.fromEntries(roles())[role];
const whatRolesMay = () => t("An annotator labels and reviews questions. A dentist also opens cases, settles and exports. An admin also manages accounts, models and studies.");
const newPassword = (name) => field(t("New password, of 10 characters or more"), h("input", { name, type: "password", required: true, minlength: 10, autocomplete: "new-password" }));
const section = (title, text, actions, content) =>
  h("section.card.stack", null, h("div.row", null, h("div.grow", null, h("h2", null, title), h("p.soft.small", null, text)), actions), content);

function ownAccount() {
  const changePassword = () => dialog({
    title: t("Change your password"),
    body: [field(t("Present password"), h("input", { name: "old", type: "password", required: true, autocomplete: "current-password" })), newPassword("new")],
    submit: (body) => api("PUT", "/session/password", { body }).then(() => toast(t("Saved"))),
  });
  const makeToken = async () => {
    const text = t("Programs send it as a bearer token, or as the API key for /v1. It replaces your earlier one, and is shown only once.");
    if (!(await dialog({ title: t("Make an API token"), body: h("p", null, text), confirm: t("Create") }))) return;
    const { token } = await api("POST", "/session/token");
    await notice(t("Your API token"), h("input", { readonly: true, value: token, "aria-label": t("Your API token"), onfocus: ({ target }) => target.select() }));
  };
  return section(session.user.name, roleName(session.user.role), [button(t("Change your password"), changePassword), button(t("Make an API token"), makeToken)]);
}

function models(offered, load) {
  const remove = ({ name }) => confirmDeletion(t("Delete {name}", { name }), t("Nobody can ask it any more, and its address and key are removed."), () => api("DELETE", modelPath(name)).then(load));
  const row = (model) => tableRow(model.name, model.name, h("span.soft", null, model.destination ?? t("The computer that runs Cuspid")),
    model.removable && [iconButton("pen", t("Edit {name}", model), () => editModel(model).then(load)), iconButton("trash", t("Delete {name}", model), () => remove(model))]);
  return section(t("Models"), t("The vision-language models that people may ask. Images go only to these."),
    button(t("Add a model"), () => editModel().then(load)), offered.length > 0 && table([t("Model"), t("Where it runs"), ""], offered.map(row)));
}

function accounts(users, load) {
  const first = !session.accounts;
  const change = (method, name, body) => api(method, `/accounts/${encodeURIComponent(name)}`, { body }).then(() => name === session.user.name && location.reload());
  const add = () => dialog({
    title: t("Add an account"),
    body: [
      first && h("p.warning", null, t("The first account is yours, and an admin. From then on, everyone has to sign in.")),
      field(t("Name"), h("input", { name: "name", required: true, maxlength: 60, autocomplete: "off", defaultValue: first ? session.user.name : "" })),
      newPassword("password"),
      !first && field(t("Role"), select(roles(), "annotator", { name: "role" })),
    ],
    async submit(given) {
      await api("POST", "/accounts", { body: { role: "admin", ...given } });
      await (first ? api("POST", "/session", { body: given }).then(() => location.reload()) : load());
    },
  });
  const changeRole = (name, role) =>
    question(t("Change the role of {name} to {role}?", { name, role: roleName(role) }), [whatRolesMay()], t("Change the role"), () => change("PATCH", name, { role }).then(load));
  const row = ({ name, role }) => tableRow(name, name,
    select(roles(), role, { "aria-label": t("Role"), onchange: ({ target }) => changeRole(name, target.value) }),
    name !== session.user.name && [
      button(t("Set a password"), () => dialog({ title: name, body: newPassword("password"), submit: (body) => change("PATCH", name, body) }), ".quiet"),
      iconButton("trash", t("Delete {name}", { name }), () =>
        confirmDeletion(t("Delete {name}", { name }), t("They can no longer sign in. Their labels and corrections stay."), () => change("DELETE", name).then(load))),
    ]);
  return section(t("Accounts"),
    first ? t("There are none, so anyone at this computer can open everything. Other computers cannot reach it.") : whatRolesMay(),
    button(t("Add an account"), add), !first && table([t("Name"), t("Role"), ""], users.map(row)));
}

export default async function settingsPage() {
  let [offered, users] = [];

  async function load() {
    if (may("admin")) [offered, users] = await Promise.all([get("/models"), get("/accounts")]);
    redraw();
  }

  await load();
  return () => h("div.page", null,
    h("h1", null, t("Settings")),
    session.accounts && ownAccount(),
    may("admin") && [models(offered, load), accounts(users, load)],
    h("p.soft.small", null, t("Cuspid is research software, not a medical device."), " ", h("a", { href: "/openapi.json" }, t("Description of the API"))));
}
