// Any command as one line, and the odds of any attack, in or out of turn.

import { el, fill } from "../common/dom.js";
import { button, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";
import { clearRefusal, showRefusal } from "../forms/refusals.js";
import { ODDS, oddsOf } from "./odds.js";
import { showInvitations } from "./seating.js";

const HELP = "query Help($id: ID!) { encounter(id: $id) { help { key usage summary } } }";
const WHAT_IF = `query WhatIf($id: ID!, $line: String!) {
  encounter(id: $id) { odds(attack: {line: $line}) { ${ODDS} } }
}`;
const ATTACK = /^\s*attack\s/i;

/** @param {Table} table */
export async function typeCommand(table) {
  const line = el("input", { required: "", autocomplete: "off", autocapitalize: "none", spellcheck: "false" });
  const [odds, usages] = [el("div.odds", { role: "status" }), el("ul.stack.close.usages")];
  const weigh = button("Show the odds", showOdds);
  /** @type {{key: string, usage: string, summary: string}[]} */
  let commands = [];
  let seq = table.now.seq;

  function typed() {
    seq = table.now.seq;
    const [begun] = line.value.trim().toLowerCase().split(" ");
    const fitting = commands.filter(({ key }) => key.toLowerCase().startsWith(begun));
    fill(
      usages,
      fitting.map(({ usage, summary }) => el("li", el("code", usage), el("p.fine", summary.replaceAll("`", "")))),
    );
    fill(odds);
    weigh.hidden = !ATTACK.test(line.value);
  }

  async function showOdds() {
    const asked = line.value;
    clearRefusal(element);
    try {
      const answer = await table.source.read(WHAT_IF, { line: asked });
      if (asked === line.value) fill(odds, oddsOf(answer.odds));
    } catch (/** @type {any} */ error) {
      showRefusal(element, { message: error.message });
    }
  }

  async function send() {
    const { token } = await table.send(line.value, seq, null).catch((error) => {
      seq = table.now.seq;
      throw error;
    });
    dialog.close();
    if (token) showInvitations(table, token);
  }

  const element = form("Send it", send, field(line, { name: "", label: "The command" }), weigh, odds);
  line.addEventListener("input", typed);
  const dialog = openDialog("Type a command", element, usages);
  line.focus();
  typed();
  commands = (await table.source.read(HELP)).help;
  typed();
}
