// A seat's own evidence: that each entry holds what was sent, and that the ledger goes on holding it.

import { digest } from "../check/canonical.js";
import { readReceipt } from "../check/receipt.js";
import { address } from "../common/api.js";
import { byId, el, fill, sentence } from "../common/dom.js";
import { inBrowser } from "../common/storage.js";
import { differenceFrom } from "./meant.js";

const HELD = `query Held($id: ID!, $after: String!, $count: Int!) {
  encounter(id: $id) { ledger(after: $after, first: $count) { nodes { receipt } } }
}`;
const PAGE = 100;
// What an entry's hash leaves out.
const UNHASHED = ["hash", "signature", "body"];

/**
 * @typedef {{receipts: string[], alarms: Record<string, string>, asked: number, last: string}} Kept
 *   `alarms` says what is wrong, by receipt. The first `asked` receipts were all in the ledger that held `last`.
 */

const seqOf = (/** @type {string} */ receipt) => Number(receipt.split("-")[2]);
const inOrder = (/** @type {string[]} */ receipts) =>
  [...receipts].sort((one, other) => seqOf(one) - seqOf(other));

/** Those that the server's ledger lacks. @param {import("../encounter/source.js").Source} source @param {string[]} receipts */
async function lacking(source, receipts) {
  const [due, lost] = [inOrder(receipts), /** @type {string[]} */ ([])];
  while (due.length) {
    const first = seqOf(due[0]);
    const count = Math.min(PAGE, seqOf(due[due.length - 1]) - first + 1);
    /** @type {{receipt: string}[]} */
    const nodes = (await source.read(HELD, { after: String(first - 1), count })).ledger.nodes;
    // A page of large entries is short, and one beyond the ledger's end is empty.
    const covered = due.filter((receipt) => !nodes.length || seqOf(receipt) < first + nodes.length).length;
    lost.push(...due.splice(0, covered).filter((receipt) => !nodes.some((node) => node.receipt === receipt)));
  }
  return lost;
}

export class Receipts {
  #seat;
  #slot;

  /** @param {HeldSeat} seat */
  constructor(seat) {
    this.#seat = seat;
    this.#slot = `receipts ${seat.id}`;
  }

  /** @returns {Kept} */
  get kept() {
    return { receipts: [], alarms: {}, asked: 0, last: "", ...inBrowser.get(this.#slot) };
  }

  /** @param {import("./outbox.js").Reply} reply @param {import("./outbox.js").Pending} sent @param {string} name The seat's, now. */
  async keep({ receipt, entries }, sent, name) {
    this.#store({ receipts: [...new Set([...this.kept.receipts, receipt])] });
    const fault = await this.#faultIn(
      entries.map(({ json }) => JSON.parse(json)),
      receipt,
      sent,
      name,
    );
    if (fault) this.#raise(receipt, `Do not trust entry ${entries[0].seq}: it ${fault}.`);
  }

  /**
   * The latest receipt is not enough: it may have been given after earlier ones were lost. But an entry's hash
   * covers all before it, so of those once found together, the last stands for the rest.
   * @param {import("../encounter/source.js").Source} source
   */
  async requireInLedger(source) {
    this.#showAlarms();
    const { receipts, asked, last } = this.kept;
    let lost = await lacking(source, [...(last ? [last] : []), ...receipts.slice(asked)]);
    if (last && lost.includes(last)) lost = await lacking(source, receipts);
    const found = inOrder([last, ...receipts.slice(asked)].filter((each) => each && !lost.includes(each)));
    this.#store(lost.length ? { asked: 0, last: "" } : { asked: receipts.length, last: found.at(-1) ?? "" });
    if (!lost.length) return;
    const more = lost.length > 1 ? `, nor ${lost.length - 1} more of yours` : "";
    this.#raise(
      lost[0],
      `The ledger no longer holds entry ${seqOf(lost[0])}, for which you have a receipt${more}: history was lost or changed.`,
    );
  }

  /** @param {Record<string, any>[]} entries @param {string} receipt @param {import("./outbox.js").Pending} sent @param {string} name */
  async #faultIn(entries, receipt, { input, meant }, name) {
    const [first] = entries;
    if (readReceipt(receipt).hash !== entries.at(-1)?.hash) return "is not the one that its receipt names";
    // Plain HTTP has no WebCrypto.
    for (const entry of crypto.subtle ? entries : []) {
      const hashed = Object.fromEntries(Object.entries(entry).filter(([key]) => !UNHASHED.includes(key)));
      if ((await digest(hashed)) !== entry.hash) return "does not match its hash";
    }
    if (![name, this.#seat.seat].includes(first.seat)) return "is not in your seat's name";
    if (first.entropy !== input.entropy || first.saw !== input.saw)
      return "does not hold the randomness that you sent";
    // A sealed entry shows no command.
    const commands = entries.map((entry) => (entry.body ?? entry).command);
    return meant && commands[0] ? differenceFrom(commands, meant) : null;
  }

  /** @param {string} receipt @param {string} words */
  #raise(receipt, words) {
    this.#store({ alarms: { ...this.kept.alarms, [receipt]: words } });
    this.#showAlarms();
  }

  /** @param {Partial<Kept>} changes */
  #store(changes) {
    inBrowser.set(this.#slot, { ...this.kept, ...changes });
  }

  #showAlarms() {
    const lines = Object.entries(this.kept.alarms).map(([receipt, words]) =>
      el("p", sentence(words), " ", el("a", { href: address(`r/${receipt}`) }, "Keep this receipt")),
    );
    fill(byId("alarms"), lines);
  }
}
