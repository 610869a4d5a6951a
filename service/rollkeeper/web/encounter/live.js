// Every entry as it is written, once and in order, across dropped connections.

import { Refused } from "../common/api.js";

const PASSING = new Set(["UNAVAILABLE", "TOO_SLOW", "RATE_LIMITED", "INTERNAL"]);
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms * (0.5 + Math.random() / 2)));

/** Follow from `last`, a seq and its hash. It ends only in a refusal that trying again would not mend. */
export async function follow(source, last, { onEntry, onConnection }) {
  let wait = FIRST_PAUSE_MS;
  let openedAt = Infinity;

  function opened() {
    openedAt = performance.now();
    onConnection(true);
  }

  function arrived(entry, encounter) {
    last = entry;
    onEntry(entry, encounter);
  }

  // Over HTTP, so that the page also keeps up behind a proxy that passes no WebSockets.
  async function catchUp() {
    let encounter;
    do {
      encounter = await source.missedSince(last.seq);
      if (encounter.entry.hash !== last.hash) throw new Refused("STATE_CHANGED", "The history has changed.");
      for (const entry of encounter.ledger.nodes) arrived(entry, encounter);
    } while (last.seq < encounter.seq);
  }

  for (let resuming = false; ; resuming = true) {
    try {
      if (resuming) await catchUp();
      await source.follow(last.seq, opened, arrived);
    } catch (error) {
      if (["STATE_CHANGED", "UNKNOWN_ENTRY"].includes(error.code)) throw rewritten(last);
      if (!PASSING.has(error.code)) throw error;
    }
    onConnection(false);
    const lasted = performance.now() - openedAt > LONGEST_PAUSE_MS;
    [wait, openedAt] = [lasted ? FIRST_PAUSE_MS : Math.min(wait * 2, LONGEST_PAUSE_MS), Infinity];
    await pause(wait);
  }
}

function rewritten({ seq }) {
  return new Refused(
    "STATE_CHANGED",
    `The server no longer holds entry ${seq} as this page saw it: history was lost or changed. ` +
      "Keep the receipts below, which can show that, then reload.",
  );
}
