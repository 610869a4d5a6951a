// A combatant's whole sheet, in a dialog.

import { badge, el, fill, sentence } from "../common/dom.js";
import { openDialog } from "../forms/dialog.js";
import { metersOf } from "./gauges.js";

const WHOLE = "meters { label value max secret } sections { label secret rows { label value help } }";
const SHEET = `query Sheet($id: ID!, $name: String!) { encounter(id: $id) { whose: combatant(name: $name) { ${WHOLE} } } }`;
const HIDDEN_SHEET = `query HiddenSheet($id: ID!, $entry: Int!) {
  encounter(id: $id) { whose: hiddenCombatant(entry: $entry) { ${WHOLE} } }
}`;
// A longer value gets a line of its own.
const SHORT_VALUE = 14;

/** @param {View} view @param {string} name @param {HTMLElement} [tools] */
export const showSheet = ({ source }, name, tools) => open(name, source.read(SHEET, { name }), tools);

/** Of one who lies in wait. @param {View} view @param {string} name @param {number} entry */
export const showHiddenSheet = ({ source }, name, entry) => open(name, source.read(HIDDEN_SHEET, { entry }));

/** @param {string} name @param {Promise<{whose: {meters: Meter[], sections: Section[]}}>} reading @param {HTMLElement} [tools] */
function open(name, reading, tools) {
  const sheet = el("div.stack.sheet", el("p.fine", "Opening…"));
  reading.then(
    ({ whose: { meters, sections } }) =>
      fill(sheet, metersOf(meters), sections.length ? sections.map(sectionOf) : el("p", "The GM keeps this sheet hidden.")),
    (error) => fill(sheet, el("p.error", sentence(error.message))),
  );
  return openDialog(name, tools, sheet);
}

/** @param {Section} section */
const sectionOf = ({ label, secret, rows }) =>
  el(
    "section",
    el("h3", sentence(label), " ", secret && badge("secret", "Hidden from players")),
    el(
      "dl",
      rows.map(({ label, value, help }) =>
        el(
          help || value.length > SHORT_VALUE ? "div.long" : "div",
          el("dt", sentence(label)),
          el("dd", sentence(value), help && el("p.fine", sentence(help))),
        ),
      ),
    ),
  );
