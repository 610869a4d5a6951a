// All that a sheet holds, at a glance.

import { el, sentence } from "../common/dom.js";
import { spaced } from "../common/words.js";
import { labelOf } from "../forms/labels.js";

const isPlain = (/** @type {unknown} */ value) => typeof value !== "object";

/** Its plain values on one line, and then a line for each list or group. @param {Record<string, unknown>} sheet */
export function summaryOf(sheet) {
  const entries = Object.entries(sheet);
  const plain = entries.filter(([, value]) => isPlain(value));
  const lines = (/** @type {unknown} */ value) =>
    Array.isArray(value) && !value.every(isPlain) ? value.map(inWords) : [inWords(value)];
  return el(
    "div.summary",
    el("p", sentence(plain.map(labelled).join(" · "))),
    el(
      "dl.fine",
      entries
        .filter(([, value]) => !isPlain(value))
        .map(([key, value]) => [
          el("dt", labelOf(key)),
          el(
            "dd",
            lines(value).map((line) => el("p", sentence(line))),
          ),
        ]),
    ),
  );
}

/** @param {[string, unknown]} entry */
const labelled = ([key, value]) =>
  value === true ? labelOf(key) : `${labelOf(key)}${isPlain(value) ? "" : ":"} ${inWords(value)}`;

/** @param {unknown} value @returns {string} */
function inWords(value) {
  if (Array.isArray(value)) return value.map(inWords).join(", ");
  if (isPlain(value) || value === null) return String(value).replace(/^[a-z]+[A-Z]\w+$/, spaced);
  const { name: own, ...rest } = /** @type {Record<string, unknown>} */ (value);
  // A plain item goes by its kind.
  const name = own ?? (typeof rest.kind === "string" && labelOf(rest.kind, false));
  if (!own) delete rest.kind;
  const parts = Object.entries(rest)
    .sort(([, one], [, other]) => Number(isPlain(other)) - Number(isPlain(one)))
    .map(labelled)
    .join(" · ");
  return name ? `${name}${parts && ` (${parts})`}` : parts;
}
