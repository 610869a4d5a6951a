// The GM's tools: every action of the table's, and what is not a command.

import { el } from "../common/dom.js";
import { button } from "../forms/dialog.js";
import { buttonsFor, gmActions, grouped } from "./acting.js";
import { campaignToolsOf } from "./campaign.js";
import { addFromSheets } from "./joining.js";
import { keeping, showWitness } from "./keeping.js";
import { showInvitations } from "./seating.js";
import { typeCommand } from "./typing.js";
import { showWebhooks } from "./webhooks.js";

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
      button("Witness", () => showWitness(table)),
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
