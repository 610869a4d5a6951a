// What an entry says, and what later entries say about it.

import { address } from "./api.js";
import { badge, el, sentence } from "./dom.js";

export const EVENTS = "sealed events { type headline text routine } publicEvents { type text }";

/** The events that refer to an earlier entry. */
export const REFERENCES = `events {
  type
  ... on Undone { entry }
  ... on RolledAgain { entry }
  ... on Disputed { entry }
  ... on Ruled { entry upheld }
  ... on Revealed { entry }
  ... on Overridden { corrects }
}`;

const MARKS = {
  undone: ["bad", "Undone in"],
  rolledAgain: ["warn", "Rolled again in"],
  disputed: ["warn", "Disputed in"],
  overridden: ["warn", "Corrected in"],
  revealed: ["secret", "Revealed in"],
};

export const referredTo = (event) => event.entry ?? event.corrects;

export const entryAddress = (encounter, seq) => address(`e/${encounter}#entry-${seq}`);

/** A link to each later entry that voids, replaces, corrects, disputes or opens this one. */
export function marks(encounter, seq, later) {
  return later.flatMap((entry) =>
    entry.events
      .filter((event) => referredTo(event) === seq)
      .map(({ type, upheld }) => {
        const [tone, words] =
          MARKS[type] ?? (upheld ? ["warn", "Dispute upheld in"] : ["plain", "Dispute rejected in"]);
        return el(
          `a.badge.${tone}.${type}`,
          { href: entryAddress(encounter, entry.seq) },
          `${words} #${entry.seq}`,
        );
      }),
  );
}

/** What is worth telling. An entry that is all bookkeeping tells that. */
export function news({ events }) {
  const worthTelling = events.filter((event) => !event.routine);
  return worthTelling.length ? worthTelling : events;
}

/** Whether a GM is reading what the players cannot. */
const isHidden = ({ publicEvents }, event) => publicEvents?.every(({ text }) => text !== event.text) ?? false;

export function secrecyOf(entry) {
  if (entry.sealed) return badge("secret", "Sealed: the GM keeps part of it hidden");
  const told = news(entry).filter(({ type }) => type !== "secretKept");
  if (!told.some((event) => isHidden(entry, event))) return false;
  const wholly = entry.publicEvents.every(({ type }) => type === "secretKept");
  return badge("secret", `${wholly ? "Hidden" : "Partly hidden"} from players`);
}

/** Its command as one line. It may hold a sheet, though all that it tells is public. */
export const lineOf = ({ line, publicEvents }) => [
  el("p", el("code", sentence(line))),
  publicEvents &&
    el(
      "p.fine.veiled",
      "Players cannot read this command. They are told: ",
      sentence(publicEvents.map(({ text }) => text).join(" ")),
    ),
];

export const toldOf = (entry) =>
  el(
    "div.told",
    news(entry).map((event) => told(event, isHidden(entry, event))),
  );

function told({ headline, text }, hidden) {
  const working = text.slice(headline.length).trim();
  return el(
    hidden ? "div.event.veiled" : "div.event",
    el("p.headline", sentence(headline)),
    working && el("p.working", sentence(working)),
  );
}
