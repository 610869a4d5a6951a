// Having sheets read, and the forms in which one is filled in or mended.

import { ask } from "../common/api.js";
import { el, sentence } from "../common/dom.js";
import { openDialog } from "../forms/dialog.js";
import { form } from "../forms/field.js";
import { labelOf } from "../forms/labels.js";
import { showRefusal } from "../forms/refusals.js";

const REVIEW = `query Review($ruleset: String!, $text: String, $base64: String, $npc: Boolean, $side: String,
    $only: Int, $supplied: String) {
  reviewSheets(ruleset: $ruleset, text: $text, base64: $base64, npc: $npc, side: $side, only: $only, supplied: $supplied) {
    warnings combatants { json } toMend { place name reason field lacks json }
  }
}`;
const LINE = /\bline (\d+)(?:, column \d+)?/gi;
const LONGEST_QUOTATION = 40;
// Where the server puts a player's character and an NPC, if their sheets name no side.
const USUAL_SIDES = ["players", "enemies"];

/**
 * @typedef {import("../forms/schema.js").Forms} Forms
 * @typedef {{name: string, side: string, npc?: boolean, count?: number, hidden?: boolean, hiddenSheet?: boolean, sheet: Record<string, unknown>}} Join
 * @typedef {{ruleset: string, text?: string, base64?: string, npc?: boolean | null, side?: string | null}} Sheets
 * @typedef {{place: number, name: string | null, reason: string, field: string | null, lacks: string[], json: string | null}} Faulty
 * @typedef {{combatants: Join[], toMend: Faulty[], warnings: string[]}} Reviewed
 */

/** A refusal has the `line` that it cites. @param {Sheets & {only?: number, supplied?: string}} sheets @returns {Promise<Reviewed>} */
export async function review(sheets) {
  const { combatants, toMend, warnings } = await ask(REVIEW, sheets).catch((error) => {
    const [cited] = error.message.matchAll(LINE);
    throw Object.assign(error, { message: quotingLines(error.message, sheets.text), line: cited && Number(cited[1]) });
  });
  return {
    combatants: combatants.map((/** @type {{json: string}} */ { json }) => JSON.parse(json)),
    toMend: toMend.map((/** @type {Faulty} */ each) =>
      each.lacks.length ? { ...each, reason: `It has no ${each.lacks.map((key) => labelOf(key)).join(", ")}.` } : each,
    ),
    warnings: warnings.map((/** @type {string} */ warning) => quotingLines(warning, sheets.text)),
  };
}

/** The box for pasting has no line numbers. @param {string} message @param {string} [pasted] */
function quotingLines(message, pasted) {
  const lines = pasted?.split("\n") ?? [];
  const [lead, first] = /^Line (\d+): /.exec(message) ?? [];
  const quoted = lead && lines[Number(first) - 1]?.trim();
  return (quoted && message.includes(quoted) ? message.slice(lead.length) : message).replace(LINE, (cited, number) => {
    const line = lines[number - 1]?.trim();
    return line ? `“${line.length > LONGEST_QUOTATION ? `${line.slice(0, LONGEST_QUOTATION)}…` : line}”` : cited;
  });
}

/** Returns its warnings. @param {string} ruleset @param {Join} join */
export async function requireFit(ruleset, join) {
  const { toMend, warnings } = await review({ ruleset, text: JSON.stringify({ combatants: [join] }) });
  if (toMend.length) throw refusalOf(toMend[0]);
  return warnings;
}

/** @param {Faulty} faulty @returns {Refusal} */
function refusalOf({ reason, field, lacks }) {
  const paths = lacks.map((key) => (key === "name" ? key : `sheet.${key}`));
  const message = paths.map((path) => `${path} is required.`).join(" ") || reason;
  return Object.assign(new Error(message), { field: paths[0] ?? field });
}

/** @param {Forms} forms @param {Join | undefined} before @param {Faulty | null} faulty @param {(join: Join) => Promise<void>} keep */
export function editSheet(forms, before, faulty, keep) {
  const { element, read } = forms.fields(forms.root.properties.combatants.items, before ?? { side: USUAL_SIDES[0] });
  const [npc, side] = ["npc", "side"].map(
    (name) => /** @type {HTMLInputElement} */ (element.querySelector(`:scope > [data-name=${name}] input`)),
  );
  let sideWasTyped = false;
  side.addEventListener("input", () => (sideWasTyped = true));
  npc.addEventListener("change", () => {
    if (!sideWasTyped && USUAL_SIDES.includes(side.value)) side.value = USUAL_SIDES[Number(npc.checked)];
  });
  const sheet = form("Keep this sheet", () => keep(read()).then(() => dialog.close()), element);
  const dialog = openDialog(before?.name ?? "A new combatant", sheet);
  if (faulty) showRefusal(sheet, refusalOf(faulty));
}

/** Only those fields are asked for, and the sheet is then read again with them. @param {Forms} forms @param {Faulty} faulty @param {(values: object) => Promise<void>} keep */
export function supplyWhatLacks(forms, { name, reason, lacks }, keep) {
  const join = forms.resolve(forms.root.properties.combatants.items).properties;
  const known = { name: join.name, ...forms.resolve(join.sheet).properties };
  const properties = Object.fromEntries(lacks.map((key) => [key, known[key]]));
  const { element, read } = forms.fields({ properties, required: lacks }, undefined);
  for (const input of element.querySelectorAll(":scope > .field > :is(input, select)")) input.setAttribute("required", "");
  const dialog = openDialog(
    name ?? "A sheet with no name",
    el("p", sentence(reason), " The rest of it was read."),
    form("Keep this sheet", () => keep(read()).then(() => dialog.close()), element),
  );
}
