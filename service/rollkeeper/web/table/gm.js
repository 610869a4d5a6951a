// The GM's tools: every action of the table's, and what is not a command.

import { address, ask, fetchLedger } from "../common/api.js";
import { el } from "../common/dom.js";
import { button, download, openDialog } from "../forms/dialog.js";
import { form } from "../forms/field.js";
import { forget, remembered } from "../seats/remembered.js";
import { accepted } from "../setup/opening.js";
import { Roster } from "../setup/roster.js";
import { formsOf } from "../setup/systems.js";
import { buttonsFor, gmActions, grouped } from "./acting.js";
import { showInvitations } from "./seating.js";
import { typeCommand } from "./typing.js";
import { showWebhooks } from "./webhooks.js";

const PARTY = "query Party($id: ID!) { encounter(id: $id) { party } }";
const DELETE = `mutation Delete($encounterId: ID!) {
  deleteEncounter(input: {encounterId: $encounterId}) { userErrors { code message field } }
}`;

/** Sheets that have yet to join outlast their dialog. @type {import("../setup/roster.js").Draft} */
const draft = { combatants: [], warnings: {}, text: "" };

/** @param {Table} table */
export function gmToolsOf(table) {
  return [
    el("h2", "The GM's tools"),
    el(
      "div.tools",
      button("Invitations", () => showInvitations(table)),
      button("Add from sheets", () => addFromSheets(table)),
      button("Notifications", () => showWebhooks(table.seat)),
      button("Type a command", () => typeCommand(table)),
    ),
    el(
      "div.stack.close",
      [...grouped(gmActions(table))].map(([name, actions]) =>
        el("details.fold", el("summary", name), buttonsFor(table, actions)),
      ),
      el("details.fold", el("summary", "Keeping and deleting"), keeping(table)),
    ),
  ];
}

/** @param {Table} table */
function keeping({ source, seat: { id, token } }) {
  const party = async () => download("party.json", (await source.read(PARTY)).party);
  const ledger = async () => download(`${id}.jsonl`, await (await fetchLedger(id, token)).blob());
  async function remove() {
    accepted(await ask(DELETE, { encounterId: id }, token));
    remembered()
      .filter((seat) => seat.id === id)
      .forEach(forget);
    location.replace(address(""));
  }
  const warning =
    "It goes for everyone, and for good. Its receipts can then be checked only against a ledger that someone has downloaded.";
  const confirm = () =>
    openDialog("Delete this table", form("Delete it for good", remove, el("p", warning))).classList.add("grave");
  return el(
    "div.stack.close",
    form("Save the party", party),
    form("Download the ledger, with secrets", ledger),
    button("Delete this table", confirm),
  );
}

/** @param {Table} table */
export async function addFromSheets(table) {
  const { ruleset } = table.now;
  const roster = new Roster(ruleset, await formsOf(ruleset.split("/")[0]), draft, () => {});
  async function add() {
    roster.requireRead();
    if (!draft.combatants.length) throw new Error("Read some sheets, or fill in a form, first.");
    // Each leaves the list as it joins, so a refusal leaves just those still to come.
    while (draft.combatants.length) {
      const line = JSON.stringify({ join: draft.combatants[0] });
      await table.send(line, table.now.seq, { command: "join", fields: [] });
      draft.combatants.shift();
      roster.show();
    }
    draft.warnings = {};
    dialog.close();
  }
  const dialog = openDialog("Add from sheets", roster.intake, form("Add them", add, roster.review));
  roster.takeDrops(dialog);
}
