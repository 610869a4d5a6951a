// What an entry says, and what later entries say about it.

import { address } from "./api.js";
import { el, sentence } from "./dom.js";

export const EVENTS = "events { type headline text routine }";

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

export function told({ headline, text }) {
  const working = text.slice(headline.length).trim();
  return el("div.event", el("p.headline", sentence(headline)), working && el("p.working", sentence(working)));
}
