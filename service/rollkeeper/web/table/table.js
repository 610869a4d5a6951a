// One seat at one table: what it sees now, what it can do, and the way to do it.

import { pause } from "../common/retry.js";
import { isLink } from "../common/tokens.js";
import { Custody } from "../encounter/custody.js";
import { seatNumber } from "../seats/remembered.js";
import { MENU, OPENING, PREVIEW, WEIGH } from "./documents.js";
import { Outbox } from "./outbox.js";
import { Receipts } from "./receipts.js";
import { keepInvitation } from "./seating.js";

// A command's entry is pushed just after its reply, unless the socket is down.
const PUSH_WITHIN_MS = 100;
const MOVED_ON =
  "The game moved on before that arrived, so nothing was done. Look again, and send it if you still mean it.";

/**
 * @typedef {import("../encounter/source.js").Source} Source
 * @typedef {{now: Standing, seatId: string, menu: Menu}} Opened
 */

/** By its id, since a seat can be renamed. @param {Standing} now @param {string} id */
const seatIn = ({ state }, id) => /** @type {Seat} */ (state.seats.find((seat) => seat.id === id));

/** Whose actions to show, unless the user has chosen. @param {Standing} now @param {Seat} seat */
const likeliestActor = ({ state, answersDue }, { gm, plays }) =>
  [...state.waitingFor, ...answersDue].find((name) => plays.includes(name)) ?? (gm ? null : (plays[0] ?? null));

/** What the table's actions that are in sight depend on, in a fight. @param {Standing} now */
const pendingIn = ({ state: { phase, secrets, disputes, proposals } }) =>
  JSON.stringify([phase, secrets, disputes, proposals]);

/** @param {number} seq @param {string | null} actor @param {Offer[]} listed @returns {Menu} */
const menuOf = (seq, actor, listed) => ({
  seq,
  actor,
  actions: listed.filter(({ unavailable }) => !unavailable),
  unavailable: listed.filter((action) => action.unavailable && action.actor === actor),
});

export class Table {
  /** The state for which the table's own actions were last read. Null if they must be again. @type {Standing | null} */
  #tableReadAt;
  #seatId;
  #hooks;
  #outbox;
  #renewing = Promise.resolve();
  /** Whom the user has picked to act for, until the turn moves. @type {string | null} */
  chosen = null;

  /** The state and the menu, in one request as a rule. @param {Source} source @returns {Promise<Opened>} */
  static async open(source) {
    /** @type {Standing & {viewerSeat: string, actions: Offer[]}} */
    const { viewerSeat, actions: likeliest, ...now } = await source.read(OPENING);
    const seat = now.state.seats.find(({ name }) => name === viewerSeat);
    if (!seat) throw Object.assign(new Error("You came after this encounter."), { code: "NO_SEAT" });
    const actor = likeliestActor(now, seat);
    const covered = actor === null || likeliest.some((action) => action.actor === actor);
    const actions = covered ? likeliest : (await source.read(MENU, { actor, table: true })).actions;
    return { now, seatId: seat.id, menu: menuOf(now.seq, actor, actions) };
  }

