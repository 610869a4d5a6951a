// Each entry is whole, follows the last, and is signed by the ledger's key.

import { digest } from "./canonical.js";
import { isSigned } from "./crypto.js";
import { Flaw } from "./flaw.js";
import { CLOSING, ENTRY, NO_HASH, kindOf, requireShape } from "./shape.js";

const broken = (why) => new Flaw("chain", why);

export class Chain {
  head = { seq: 0, hash: NO_HASH, time: 0 };
  // Only those that have signed something: an entry can name any key as the next.
  signers = new Set();
  #key;
  #checksSignatures;

  constructor(checksSignatures) {
    this.#checksSignatures = checksSignatures;
  }

  async add(entry) {
    requireShape(ENTRY, entry, "chain");
    if ("command" in entry === "secret" in entry) throw broken("It must hold one command, or else a secret.");
    if ("entropy" in entry !== "saw" in entry) throw broken("It must hold both entropy and saw, or neither.");
    if (["open", "reseal", "rotateKey"].includes(entry.secret?.kind)) {
      throw broken("An opening, a reseal or a rotation cannot be secret.");
    }
    this.#requireNext(entry);
    const { hash, signature, body, ...hashed } = entry;
    if ((await digest(hashed)) !== hash) {
      throw broken("Its contents do not match its hash: it was changed after it was written.");
    }
    const kind = kindOf(entry);
    if ((kind === "open") !== (entry.seq === 1) || "key" in entry !== ["open", "rotateKey"].includes(kind)) {
      throw broken("Only the first entry opens, and only it and a rotation name a key.");
    }
    if (!(await this.#signed(this.#key ?? entry.key, "entry", entry))) {
      throw new Flaw("signatures", "It is not signed by the ledger's key.");
    }
    this.head = entry;
    this.#key = entry.key ?? this.#key;
  }

  async close(closing) {
    const { encounter, seq, hash } = this.head;
    requireShape(CLOSING, closing, "closing");
    if (closing.closes !== seq) {
      throw new Flaw(
        "closing",
        `The closing line is for ${closing.closes} entries, but ${seq} come before it.`,
      );
    }
    if (closing.encounter !== encounter || closing.hash !== hash) {
      throw new Flaw("closing", "The closing line belongs to another history.", seq);
    }
    if (!(await this.#signed(this.#key, "closing", { ...closing, seq }))) {
      throw new Flaw("closing", "The closing line is not signed by the ledger's key.", seq);
    }
  }

  #requireNext(entry) {
    const { head } = this;
    if (head.seq && entry.encounter !== head.encounter) {
      throw broken(`It belongs to another encounter, ${entry.encounter}.`);
    }
    if (entry.seq !== head.seq + 1) {
      const why = entry.seq <= head.seq ? "repeated" : "missing";
      throw broken(`Entry ${entry.seq} stands in its place: a line is ${why} or out of order.`);
    }
    if (entry.prev !== head.hash) throw broken("It does not follow from the entry before it.");
    if (entry.time < head.time) throw broken("It is dated before the entry that it follows.");
  }

  async #signed(key, purpose, line) {
    if (this.#checksSignatures && !(await isSigned(key, purpose, line))) return false;
    this.signers.add(key);
    return true;
  }
}
