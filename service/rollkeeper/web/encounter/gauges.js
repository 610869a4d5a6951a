// Meters and conditions, a combatant's or the table's.

import { badge, el, sentence, theirs } from "../common/dom.js";
import { openDialog } from "../forms/dialog.js";

/** @param {Meter} meter */
export const readingOf = ({ value, max }) => (max === null ? String(value) : `${value} / ${max}`);

/** @param {Meter[]} meters */
export const metersOf = (meters) =>
  el(
    "dl.meters",
    meters.map(({ label, value, max, secret, of }) =>
      el(
        `div${secret ? ".secret" : ""}${of ? ".gear" : ""}`,
        el("dt", sentence(label), secret && " (hidden)"),
        el("dd", el("strong", value), max !== null && ` / ${max}`),
      ),
    ),
  );

/** @param {Condition[]} conditions */
export const conditionsOf = (conditions) =>
  conditions.map(({ label, help, secret }) => {
    const [tone, words] = [secret ? "secret" : "warn", [theirs(label), secret && " (hidden)"]];
    if (!help) return badge(tone, words);
    // A phone has no way to hover.
    const click = () => openDialog(label, el("p", sentence(help)));
    return el(`button.badge.${tone}`, { type: "button", title: help, click }, words);
  });