  /**
   * @param {Source} source
   * @param {Opened} opened
   * @param {{toolsAreOpen: () => boolean, onState: () => void, onMenu: () => void, onBusy: (busy: boolean) => void, onDelay: import("./outbox.js").OnDelay, onResult: (seq: number) => void, onCustody: () => void, reopener: () => unknown}} hooks
   */
  constructor(source, { now, seatId, menu }, hooks) {
    this.source = source;
    this.now = now;
    /** It follows `now` by a round trip, and not at all while the page is hidden. */
    this.menu = menu;
    this.#tableReadAt = now;
    this.#seatId = seatId;
    const { name, gm } = seatIn(now, seatId);
    this.gm = gm;
    /** By the name under which this browser keeps its things. @type {HeldSeat} */
    this.seat = { id: now.id, seat: name, token: source.token, gm };
    this.receipts = new Receipts(this.seat);
    this.#hooks = hooks;
    this.custody = new Custody(source, `e/${now.id}`, { onChange: hooks.onCustody, reopener: hooks.reopener, isGm: () => gm });
    this.#outbox = new Outbox(this.seat, {
      ...hooks,
      onReply: (reply, sent) => this.#answered(reply, sent),
      awaitsWitness: async () => this.custody.witness !== null && this.custody.read().then(() => Boolean(this.custody.witness?.trouble)),
    });
  }

  get seatName() {
    return seatIn(this.now, this.#seatId).name;
  }

  get mine() {
    return seatIn(this.now, this.#seatId).plays;
  }

  get #actor() {
    return this.chosen ?? likeliestActor(this.now, seatIn(this.now, this.#seatId));
  }

  get #menuIsCurrent() {
    return this.menu.seq === this.now.seq && this.menu.actor === this.#actor;
  }

  /** In a fight most of them are a GM's tools, which stay folded away. */
  get #needsTableActions() {
    const [then, now] = [this.#tableReadAt, this.now];
    if (then === now || then === null) return then === null;
    return now.state.phase !== "fighting" || pendingIn(then) !== pendingIn(now) || this.#hooks.toolsAreOpen();
  }

  /** Whether the menu is behind, and for a turn: the one that it was for, or the one that has come. */
  get awaitsMenu() {
    const { actor, actions } = this.menu;
    const wasAwaited = actions.some((action) => action.primary && action.actor === actor);
    return !this.#menuIsCurrent && (wasAwaited || this.now.state.waitingFor.includes(this.#actor ?? ""));
  }

  /** @param {string | null} name */
  choose(name) {
    this.chosen = name;
    return this.renewMenu();
  }

  /** One of the table's own actions, if it is on offer. @param {string} line */
  offered(line) {
    return this.menu.actions.find((action) => action.actor === null && action.line === line);
  }

  /** Show a state, if it is the newest, and then its menu. @param {Standing} now */
  moveTo(now) {
    this.#show(now);
    return this.renewMenu();
  }

  /** For when a reply or a refusal shows that the page has fallen behind. */
  async refresh() {
    await this.moveTo(await this.source.standing());
  }

  /** @param {Standing} now */
  #show(now) {
    if (now.seq <= this.now.seq) return;
    const { waitingFor, combatants } = now.state;
    const turnMoved = String(waitingFor) !== String(this.now.state.waitingFor);
    if (turnMoved || !combatants.some(({ name }) => name === this.chosen)) this.chosen = null;
    this.now = now;
    this.#hooks.onState();
  }

  /** One request at a time, so that none overtakes another, and a run of entries costs few. */
  renewMenu() {
    const renewing = this.#renewing.then(() => this.#readMenu());
    this.#renewing = renewing.catch(() => {});
    return renewing;
  }

  /**
   * Should an entry come before the answer, a command is refused as stale, and that entry brings another menu.
   * @returns {Promise<void>}
   */
  async #readMenu() {
    const [now, actor, table] = [this.now, this.#actor, this.#needsTableActions];
    if ((this.#menuIsCurrent && !table) || document.hidden) return;
    const kept = table ? [] : this.menu.actions.filter((action) => action.actor === null);
    try {
      const fresh = actor !== null || table ? (await this.source.read(MENU, { actor, table })).actions : [];
      this.menu = menuOf(now.seq, actor, [...fresh, ...kept]);
      if (table) this.#tableReadAt = now;
    } catch (/** @type {any} */ error) {
      if (error.code !== "UNKNOWN_NAME") throw error;
      // The actor has left since.
      this.#show(await this.source.standing());
      if (this.now === now) throw error;
      return this.#readMenu();
    }
    this.#hooks.onMenu();
  }

  /** @param {string} line @param {string} action Its id: two may have one line. @returns {Promise<Action>} */
  async preview(line, action) {
    return (await this.source.read(PREVIEW, { line, action })).action;
  }

  /** @param {Offer} offer @returns {Promise<Odds | null>} */
  async oddsOf({ line, id }) {
    return (await this.source.read(WEIGH, { line, action: id })).action.odds;
  }

  /** @param {string} line @param {number} seq The entry after which it was chosen. @param {Meant | null} meant */
  async send(line, seq, meant) {
    try {
      return await this.#outbox.send(line, { seq, saw: this.now.hash }, meant);
    } catch (/** @type {any} */ error) {
      if (error.code !== "STATE_CHANGED") throw error;
      await this.refresh();
      throw Object.assign(error, { message: MOVED_ON, field: null });
    }
  }

  resume() {
    return this.#outbox.resume();
  }

  /** @param {import("./outbox.js").Reply} reply @param {import("./outbox.js").Pending} sent */
  async #answered(reply, sent) {
    await this.receipts.keep(reply, sent, this.seatName);
    if (reply.token) {
      const { token } = this.seat;
      if (!isLink(token) && seatNumber(reply.token) === seatNumber(token)) return this.#reseat(reply.token);
      keepInvitation(this.seat, reply.token);
    }
    const behind = () => reply.entries.some(({ seq }) => seq > this.now.seq);
    if (behind()) await pause(PUSH_WITHIN_MS);
    if (behind()) this.#show(await this.source.standing());
    this.#hooks.onResult(Math.max(...reply.entries.map(({ seq }) => seq)));
    // One of the table's own actions may have made way for another.
    if (this.gm && !sent.meant?.fields.some(({ key }) => key === "actor")) this.#tableReadAt = null;
    await this.renewMenu();
  }

  /** A GM who reissues their own seat has just ended the token that this page holds. @param {string} token */
  #reseat(token) {
    location.hash = token;
  }
}
