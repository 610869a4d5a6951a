// Every entry as it is written, once and in order, across dropped connections.

import { Refused } from "../common/api.js";
import { byId, fill } from "../common/dom.js";
import { onWaking, pause } from "../common/retry.js";

const PASSING = new Set(["UNAVAILABLE", "TOO_SLOW", "RATE_LIMITED", "INTERNAL"]);
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;

export function showConnection(tone, words) {
  byId("connection").className = `badge lamp ${tone}`;
  if (byId("connection").textContent !== words) fill(byId("connection"), words);
}

async function rest(ms) {
  const woken = new AbortController();
  onWaking(() => woken.abort(), woken.signal);
  await pause(ms * (0.5 + Math.random() / 2), woken.signal);
  woken.abort();
}

/** Follow from `last`, a seq and its hash. It returns if the table is deleted, and throws a refusal that trying again would not mend. */
export async function follow(source, last, onEntry) {
  let wait = FIRST_PAUSE_MS;
  let openedAt = Infinity;

  const onDoubt = (doubted) => (doubted ? showConnection("warn", "Checking") : showConnection("good", "Live"));

  function onOpen() {
    openedAt = performance.now();
    onDoubt(false);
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
      await source.follow(last.seq, { onOpen, onDoubt, onEntry: arrived });
    } catch (error) {
      if (["STATE_CHANGED", "UNKNOWN_ENTRY"].includes(error.code)) throw rewritten(last);
      if (error.code === "CLOSED") return showConnection("plain", "Closed");
      if (!PASSING.has(error.code)) throw error;
    }
    showConnection("warn", "Reconnecting");
    const lasted = performance.now() - openedAt > LONGEST_PAUSE_MS;
    [wait, openedAt] = [lasted ? FIRST_PAUSE_MS : Math.min(wait * 2, LONGEST_PAUSE_MS), Infinity];
    await rest(wait);
  }
}

function rewritten({ seq }) {
  return new Refused(
    "STATE_CHANGED",
    `The server no longer holds entry ${seq} as this page saw it: history was lost or changed. ` +
      "Keep the receipts below, which can show that, then reload.",
  );
}
