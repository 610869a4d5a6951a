// The home page's tables: those that this browser remembers, and the systems in which to start one.

import { address, ask } from "../common/api.js";
import { badge, byId, el, fill, say, theirs } from "../common/dom.js";
import { moment } from "../common/words.js";
import { button, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";
import { forget, remembered, tableAddress } from "../seats/remembered.js";
import { base64Of } from "../setup/files.js";
import { openTable } from "../setup/opening.js";
import { systems } from "../setup/systems.js";

const AS_JSON = "query AsJson($base64: String!) { fileAsJson(base64: $base64) }";
const CUSTODY = "query Custody($id: ID!) { encounter(id: $id) { custody { closed { because } } } }";
const NOT_A_PARTY =
  "That file is no saved party or encounter file. If it holds character sheets, press “New table” under their system, and choose it there.";
/** @type {Record<string, string>} */
const GONE = { UNKNOWN_ENCOUNTER: "Erased", ARCHIVED: "Archived", BAD_TOKEN: "The seat's link has ended" };

/** @param {Error | null} error */
const trouble = (error) => say(byId("start-error"), error?.message);

export function showTables() {
  showRemembered();
  byId("saved")?.addEventListener("change", ({ target }) =>
    openSaved(/** @type {HTMLInputElement} */ (target)).catch(trouble),
  );
  addEventListener("pageshow", checkRemembered);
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

/** Why a seat is of no more use, by its token. It is not forgotten, since its table may come back. @type {Map<string, string>} */
const ended = new Map();

async function checkRemembered() {
  showRemembered();
  const asking = remembered().map(async ({ id, token }) => {
    const why = await ask(CUSTODY, { id }, token).then(
      ({ custody: { closed } }) => closed && (closed.because === "deleted" ? "Deleted" : "Closed"),
      (error) => GONE[error.code],
    );
    if (why) ended.set(token, why);
    return why || ended.delete(token);
  });
  if ((await Promise.all(asking)).some(Boolean)) showRemembered();
}

function showRemembered() {
  /** @param {import("../seats/remembered.js").Remembered} seat */
  const row = (seat) =>
    el(
      "li",
      el(
        "div",
        el("a", { href: tableAddress(seat) }, el("strong", theirs(seat.title))),
        el(
          "p.fine",
          badge(seat.gm ? "gm" : "plain", theirs(seat.seat)),
          " ",
          ended.has(seat.token) ? badge("bad", ended.get(seat.token)) : moment(seat.used),
        ),
      ),
      button("Forget", () => confirmForgetting(seat), `Forget ${seat.seat}'s seat at ${seat.title}`),
    );
  for (const [part, list, over] of [["mine", "tables", false], ["over", "ended", true]]) {
    const seats = remembered().filter(({ token }) => ended.has(token) === over);
    fill(byId(list), seats.map(row));
    byId(part)?.toggleAttribute("hidden", !seats.length);
  }
}

/** @param {import("../seats/remembered.js").Remembered} seat */
function confirmForgetting(seat) {
  const wayBack = seat.gm
    ? "Unless the seat is on another device too, only the host can give it back."
    : "The GM can send you a new link.";
  function act() {
    forget(seat);
    dialog.close();
    showRemembered();
  }
  const dialog = openDialog(
    seat.title,
    form(
      "Forget this seat",
      act,
      el("p", `The table goes on, and this browser loses its way in. ${wayBack}`),
    ),
  );
}

/** @param {import("../setup/systems.js").System} system */
function systemCard({ name, title, sample }) {
  const trial = sample && button("Sample fight", trySample, `Sample fight in ${title}`);
  let opening = false;
  async function trySample() {
    if (opening || !sample) return;
    opening = true;
    await openTable(sample, trouble).then((table) => location.assign(table), trouble);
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
