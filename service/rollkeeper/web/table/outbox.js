// Sending a seat's commands, so that each acts once at most, and only in the state in which it was chosen.

import { ask } from "../common/api.js";
import { pause, retried } from "../common/retry.js";
import { inBrowser } from "../common/storage.js";
import { randomHex } from "../seats/remembered.js";
import { accepted } from "../setup/opening.js";

const SEND = `mutation Send($input: SendLineInput!) {
  sendLine(input: $input) { userErrors { code message field } token receipt entries { seq json } }
}`;
const ANSWER_WITHIN_MS = 15_000;
// The second half of a double tap must not land on whatever the first half brought up.
const DOUBLE_TAP_MS = 400;

/**
 * @typedef {{encounterId: string, line: string, requestId: string, expectedSeq: number, entropy?: string, saw?: string}} Input
 * @typedef {{input: Input, meant: Meant | null}} Pending
 * @typedef {{token: string | null, receipt: string, entries: {seq: number, json: string}[], userErrors: Refusal[]}} Reply
 */

export class Outbox {
  #seat;
  #hooks;
  #slot;
  #busy = false;

  /**
   * @param {HeldSeat} seat
   * @param {{onBusy: (busy: boolean) => void, onDelay: (error: Error | null) => void, onReply: (reply: Reply, sent: Pending) => Promise<void>}} hooks
   */
  constructor(seat, hooks) {
    this.#seat = seat;
    this.#hooks = hooks;
    this.#slot = `pending ${seat.id} ${seat.seat}`;
  }

  /**
   * @param {string} line
   * @param {{seq: number, saw: string}} chosenIn The entry after which it was chosen, and the latest hash seen.
   * @param {Meant | null} meant
   */
  async send(line, { seq, saw }, meant) {
    if (this.#busy) throw new Error("Your last command is still on its way.");
    // A GM may not cut the deck.
    const cut = this.#seat.gm ? {} : { entropy: randomHex(), saw };
    const pending = {
      input: { encounterId: this.#seat.id, line, requestId: randomHex(), expectedSeq: seq, ...cut },
      meant,
    };
    inBrowser.set(this.#slot, [...this.#unanswered(), pending]);
    return this.#deliver(pending);
  }

  /** Learn what became of commands whose page was closed before their answer. */
  async resume() {
    for (const pending of this.#unanswered()) await this.#deliver(pending);
  }

  /** Those of other tabs too. @returns {Pending[]} */
  #unanswered() {
    return inBrowser.get(this.#slot) ?? [];
  }

  /** @param {Pending} pending @returns {Promise<Reply>} */
  async #deliver(pending) {
    const { input } = pending;
    const attempt = async () =>
      accepted(
        await ask(SEND, { input }, this.#seat.token, { signal: AbortSignal.timeout(ANSWER_WITHIN_MS) }),
      );
    const settled = pause(DOUBLE_TAP_MS);
    this.#hooks.onBusy((this.#busy = true));
    try {
      const reply = await retried(attempt, this.#hooks.onDelay);
      await this.#hooks.onReply(reply, pending);
      return reply;
    } finally {
      inBrowser.set(
        this.#slot,
        this.#unanswered().filter((other) => other.input.requestId !== input.requestId),
      );
      await settled;
      this.#hooks.onBusy((this.#busy = false));
    }
  }
}
