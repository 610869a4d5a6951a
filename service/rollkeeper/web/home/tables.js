// Starting a table from the home page: in a system, from its sample, or from a saved party.

import { address, ask } from "../common/api.js";
import { byId, el, fill, say } from "../common/dom.js";
import { button, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";
import { base64Of } from "../setup/files.js";
import { openTable } from "../setup/opening.js";
import { systems } from "../setup/systems.js";

const AS_JSON = "query AsJson($base64: String!) { fileAsJson(base64: $base64) }";
const NOT_A_PARTY =
  "That file is no saved party or encounter file. If it holds character sheets, press “New table” under their system, and choose it there.";

/** @param {Error | null} error */
const trouble = (error) => say(byId("start-error"), error?.message);

export function offerTables() {
  byId("saved")?.addEventListener("change", ({ target }) =>
    openSaved(/** @type {HTMLInputElement} */ (target)).catch(trouble),
  );
  systems(trouble).then((all) => fill(byId("systems"), all.map(systemCard)), trouble);
}

/** @param {HTMLInputElement} chooser */
async function openSaved(chooser) {
  const file = chooser.files?.[0];
  if (!file) return;
  trouble(null);
  const base64 = await base64Of(file).finally(() => (chooser.value = ""));
  const saved = await ask(AS_JSON, { base64 }).then(JSON.parse, (error) => {
    // A file that names its rules was meant as one, and its own fault is the news.
    if (error.code !== "UNREADABLE_FILE" || atob(base64).replaceAll("\0", "").includes("ruleset")) throw error;
  });
  if (!saved?.ruleset) throw new Error(NOT_A_PARTY);
  const title = el("input", { value: saved.title, autocomplete: "off" });
  async function begin() {
    location.assign(await openTable(JSON.stringify({ ...saved, title: title.value.trim() || undefined }), trouble));
    dialog.close();
  }
  const dialog = openDialog(file.name, form("Open the table", begin, field(title, { name: "title", label: "Title" })));
}

/** @param {import("../setup/systems.js").System} system */
function systemCard({ name, title, sample }) {
  const trial = sample && button("Sample fight", trySample, `Sample fight in ${title}`);
  let opening = false;
  async function trySample() {
    if (opening || !sample) return;
    opening = true;
    await openTable(sample, trouble, { trial: true }).then((table) => location.assign(table), trouble);
    opening = false;
  }
  const href = address(`new?${new URLSearchParams({ system: name })}`);
  return el(
    "li.card",
    el("h3", title),
    el(
      "div.tools",
      el("a.button.small.primary", { href, "aria-label": `New table in ${title}` }, "New table"),
      trial,
    ),
  );
}
