// What a seat has missed since its last turn, and what came of its own last command. Both are read from the ledger.

import { dice } from "../common/dice.js";
import { badge, byId, el, fill } from "../common/dom.js";
import { marks, secrecyOf, toldOf } from "../common/events.js";
import { holdTaps } from "../common/taps.js";
import { counted, moment } from "../common/words.js";
import { ENTRY } from "../encounter/source.js";
import { seatNumber } from "../seats/remembered.js";
import { ASIDES } from "./documents.js";

const MOST_ENTRIES = 100;
const OWN = `query Own($id: ID!, $seat: String!) { encounter(id: $id) { ledger(last: 20, seat: $seat) { nodes { seq kind } } } }`;
const SINCE = `query Since($id: ID!, $after: String!) {
  encounter(id: $id) { ledger(last: ${MOST_ENTRIES}, after: $after) { nodes { ${ENTRY} } } }
}`;
const ABOUT_YOU_IN_SIGHT = 4;

export class News {
  #table;
  #onChange;
  /** From the seat's last turn on. @type {Map<number, Entry>} */
  #entries = new Map();
  /** The seqs that it sent. @type {Set<number>} */
  #own = new Set();
  /** The last of those that was play, or else the entry that seated it. */
  #turn;
  #loaded = false;

  /** @param {Table} table @param {(isNew: (seq: number) => boolean) => void} onChange */
  constructor(table, onChange) {
    this.#table = table;
    this.#onChange = onChange;
    this.#turn = seatNumber(table.seat.token);
  }

  async load() {
    const { source, seatName } = this.#table;
    (await source.read(OWN, { seat: seatName })).ledger.nodes.forEach(this.#takeAsOwn, this);
    const { ledger } = await source.read(SINCE, { after: String(this.#turn - 1) });
    for (const entry of ledger.nodes) this.#entries.set(entry.seq, entry);
    this.#loaded = true;
    this.#show();
  }

  /** @param {Entry} entry */
  async arrived(entry) {
    if (entry.seat === this.#table.seatName) this.#takeAsOwn(entry);
    this.#entries.set(entry.seq, entry);
    this.#show();
    // It may have opened some of those that are held.
    if (entry.kind === "reveal") await this.load();
  }

  /** Bring the result of the seat's own command into view. @param {number} seq */
  async showResult(seq) {
    if (!this.#loaded || !this.#entries.has(seq)) await this.load();
    keepingStill(() => byId("result")?.scrollIntoView({ block: "nearest" }));
  }

  /** @param {{seq: number, kind: string}} entry */
  #takeAsOwn({ seq, kind }) {
    this.#own.add(seq);
    if (!ASIDES.includes(kind)) this.#turn = Math.max(this.#turn, seq);
  }

  #show() {
    if (!this.#loaded) return;
    const isNew = (/** @type {number} */ seq) => seq > this.#turn && !this.#own.has(seq);
    for (const seq of this.#entries.keys()) if (seq < this.#turn) this.#entries.delete(seq);
    const held = [...this.#entries.values()].filter(({ witnessAnswer }) => !witnessAnswer).sort((one, other) => other.seq - one.seq);
    const [result, missed] = [held.find(({ seq }) => this.#own.has(seq)), held.filter(({ seq }) => isNew(seq))];
    const isLatest = result === held[0];
    const parts = [
      missed.length > 0 && this.#missed(missed, held),
      result &&
        el(
          isLatest ? "div.stack.close" : "div.stack.close.earlier",
          { id: "result" },
          el("h2", "Your last command"),
          el("ol", this.#item(result, held, isLatest)),
        ),
    ];
    keepingStill(() => (fill(byId("latest"), isLatest ? parts.reverse() : parts).hidden = !parts.some(Boolean)));
    this.#onChange(isNew);
  }

  /** @param {Entry[]} missed Newest first. @param {Entry[]} held */
  #missed(missed, held) {
    const { mine, gm } = this.#table;
    const aboutYou = missed.filter(({ kind, combatants }) => kind === "reseal" || combatants.some((name) => mine.includes(name)));
    const shown = [...new Set([...aboutYou.slice(0, ABOUT_YOU_IN_SIGHT), missed[0]])];
    const rest = missed.filter((entry) => !shown.includes(entry));
    const since = !this.#own.has(this.#turn) ? "you sat down" : gm ? "you last acted" : "your last turn";
    const atLeast = this.#entries.has(this.#turn) ? "" : "At least ";
    return el(
      "div.stack.close",
      { id: "missed" },
      el("h2", `Since ${since}`),
      el(
        "ol.stack.close",
        shown.map((entry) => {
          const item = this.#item(entry, held, false);
          item.classList.toggle("yours", aboutYou.includes(entry));
          return item;
        }),
      ),
      rest.length > 0 &&
        el(
          "a.fine",
          { href: `#entry-${rest[0].seq}` },
          `${atLeast}${counted(rest.length, "more entry", "more entries")} in the log`,
        ),
    );
  }

  /** @param {Entry} entry @param {Entry[]} held @param {boolean} withDice */
  #item(entry, held, withDice) {
    const { seq, draws, time } = entry;
    return el(
      draws.length ? "li.rolled" : "li",
      toldOf(entry),
      el(
        "div.meta",
        withDice && draws.length > 0 && dice(draws, { most: 12 }),
        el("a", { href: `#entry-${seq}`, "aria-label": `Entry ${seq} in the log` }, `#${seq}`),
        moment(time),
        secrecyOf(entry),
        entry.followsAnswer && badge("good", "Witnessed"),
        marks(this.#table.now.id, seq, held),
      ),
    );
  }
}

/** Buttons that a change moves are not tapped by mistake. @param {() => void} change */
function keepingStill(change) {
  const acting = byId("acting");
  const before = acting?.getBoundingClientRect().top;
  change();
  if (acting?.getBoundingClientRect().top !== before) holdTaps(acting);
}
