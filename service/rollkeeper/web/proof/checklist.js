// Each check, and how far it got.

import { el } from "../common/dom.js";
import { counted, number } from "../common/words.js";

const NOT_HERE = "not checked here";
// These are made only once every entry has passed.
const LAST = new Set(["closing", "receipt"]);

const entries = (count) => counted(count, "entry", "entries");

const CHECKS = {
  chain: ["Chain", (r) => `${entries(r.entries)}, each matching its hash and following the last`],
  signatures: ["Signatures", (r) => `Ed25519 on every entry, under ${counted(r.keys.length, "key")}`],
  cards: [
    "Seals and cards",
    (r) => `${counted(r.cards, "card")} spent in order, and each one shown matches its seal`,
  ],
  dice: [
    "Cuts and dice",
    (r) => `${counted(r.dice, "die", "dice")} dealt again from the cards and ${counted(r.cuts, "cut")}`,
  ],
  secrets: ["Commitments", secretsText],
  closing: ["Closing line", (r) => `It ends this copy at entry ${r.entries}`],
  receipt: ["Receipt", (r) => `It matches entry ${r.held.entry.seq} of this history`],
};

function secretsText({ opened, unopened }) {
  if (!opened && !unopened.length) return "Nothing was kept secret";
  return `${counted(opened, "secret entry", "secret entries")} opened as committed, ${number(unopened.length)} still sealed`;
}

/** A check's state, the word for that, and the detail. */
function outcome(check, report) {
  const { can, problem } = report;
  if (!can.hashes) return ["skipped", NOT_HERE, null];
  if (problem?.check === check) return ["failed", "fails", `At entry ${problem.seq}`];
  if (check === "signatures" && !can.signatures) return ["skipped", NOT_HERE, "This browser has no Ed25519"];
  if (problem && problem.check !== "receipt") {
    const reached = report.entries > 0 && !LAST.has(check);
    return [
      "skipped",
      reached ? "stopped" : "not reached",
      reached && `Nothing wrong up to entry ${report.entries}`,
    ];
  }
  const detail = CHECKS[check][1](report);
  if (LAST.has(check) && !can.signatures)
    return ["pending", "in part", `${detail}. Its signature is ${NOT_HERE}`];
  return check === "secrets" && report.unopened.length
    ? ["pending", "pending", detail]
    : ["held", "holds", detail];
}

function row(name, [state, word, detail]) {
  return el(
    `li.check.${state}`,
    el("strong", name),
    " ",
    el("span.state", word),
    " ",
    detail && el("span.fine", detail),
  );
}

export function checklist(report, hasReceipt) {
  const made = Object.keys(CHECKS).filter((check) => check !== "receipt" || hasReceipt);
  const rules = [
    "That these dice give these results is the server's word, or ",
    el("code", "rollkeeper verify"),
    "'s",
  ];
  return el(
    "ul.checks",
    made.map((check) => row(CHECKS[check][0], outcome(check, report))),
    row("Rules replay", ["skipped", NOT_HERE, rules]),
  );
}
