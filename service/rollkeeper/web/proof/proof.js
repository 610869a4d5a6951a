// Checking a ledger in this browser, and saying what that does and does not show.

import { verify } from "../check/verifier.js";
import { ask } from "../common/api.js";
import { badge, byId, el, fill, sentence, theirs } from "../common/dom.js";
import { counted, listed, number } from "../common/words.js";
import { checklist } from "./checklist.js";
import { GRADES } from "./grades.js";
import { rollCard } from "./roll.js";

const offline = () => el("code", "rollkeeper verify");

// The verdict of the check that was begun last.
let latest = null;

/**
 * Check the ledger that `open` streams, and show the report. `origin` says where that came from.
 * On a witness's page, `copyKey` signs the copy that it keeps.
 * Returns the report, or null if the ledger could not be read or a later check has taken its place.
 */
export async function prove(open, origin, receipt = null, copyKey = null) {
  const verdict = el("div.verdict", { role: "status", tabindex: -1 });
  const progress = el("p.fine", { "aria-hidden": "true" });
  const mine = (latest = verdict);
  const conclude = (tone, headline, words) => {
    verdict.className = `verdict ${tone}`;
    fill(verdict, el("h2", headline), words && el("p", words), el("p.fine", origin));
  };
  fill(byId("proof"), verdict, progress).hidden = false;
  conclude("plain", "Checking…");

  function onProgress(passed) {
    if (passed % 200 === 0) fill(progress, `${number(passed)} entries so far`);
  }
  const hostKeys = ask("{ keys }").catch(() => null);
  let report;
  try {
    report = await verify(await open(), { receipt, onProgress });
  } catch (error) {
    conclude("warn", "Not checked here", ["The ledger could not be read. ", sentence(error.message)]);
    return null;
  } finally {
    progress.remove();
  }
  const keys = await hostKeys;
  if (mine !== latest) return null;
  conclude(...verdictOf(report, copyKey ? [copyKey] : keys));
  if (report.private.some((seq) => !receipt || seq === receipt.seq)) verdict.append(secretsNote(report));
  if (report.problem?.check !== "file") byId("proof").append(findings(report, receipt, keys, copyKey));
  return report;
}

export function proveFile(file, receipt, copyKey) {
  const proving = prove(() => file.stream(), ["From the file ", theirs(file.name)], receipt, copyKey);
  latest.focus();
  return proving;
}

function secretsNote({ private: seqs, held }) {
  const words = seqs.includes(held?.entry.seq)
    ? "This is a GM's view. Players see less of this entry, so do not show them this page."
    : `This is a GM's copy of the ledger, with ${counted(seqs.length, "entry", "entries")} that players cannot open.`;
  return el("p.veiled", words);
}

function verdictOf({ can, problem, entries, unopened, keys, held }, hostKeys) {
  if (!can.hashes) {
    const why =
      "This browser offers no WebCrypto on this page, as over plain HTTP. Open it over HTTPS, or run ";
    return ["warn", "Not checked here", [why, offline(), "."]];
  }
  if (problem) {
    const headlines = { file: "This is not a ledger", receipt: "The receipt does not match this ledger" };
    return [
      "bad",
      headlines[problem.check] ?? `The ledger fails at entry ${problem.seq}`,
      sentence(problem.message),
    ];
  }
  const all = counted(entries, "entry", "entries");
  if (!can.signatures) {
    const words = `The chain and the dice hold for ${all}. This browser has no Ed25519, so anyone could have written them.`;
    return ["warn", "Signatures not checked here", [words, " Use a newer browser, or run ", offline(), "."]];
  }
  const words = [
    `This browser checked the chain, the signatures and every die on show in ${all}.`,
    unopened.length > 0 && ` ${counted(unopened.length, "entry is", "entries are")} still sealed.`,
    " It did not replay the rules.",
  ];
  if (!keys.some((key) => hostKeys?.includes(key))) {
    const whose = hostKeys ? "under a key that is not this host's" : "under an unconfirmed key";
    return ["warn", `The ledger holds together, ${whose}`, words];
  }
  if (!held) return ["good", "The ledger's chain and dice check out", words];
  if (held.roll && !held.roll.deal)
    return ["warn", "The receipt checks out, but its dice are still sealed", words];
  return ["good", held.roll ? "The receipt and its dice check out" : "The receipt checks out", words];
}

function findings(report, receipt, hostKeys, copyKey) {
  const sound = report.can.hashes && !report.problem;
  return el(
    "div.findings",
    report.held ? rollCard(report.held, report.private.includes(report.held.entry.seq)) : sound && gradesCard(report),
    el("div.card", el("h2", "Checks in this browser"), checklist(report, receipt !== null)),
    report.can.signatures && report.keys.length > 0 && keysCard(report, hostKeys, copyKey),
  );
}

function gradesCard({ title, encounter, grades, cutBy }) {
  const earned = Object.entries(GRADES).filter(([grade]) => grades[grade]);
  return el(
    "div.card.roll",
    el("h2", theirs(title ?? "Untitled")),
    el("p.fine", "Encounter ", el("code", encounter)),
    earned.map(([grade, { tone, name, meaning }]) => [
      el("p.grade", badge(tone, name), ` ${counted(grades[grade], "roll")}`),
      el("p.fine", meaning),
    ]),
    !earned.length && el("p", "No dice were rolled."),
    cutBy.length > 0 && el("p.fine", "Seats that cut: ", listed(cutBy), "."),
  );
}

function witnessLine({ key, since, removedAt, rolls, sound }, hostKeys) {
  return el(
    "p",
    `A witness came in entry ${since}, and answered ${counted(rolls, "roll")} with the key `,
    el("code.hex", key),
    removedAt && ` The GM removed it in entry ${removedAt}.`,
    " ",
    hostKeys?.includes(key) ? badge("plain", "It is this server's") : badge("warn", "Check it with whoever runs the witness"),
    " ",
    !sound && badge("bad", "Not every roll was answered, or not every answer was used"),
  );
}

function keysCard({ keys, witnesses }, hostKeys, copyKey) {
  function whose(key) {
    if (copyKey) return key === copyKey && badge("good", "It signs this witness's copy");
    if (!hostKeys) return badge("warn", "This host could not be asked");
    return hostKeys.includes(key)
      ? badge("good", "This host lists it as its own")
      : badge("warn", "This host does not list it");
  }
  return el(
    "div.card.keys",
    el("h2", "Whose key"),
    keys.map((key, place) =>
      el("p", place ? "Then by " : "Signed by ", el("code.hex", key), " ", whose(key)),
    ),
    witnesses.map((witness) => witnessLine(witness, hostKeys)),
    el(
      "p.fine",
      "Anyone can sign a ledger with a key of their own, so compare this one with a key or receipt that you already had. ",
      "A ledger cannot show who held a seat, or that the times are true. This page's code comes from this server too: ",
      "to rely on nothing of theirs, run ",
      offline(),
      " on the downloaded ledger.",
    ),
  );
}
