// Bringing more combatants to a table, from their sheets.

import { openDialog } from "../forms/dialog.js";
import { form } from "../forms/field.js";
import { Roster } from "../setup/roster.js";
import { formsOf } from "../setup/systems.js";

/** Sheets that have yet to join outlast their dialog. @type {import("../setup/roster.js").Draft} */
const draft = { combatants: [], warnings: {}, text: "" };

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
