// Checking a whole ledger, a line at a time. It needs no rules, no server and no page.

import { Witnesses } from "./answers.js";
import { Bodies } from "./bodies.js";
import { Cards } from "./cards.js";
import { Chain } from "./chain.js";
import { abilities } from "./crypto.js";
import { Flaw } from "./flaw.js";
import { linesIn } from "./reading.js";
import { requireInHistory } from "./receipt.js";

const NOT_A_LEDGER = "This is not a Rollkeeper ledger. Download one from an encounter's page.";

/**
 * Check the ledger in a stream of bytes, and that `receipt`, if there is one, is in its history.
 * In the report, `problem` is the first thing wrong, and `held` is the receipt's entry if nothing is.
 */
export async function verify(stream, { receipt = null, onProgress = () => {} } = {}) {
  const can = await abilities();
  const verifier = new Verifier(can.signatures, receipt);
  try {
    if (can.hashes) await verifier.read(stream, onProgress);
    return { can, ...verifier.findings(), held: verifier.held, problem: null };
  } catch (flaw) {
    if (!(flaw instanceof Flaw)) throw flaw;
    const problem = verifier.recognised
      ? { check: flaw.check, seq: flaw.seq ?? verifier.passed + 1, message: flaw.message }
      : { check: "file", seq: null, message: `${NOT_A_LEDGER} ${flaw.message}` };
    return { can, ...verifier.findings(), held: null, problem };
  }
}

class Verifier {
  passed = 0;
  recognised = false;
  held = null;
  #cards = new Cards();
  #bodies = new Bodies();
  #witnesses = new Witnesses();
  #chain;
  #title = null;
  #checksSignatures;
  #receipt;

  constructor(checksSignatures, receipt) {
    this.#chain = new Chain(checksSignatures);
    this.#checksSignatures = checksSignatures;
    this.#receipt = receipt;
  }

  async read(stream, onProgress) {
    let closed = false;
    for await (const line of linesIn(stream)) {
      if (closed) throw new Flaw("closing", "Something follows the closing line.");
      closed = "closes" in line;
      if (!closed && !("prev" in line)) throw new Flaw("chain", "It is neither an entry nor a closing line.");
      this.recognised = true;
      await (closed ? this.#close(line) : this.#add(line));
      onProgress(this.passed);
    }
    if (!this.recognised) throw new Flaw("chain", "It is empty.");
    if (!closed) {
      throw new Flaw(
        "closing",
        "The file ends here with no closing line, so entries may be missing. Export it again.",
      );
    }
    if (this.#receipt)
      await requireInHistory(this.#receipt, this.#chain, this.held?.entry, this.#checksSignatures);
  }

  findings() {
    const { grades, cuts, spent, dice, cutters } = this.#cards;
    return {
      entries: this.passed,
      encounter: this.#chain.head.encounter ?? null,
      title: this.#title,
      keys: [...this.#chain.signers],
      grades,
      witnesses: this.#witnesses.seen,
      cuts,
      cutBy: [...cutters.keys()],
      cards: spent,
      dice,
      opened: this.#bodies.opened,
      private: this.#bodies.private,
      unopened: [...this.#bodies.unopened.keys()],
    };
  }

  async #add(entry) {
    const { seat: lastSeat } = this.#chain.head;
    await this.#chain.add(entry);
    await this.#bodies.add(entry);
    const witnessed = this.#checksSignatures && (await this.#witnesses.add(entry));
    const roll = await this.#cards.add(entry, witnessed && [witnessed, [lastSeat]]);
    if (entry.seq === 1 && typeof entry.command?.open?.title === "string")
      this.#title = entry.command.open.title;
    if (entry.seq === this.#receipt?.seq) this.held = { entry, roll };
    this.passed++;
  }

  async #close(closing) {
    await this.#chain.close(closing);
    this.#bodies.close();
  }
}
