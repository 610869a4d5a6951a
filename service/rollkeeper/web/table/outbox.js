// Sending a seat's commands, so that each acts once at most, and only in the state in which it was chosen.

import { accepted, ask } from "../common/api.js";
import { pause, retried } from "../common/retry.js";
import { inBrowser } from "../common/storage.js";
import { DOUBLE_TAP_MS } from "../common/taps.js";
import { randomHex } from "../seats/remembered.js";

const SEND = `mutation Send($input: SendLineInput!) {
  sendLine(input: $input) { userErrors { code message field } token receipt entries { seq json } }
}`;
const ANSWER_WITHIN_MS = 15_000;
const SLOW_MS = 1_500;
const OFFLINE = "Nothing was sent, because this device was offline.";
const SENDING_AGAIN = "No answer yet. Your command is being sent again, and will count only once.";
const SAVED =
  "The witness has not answered. Your roll is saved and cannot be taken back: it is made as soon as the witness answers.";
const STOPPED = "Your command is no longer being sent. If it had already arrived, it will show in the log.";

/**
 * @typedef {{encounterId: string, line: string, requestId: string, expectedSeq: number, entropy?: string, saw?: string}} Input
 * @typedef {{input: Input, meant: Meant | null}} Pending
 * @typedef {(words: string | null, stop?: () => void) => void} OnDelay
 * @typedef {{token: string | null, receipt: string, entries: {seq: number, json: string}[], userErrors: Refusal[]}} Reply
 */

export class Outbox {
  #seat;
  #hooks;
  #slot;
  #busy = false;

  /**
   * @param {HeldSeat} seat
   * @param {{onBusy: (busy: boolean) => void, onDelay: OnDelay, onReply: (reply: Reply, sent: Pending) => Promise<void>, awaitsWitness: () => Promise<boolean>}} hooks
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
    return this.#deliver(pending, false);
  }

  /** Learn what became of commands whose page was closed before their answer. */
  async resume() {
    for (const pending of this.#unanswered()) await this.#deliver(pending, true);
  }

  /** Those of other tabs too. @returns {Pending[]} */
  #unanswered() {
    return inBrowser.get(this.#slot) ?? [];
  }

  /**
   * It is sent again only while it may have arrived. One that surely did not would act when nobody expects it.
   * @param {Input} input @param {boolean} mayHaveArrived @returns {Promise<Reply>}
   */
  #untilAnswered(input, mayHaveArrived) {
    const stopping = new AbortController();
    let awaitsWitness = false;
    const attempt = async () => {
      if (stopping.signal.aborted) throw new Error(STOPPED);
      const offline = !navigator.onLine;
      const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
      const reply = await ask(SEND, { input }, this.#seat.token, { signal }).catch((error) => {
        if (offline && !mayHaveArrived) throw new Error(OFFLINE);
        mayHaveArrived = true;
        throw error;
      });
      const [refusal] = reply.userErrors;
      // A witness can be away for hours, and nobody would expect the roll by then.
      awaitsWitness = ["UNAVAILABLE", "OUTCOME_UNKNOWN"].includes(refusal?.code) && (await this.#hooks.awaitsWitness());
      mayHaveArrived ||= refusal?.code === "OUTCOME_UNKNOWN";
      if (refusal?.code === "UNAVAILABLE" && (awaitsWitness || !mayHaveArrived))
        throw new Error(`${mayHaveArrived ? STOPPED : "Nothing was done, and the page will not try again."} ${refusal.message}`);
      return accepted(reply);
    };
    const slow = setTimeout(() => this.#hooks.onDelay("Sending your command…"), SLOW_MS);
    const onFailure = (/** @type {Refusal | null} */ error) => {
      clearTimeout(slow);
      if (error && awaitsWitness) this.#hooks.onDelay(SAVED);
      else if (error) this.#hooks.onDelay(SENDING_AGAIN, () => stopping.abort());
    };
    return retried(attempt, onFailure, stopping.signal).finally(() => {
      clearTimeout(slow);
      this.#hooks.onDelay(null);
    });
  }

  /** @param {Pending} pending @param {boolean} mayHaveArrived @returns {Promise<Reply>} */
  async #deliver(pending, mayHaveArrived) {
    const { input } = pending;
    const settled = pause(DOUBLE_TAP_MS);
    this.#hooks.onBusy((this.#busy = true));
    try {
      const reply = await this.#untilAnswered(input, mayHaveArrived);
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
