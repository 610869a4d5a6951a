// The home page's tables: those that this browser remembers, and the systems in which to start one.

import { address } from "../common/api.js";
import { badge, byId, el, fill, say, theirs } from "../common/dom.js";
import { moment } from "../common/words.js";
import { button, openDialog } from "../forms/dialog.js";
import { form } from "../forms/field.js";
import { forget, remembered, tableAddress } from "../seats/remembered.js";
import { base64Of } from "../setup/files.js";
import { openTable } from "../setup/opening.js";
import { systems } from "../setup/systems.js";

/** @param {Error | null} error */
const trouble = (error) => say(byId("start-error"), error?.message);

export function showTables() {
  showRemembered();
  byId("saved")?.addEventListener("change", ({ target }) =>
    openSaved(/** @type {HTMLInputElement} */ (target)).catch(trouble),
  );
  addEventListener("pageshow", showRemembered);
  systems(trouble).then((all) => fill(byId("systems"), all.map(systemCard)), trouble);
}

/** @param {HTMLInputElement} chooser */
async function openSaved(chooser) {
  const file = chooser.files?.[0];
  if (!file) return;
  const base64 = await base64Of(file).finally(() => (chooser.value = ""));
  location.assign(await openTable({ base64 }, trouble));
}

function showRemembered() {
  const rows = remembered().map((seat) =>
    el(
      "li",
      el(
        "div",
        el("a", { href: tableAddress(seat) }, el("strong", theirs(seat.title))),
        el("p.fine", badge(seat.gm ? "gm" : "plain", theirs(seat.seat)), " ", moment(seat.used)),
      ),
      button("Forget", () => confirmForgetting(seat), `Forget ${seat.seat}'s seat at ${seat.title}`),
    ),
  );
  fill(byId("tables"), rows);
  byId("mine")?.toggleAttribute("hidden", !rows.length);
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
    await openTable({ file: sample }, trouble).then((table) => location.assign(table), trouble);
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
