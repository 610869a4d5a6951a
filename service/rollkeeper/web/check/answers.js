// A witness answered each roll, and each of its answers was used. docs/players/witness.md is the specification.

import { digest } from "./canonical.js";
import { signs, toHex } from "./crypto.js";

const KEY_CUT = /^key:([0-9a-f]{64})$/;
const ANSWER = /^[\w-]{128}$/;
const [NUMBER_BYTES, INTENT_BYTES] = [4, 28];
// Anyone with a seat can name a key, and each costs a signature's check for every answer.
const MOST_WITNESSES = 8;

/**
 * @typedef {Record<string, any>} Line An entry as the ledger holds it.
 * @typedef {{number: number, intent: string, signature: string}} Answer
 */

/** @param {string} entropy @returns {Answer | null} */
function answerIn(entropy) {
  if (!ANSWER.test(entropy)) return null;
  const bytes = Uint8Array.from(atob(entropy.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  return {
    number: new DataView(bytes.buffer).getUint32(0),
    intent: toHex(bytes.subarray(NUMBER_BYTES, NUMBER_BYTES + INTENT_BYTES)),
    signature: toHex(bytes.subarray(NUMBER_BYTES + INTENT_BYTES)),
  };
}

/** Whether a roll is the one for which an answer was given. The salt may have been left out. @param {Line} entry @param {Answer} answer */
async function wasAsked({ seat, entropy, command, body }, { intent }) {
  const asked = { seat, command: body?.command ?? command, ...(entropy && { entropy }) };
  const digests = await Promise.all((body ? [asked, { ...asked, salt: body.salt }] : [asked]).map(digest));
  return digests.some((each) => each.startsWith(intent));
}

/** @param {Line} entry */
const isOpen = (entry) => "command" in (entry.body ?? entry);

class Witness {
  rolls = 0;
  sound = true;
  /** @type {string | null} */
  #seat = null;
  /** @type {number | null} */
  #removedAt = null;
  #last = 0;
  /** @type {Answer | null} */
  #unused = null;

  /** @param {string} key @param {number} since */
  constructor(key, since) {
    this.key = key;
    this.since = since;
  }

  get seen() {
    const { key, since, rolls, sound } = this;
    return { key, since, removedAt: this.#seat ? null : this.#removedAt, rolls, sound };
  }

  /** Whether it is a roll that this witness answered. @param {Line} entry */
  async add(entry) {
    const [answer, rolls] = [this.#unused, "card" in entry];
    this.#unused = null;
    const witnessed = rolls && (await this.#roll(entry, answer));
    if (answer && !rolls) this.sound = false;
    if (entry.entropy === `key:${this.key}`) this.#seat ||= entry.seat;
    else if (entry.entropy && !rolls) await this.#cut(entry);
    const unseats = (/** @type {Line} */ event) => event.type === "seatRevoked" && event.seat === this.#seat;
    if (this.#seat && entry.events.some(unseats)) [this.#seat, this.#removedAt] = [null, entry.seq];
    return witnessed;
  }

  /** @param {Line} entry */
  async #cut({ entropy, encounter, prev }) {
    const answer = answerIn(entropy);
    if (!answer) return;
    const statement = `rollkeeper/1 answer ${encounter} ${answer.number} ${prev} ${answer.intent}`;
    if (!(await signs(this.key, statement, answer.signature))) return;
    if (answer.number !== this.#last + 1) this.sound = false;
    [this.#last, this.#unused] = [answer.number, answer];
  }

  /** @param {Line} entry @param {Answer | null} answer */
  async #roll(entry, answer) {
    if (!answer) {
      if (this.#seat) this.sound = false;
      return false;
    }
    if (isOpen(entry) && !(await wasAsked(entry, answer))) return (this.sound = false);
    this.rolls++;
    return true;
  }
}

/** Every key that a cut has named as a witness's. */
export class Witnesses {
  /** @type {Map<string, Witness>} */
  #byKey = new Map();

  get seen() {
    return [...this.#byKey.values()].map(({ seen }) => seen);
  }

  /** The grade of a roll that a witness answered, if none of its answers has gone astray. @param {Line} entry */
  async add(entry) {
    const key = KEY_CUT.exec(entry.entropy ?? "")?.[1];
    if (key && !this.#byKey.has(key) && this.#byKey.size < MOST_WITNESSES) this.#byKey.set(key, new Witness(key, entry.seq));
    let witnessed = false;
    for (const witness of this.#byKey.values()) if ((await witness.add(entry)) && witness.sound) witnessed = true;
    if (!witnessed) return null;
    // Until a secret one is revealed, the host could have changed its command after seeing the answer.
    return isOpen(entry) ? "witnessed" : "witnessedSealed";
  }
}
