/** Something wrong with a ledger: which check found it, why, and the entry if it is not the next one. */
export class Flaw extends Error {
  constructor(check, message, seq = null) {
    super(message);
    this.check = check;
    this.seq = seq;
  }
}
