// The page that stands in for one that the server refused. A visitor who signs in here goes on to it.

import { startSession } from "./lib/session.js";
import { errorText, loadTranslations, t } from "./lib/words.js";

await loadTranslations();
const main = document.querySelector("main");
const [message, link] = main.querySelectorAll("p, a");
message.textContent = errorText(message.textContent);
link.textContent = t("Back to the start");
if (main.dataset.status === "401") {
  await startSession();
  location.reload();
}
