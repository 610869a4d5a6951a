// What a seat can do about the things that the standing and the map show.

import { byId, el } from "../common/dom.js";
import { holdTaps } from "../common/taps.js";
import { showSheet } from "../encounter/sheet.js";
import { button } from "../forms/dialog.js";
import { compose } from "./composer.js";
import { OFFER } from "./documents.js";

const TOOLS = `query Tools($id: ID!) {
  encounter(id: $id) { actions(table: true) { ${OFFER} parameters { name kind required many options { value } } } }
}`;

/** @param {Table} table @returns {import("../encounter/standing.js").Controls} */
export const controlsOf = (table) => ({
  openSheet: (name) => openSheet(table, name),
  answers(labels, preset) {
    const buttons = Object.entries(labels).flatMap(([line, label]) => {
      const action = table.offered(line);
      return action ? button(label, () => compose(table, action, preset)) : [];
    });
    return buttons.length > 0 && el("span.tools", buttons);
  },
});

/** @param {Table} table @returns {import("../encounter/map.js").Way[]} */
export function waysOf(table) {
  const { actor, actions } = table.menu;
  return actions
    .filter((action) => actor !== null && action.actor === actor)
    .flatMap((action) =>
      action.upFront.map((parameter) => ({
        label: action.label,
        parameter,
        take: (/** @type {string} */ place) => compose(table, action, { [parameter.name]: place }),
      })),
    );
}

/** A GM's has a button for each of the table's actions that can be done to this combatant. @param {Table} table @param {string} name */
export async function openSheet(table, name) {
  const tools = el("div.tools", table.gm && button("Act for or correct", actFor));
  const dialog = showSheet(table, name, tools);
  async function actFor() {
    dialog.close();
    await table.choose(name);
    byId("acting")?.focus();
  }
  /** @param {Offer & Action} offer */
  function toolFor(offer) {
    const whom = offer.parameters.find(
      ({ kind, required, many, options }) =>
        kind === "combatant" && required && !many && options.some(({ value }) => value === name),
    );
    return whom ? button(offer.label, () => (dialog.close(), compose(table, offer, { [whom.name]: name }))) : [];
  }
  if (!table.gm) return;
  tools.append(...(await table.source.read(TOOLS)).actions.flatMap(toolFor));
  holdTaps(tools);
}
