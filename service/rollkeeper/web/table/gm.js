// The GM's tools: every action of the table's, and what is not a command.

import { accepted, address, ask, fetchLedger } from "../common/api.js";
import { el } from "../common/dom.js";
import { button, download, openDialog } from "../forms/dialog.js";
import { form } from "../forms/field.js";
import { forget, remembered } from "../seats/remembered.js";
import { buttonsFor, gmActions, grouped } from "./acting.js";
import { campaignToolsOf } from "./campaign.js";
import { addFromSheets } from "./joining.js";
import { showInvitations } from "./seating.js";
import { typeCommand } from "./typing.js";
import { showWebhooks } from "./webhooks.js";

const PARTY = "query Party($id: ID!) { encounter(id: $id) { party } }";
const DELETE = `mutation Delete($encounterId: ID!) {
  deleteEncounter(input: {encounterId: $encounterId}) { userErrors { code message field } }
}`;

/** @param {Table} table */
export function gmToolsOf(table) {
  return [
    el("h2", "The GM's tools"),
    el(
      "div.tools",
      button("Invitations", () => showInvitations(table)),
      button("Add from sheets", () => addFromSheets(table)),
      campaignToolsOf(table),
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
