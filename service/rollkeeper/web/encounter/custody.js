// In whose hands an encounter is: its witness, whether it is closed, and what a witness says of its copy.

import { ask, fetchLedger } from "../common/api.js";
import { byId, el, sentence, theirs } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { retried } from "../common/retry.js";
import { moment } from "../common/words.js";
import { download } from "../forms/dialog.js";
import { form } from "../forms/field.js";

const CUSTODY = `query Custody($id: ID!) {
  encounter(id: $id) { key custody { founder closed { because erasedAt text } witness { url seat trouble costOfRemoving } formerWitnessUrl } }
}`;
const TESTIMONY = "query Testimony($id: ID!) { testimony(id: $id) { ok text entries answers used since removedAt replayed key problems { seq message } } }";
export const PARTY = "query Party($id: ID!) { encounter(id: $id) { party } }";
// None of this changes by an entry, so it is asked for again while it matters.
const LOOK_EVERY_MS = 5_000;
const SEATING = ["addSeat", "revokeSeat", "renameSeat"];

/**
 * @typedef {{because: string, erasedAt: string | null, text: string}} Closed
 * @typedef {{url: string, seat: string, trouble: string | null, costOfRemoving: string | null}} WitnessView
 * @typedef {{ok: boolean, text: string, entries: number, answers: number, used: number, since: number | null, removedAt: number | null, replayed: number, key: string, problems: {seq: number, message: string}[]}} Testimony
 * @typedef {import("./source.js").Source} Source
 */

export class Custody {
  founder = "";
  /** @type {Closed | null} */
  closed = null;
  /** @type {WitnessView | null} */
  witness = null;
  /** @type {string | null} */
  formerWitnessUrl = null;
  /** On a witness's own pages. @type {Testimony | null} */
  testimony = null;
  /** The key that signs the ledger. @type {string | null} */
  key = null;
  #source;
  #path;
  #hooks;
  #shown = "";
  #timer = 0;
  /** The entry whose receipt this copy does not bear out. */
  #disowned = 0;
  #reading = Promise.resolve();

  /**
   * @param {Source} source @param {string} path That of the page to link to at the witness's address.
   * @param {{onChange?: () => void, reopener?: () => unknown, showsState?: boolean, isGm?: () => boolean}} hooks
   */
  constructor(source, path, hooks = {}) {
    this.#source = source;
    this.#path = path;
    this.#hooks = hooks;
  }

  /** One at a time, so that an older answer never replaces a newer. It never fails: the page's other requests tell why. */
  read() {
    return (this.#reading = this.#reading.then(() => this.#read()));
  }

  /** @param {Entry} entry */
  arrived({ kind }) {
    if (SEATING.includes(kind)) this.read();
  }

  /** So that a sound record is not taken for a word on a receipt that it lacks. @param {number} seq */
  disown(seq) {
    this.#disowned = seq;
    this.#show();
  }

  async #read() {
    const { id, token } = this.#source;
    const held = await retried(() => ask(CUSTODY, { id }, token)).catch(() => null);
    const wasDeleted = this.closed?.because === "deleted";
    if (held) Object.assign(this, held.custody, { key: held.key });
    // Its subscription has ended.
    if (wasDeleted && this.closed?.because !== "deleted") return location.reload();
    // A private table's copy cannot be read, but what its witness says of it can.
    if (!held || this.closed?.because === "witnessed") this.testimony = await ask(TESTIMONY, { id }).catch(() => this.testimony);
    this.#show();
    clearTimeout(this.#timer);
    if (this.witness || this.testimony || this.closed?.because === "deleted") this.#lookLater();
  }

  #lookLater() {
    this.#timer = setTimeout(() => (document.hidden ? this.#lookLater() : this.read()), LOOK_EVERY_MS);
  }

  #show() {
    const { founder, closed, witness, formerWitnessUrl, testimony } = this;
    const shown = JSON.stringify([founder, closed, witness, formerWitnessUrl, testimony, this.#disowned]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const part = /** @type {HTMLElement} */ (byId("custody"));
    redraw(
      part,
      testimony ? this.#testimony(testimony) : closed && this.#closure(closed),
      witness && !testimony && this.#witness(witness),
      formerWitnessUrl && el("p.note.warn", "The GM has removed a witness, or restored a backup that lacks it: ", this.#linkTo(formerWitnessUrl), ", whose own page says what it saw."),
    );
    part.hidden = !part.hasChildNodes();
    this.#hooks.onChange?.();
  }

  /** @param {string} url */
  #linkTo(url) {
    return el("a", { href: `${url}/${this.#path}` }, theirs(new URL(url).host));
  }

  /** @param {WitnessView} witness */
  #witness({ url, trouble }) {
    return [
      el("p.fine", "Witnessed by ", this.#linkTo(url), ", whose own page says whether it vouches for this table."),
      trouble && el("p.note.bad", { role: "alert" }, sentence(trouble)),
    ];
  }

  /** @param {Closed} closed */
  #closure({ text, erasedAt }) {
    return el(
      "div.note.warn.stack.close",
      el("h2", "This table is closed"),
      el("p", sentence(text), erasedAt && [" It will be erased on ", moment(erasedAt), "."]),
      el("div.tools", exportsOf(this.#source, this.#hooks.isGm?.()), erasedAt && this.#hooks.reopener?.()),
    );
  }

  /** @param {Testimony} testimony */
  #testimony({ ok, text, entries, answers, used, since, removedAt, replayed, key, problems }) {
    // An answer that has not been used may be a roll that the host is holding back.
    const whole = used === answers && since !== null;
    const unseen = removedAt ? "It had been removed by then." : "The host has not shown it that entry.";
    const stale = this.#hooks.showsState && this.closed && replayed < entries;
    return el(
      `div.note.${ok && !this.#disowned ? (whole ? "good" : "warn") : "bad"}.stack.close`,
      el("h2", "What this witness says"),
      this.#disowned > 0 && el("p", el("strong", "It does not vouch for this receipt. "), this.#disowned > entries && unseen),
      el("p", { id: "testimony" }, sentence(text)),
      problems.slice(1).map(({ seq, message }) => el("p", `Entry ${seq}: `, sentence(message))),
      el("p", `It knows nothing after entry ${entries}. To be sure that the host has told it everything, check your latest receipt here.`),
      el("p.fine", "This page is served from its own copy of the ledger. Its key is ", el("code", key), "."),
      stale &&
        el(
          "p",
          el("strong", `The turn, the HP and the sheets below are as of entry ${replayed}. `),
          "This witness cannot follow the rules past a secret until it is revealed. The log is up to date.",
        ),
    );
  }
}

/** Buttons that save what the reader may see. @param {Source} source */
export function exportsOf(source, gm = false) {
  const { id, token } = source;
  return [
    form("Save the party", async () => download("party.json", (await source.read(PARTY)).party)),
    form(`Download the ledger${gm ? ", with secrets" : ""}`, async () => download(`${id}.jsonl`, await (await fetchLedger(id, token)).blob())),
  ];
}
