// The receipt's own dice, and how they came about, from the ledger that was checked.

import { dice } from "../common/dice.js";
import { badge, el } from "../common/dom.js";
import { listed } from "../common/words.js";
import { GRADES } from "./grades.js";

const MOST_DICE = 1000;

const step = (name, words, hex) =>
  el("li", el("strong", name), el("span", words), hex && el("code.hex", hex));

export function rollCard({ entry, roll }, isPrivate) {
  if (!roll) return el("div.card.roll", el("h2", "The dice"), el("p", `Entry ${entry.seq} rolled none.`));
  const { tone, name, meaning } = GRADES[roll.grade];
  const uncut = /^0+$/.test(roll.cut);
  return el(
    "div.card.roll",
    el("h2", "The dice ", roll.deal && badge("good", "Dealt again here"), " ", isPrivate && !entry.deal && badge("secret", "Hidden from players")),
    roll.deal
      ? dice(roll.deal.draws, { most: MOST_DICE, named: true })
      : el("p", "They are sealed until the GM reveals this roll, and cannot be checked before."),
    el("p.grade", badge(tone, name), roll.cutBy.length > 0 && [" ", listed(roll.cutBy)]),
    el("p.fine", meaning),
    el(
      "ol.derivation",
      step("Seal", `Entry ${roll.sealedIn} published the hash of card ${roll.index}.`, roll.seal),
      roll.grade.startsWith("witnessed") &&
        step("Answer", `The witness cut in entry ${entry.seq - 1}${roll.grade === "witnessed" ? ", once this command was fixed" : ""}.`),
      entry.entropy
        ? step("Cut", "The sender stirred in this entropy.", entry.entropy)
        : step("Cut", uncut ? "No player had cut." : "Earlier cuts came to this.", !uncut && roll.cut),
      roll.deal && step("Deal", `Entry ${entry.seq} shows the card, which deals these dice.`, roll.deal.card),
    ),
  );
}
