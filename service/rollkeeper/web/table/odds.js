// An attack's odds, as a few large figures.

import { el, sentence } from "../common/dom.js";
import { number } from "../common/words.js";

export const ODDS =
  "hit { percent } critical { percent } drop { percent } damage { mean { decimal } } leftOut { text }";

/** Never rounded to a certainty that it is not. @param {{percent: number}} chance */
function percent({ percent: exact }) {
  if (exact > 99 && exact < 100) return ">99%";
  return exact > 0 && exact < 1 ? "<1%" : `${Math.round(exact)}%`;
}

/** @param {Odds} odds */
export function oddsOf({ hit, critical, drop, damage, leftOut }) {
  const figure = (/** @type {string} */ value, /** @type {string} */ words) =>
    el("span.figure", el("strong", value), ` ${words} `);
  return [
    figure(percent(hit), "to hit"),
    figure(number(damage.mean.decimal, 1), "mean damage"),
    critical.percent > 0 && figure(percent(critical), "critical"),
    drop.percent > 0 && figure(percent(drop), "to drop them"),
    leftOut.length > 0 && el("span.fine", sentence(leftOut.map(({ text }) => text).join(" "))),
  ];
}
