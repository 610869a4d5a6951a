// Cards are used in order, match their seals, and deal the dice on show under the players' cuts.

import { fromHex, hmacUnder, sha256, utf8 } from "./crypto.js";
import { Flaw } from "./flaw.js";
import { NO_HASH, dealOf, kindOf } from "./shape.js";

const SEALED_AHEAD = 32;
const WORDS = 2 ** 32;
const MOST_SEATS = 200;
const SEAT_NAME = /^[^\p{Cc}\u2028-\u202e\u2066-\u2069]{0,80}$/u;

const misplayed = (why) => new Flaw("cards", why);

async function* wordsOf(card, index, cut) {
  const mac = await hmacUnder(card);
  const message = utf8(`rollkeeper/1 deal ${index} ${cut} \0\0\0\0`);
  for (let block = 0; ; block++) {
    new DataView(message.buffer).setUint32(message.length - 4, block);
    const words = new DataView(await mac(message));
    for (let at = 0; at < words.byteLength; at += 4) yield words.getUint32(at);
  }
}

async function roll(words, sides) {
  for (;;) {
    const { value } = await words.next();
    // Words past the last whole multiple of `sides` would favour the low faces.
    if (value < WORDS - (WORDS % sides)) return (value % sides) + 1;
  }
}

export class Cards {
  grades = { cutBySender: 0, cutByTable: 0, uncut: 0 };
  cuts = 0;
  spent = 0;
  dice = 0;
  // For each seat that cut, the latest entry that it had seen.
  cutters = new Map();
  // Whether each seat is a player's.
  #seats = new Map();
  #cut = NO_HASH;
  #sealed = [];
  #seqByHash = new Map();

  /** How the entry's dice came about, if it rolled. `witnessed` is its grade and the seat that answered for it, if one did. */
  async add(entry, witnessed) {
    if ("entropy" in entry) await this.#cutWith(entry);
    const reseals = ["open", "reseal"].includes(kindOf(entry));
    const rolls = "card" in entry;
    const seals = entry.seals ?? [];
    const due = reseals ? SEALED_AHEAD : Number(rolls);
    if (seals.length !== due) throw misplayed(`It seals ${seals.length} cards, and should seal ${due}.`);
    if (rolls ? reseals : dealOf(entry)) {
      throw misplayed("It rolls dice without a card that was sealed before it.");
    }
    const rolled = rolls ? await this.#spend(entry, witnessed) : null;
    if (reseals) this.#sealed = [];
    this.#sealed.push(...seals.map((seal) => ({ seal, sealedIn: entry.seq })));
    this.#seqByHash.set(entry.hash, entry.seq);
    for (const event of entry.events) {
      if (event.type === "seatAdded") this.#seat(event);
      else if (event.type === "seatRenamed" && this.#seats.has(event.seat)) {
        const gm = !this.#seats.get(event.seat);
        this.#seats.delete(event.seat);
        this.#seat({ seat: event.newName, gm });
      }
    }
    return rolled;
  }

  #seat({ seat, gm }) {
    const possible = typeof seat === "string" && SEAT_NAME.test(seat) && this.#seats.size < MOST_SEATS;
    if (possible && !this.#seats.has(seat)) this.#seats.set(seat, gm === false);
  }

  async #cutWith({ entropy, saw, seat }) {
    if (!this.#seats.get(seat)) throw misplayed("It cuts the deck, but does not come from a player's seat.");
    this.#cut = await sha256(utf8(`rollkeeper/1 cut ${this.#cut} ${entropy}`));
    this.cutters.set(seat, Math.max(this.#seqByHash.get(saw) ?? 0, this.cutters.get(seat) ?? 0));
    this.cuts++;
  }

  async #spend(entry, witnessed) {
    const index = this.spent;
    if (entry.card !== index) throw misplayed(`It uses card ${entry.card}, but card ${index} was next.`);
    const { seal, sealedIn } = this.#sealed.shift();
    const deal = dealOf(entry);
    if (deal) await this.#requireDealt(deal, index, seal);
    else if (!entry.secret || entry.body) throw misplayed(`It spends card ${index} without showing it.`);
    const [grade, cutBy] = witnessed || this.#graded(entry, sealedIn);
    this.grades[grade] = (this.grades[grade] ?? 0) + 1;
    this.spent++;
    return { index, seal, sealedIn, cut: this.#cut, grade, cutBy, deal };
  }

  async #requireDealt({ card, draws }, index, seal) {
    if ((await sha256(fromHex(card))) !== seal) {
      throw misplayed(`The card that it shows is not the one sealed as card ${index}.`);
    }
    const words = wordsOf(card, index, this.#cut);
    for (const [place, { sides, face }] of draws.entries()) {
      const dealt = await roll(words, sides);
      if (dealt !== face) {
        throw new Flaw("dice", `Die ${place + 1}, a d${sides}, shows ${face}, but the card deals ${dealt}.`);
      }
    }
    this.dice += draws.length;
  }

  #graded(entry, sealedIn) {
    if ("entropy" in entry && entry.saw === entry.prev) return ["cutBySender", [entry.seat]];
    const seats = [...this.cutters].filter(([, seen]) => seen >= sealedIn).map(([seat]) => seat);
    return [seats.length ? "cutByTable" : "uncut", seats];
  }
}
