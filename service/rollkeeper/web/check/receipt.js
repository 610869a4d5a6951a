// A receipt: one line that binds the host to a history.

import { isSigned, toHex } from "./crypto.js";
import { Flaw } from "./flaw.js";

const RECEIPT = /rk1-([a-z2-7]{24})-([1-9][0-9]{0,9})-([a-z2-7]{52})-([a-z2-7]{103})/g;
const WRAPPING = /[\s>\u00ad\u200b-\u200d]/g;
const ALPHABET = "abcdefghijklmnopqrstuvwxyz234567";

/** Whatever in some text has the shape of a receipt, even in a link, or wrapped over quoted lines. */
export function findReceipts(pasted) {
  const matches = pasted.replace(WRAPPING, "").toLowerCase().matchAll(RECEIPT);
  return new Map(Array.from(matches, (match) => [match[0], match]));
}

/** The one receipt in some text. */
export function readReceipt(pasted) {
  const found = findReceipts(pasted);
  if (found.size > 1) throw new Flaw("receipt", `That holds ${found.size} receipts. Give one at a time.`);
  for (const [text, encounter, seq, ...encoded] of found.values()) {
    const [hash, signature] = encoded.map(fromBase32);
    if (hash && signature) return { text, encounter, seq: Number(seq), hash, signature };
  }
  throw new Flaw(
    "receipt",
    "That is not a receipt: it is cut short, altered or invented. One starts rk1- and has about 190 characters.",
  );
}

/** Null if a spare bit is set, in which a character could otherwise be altered unseen. */
function fromBase32(text) {
  const bits = Array.from(text, (digit) => ALPHABET.indexOf(digit).toString(2).padStart(5, "0")).join("");
  const bytes = bits.match(/.{8}/g);
  return bits.includes("1", bytes.length * 8) ? null : toHex(bytes.map((byte) => parseInt(byte, 2)));
}

/** `held` is the ledger's own entry at the receipt's seq, if it has one. */
export async function requireInHistory(receipt, chain, held, checksSignatures) {
  const flaw = (why) => new Flaw("receipt", why, receipt.seq);
  if (receipt.encounter !== chain.head.encounter) {
    throw flaw(`The receipt is for another encounter, ${receipt.encounter}.`);
  }
  if (!checksSignatures) {
    if (held?.hash === receipt.hash && held.signature === receipt.signature) return;
    throw flaw("The receipt is not in this ledger. This browser cannot tell whether the host signed it.");
  }
  const signed = await Promise.all(Array.from(chain.signers, (key) => isSigned(key, "entry", receipt)));
  if (!signed.includes(true))
    throw flaw("The receipt is invented or altered: this ledger's key did not sign it.");
  if (!held) {
    throw flaw(
      "The ledger's key signed this receipt, but the ledger ends before it: this copy is older, or history was lost.",
    );
  }
  if (held.hash !== receipt.hash) {
    throw flaw(
      "The ledger's key signed this receipt, but another entry stands there: there are two histories.",
    );
  }
}
