// One seat at one table: what it sees now, what it can do, and the way to do it.

import { ODDS } from "./odds.js";
import { Outbox } from "./outbox.js";
import { Receipts } from "./receipts.js";
import { keepInvitation } from "./seating.js";

const OPTION = "value label face sides";
const PARAMETER = `name label help kind required secondary many most default min max maxLength
  options { ${OPTION} } guesses { ${OPTION} } around { x y } within`;
const ACTION = "id command actor label help group cost primary line";
const GAUGES = "meters { label value max secret } conditions { label help secret }";
const NOW = `query Now($id: ID!) {
  encounter(id: $id) {
    id title ruleset private viewerSeat seq hash
    state {
      phase fight round waitingFor order deadline overdue clockPaused ${GAUGES} dice { ${OPTION} }
      combatants { name side npc status health hiddenSheet hp maxHp ${GAUGES} place { label zone x y } }
      seats { name gm combatants plays revoked } secrets { entry kind name } disputes { seq entry seat }
      proposals { entry name }
    }
  }
}`;
const OFFERED = `query Offered($id: ID!, $actor: String) {
  encounter(id: $id) { actions(actor: $actor, table: true) { ${ACTION} parameters { ${PARAMETER} } } }
}`;
const PREVIEW = `query Preview($id: ID!, $line: String!, $action: String) {
  encounter(id: $id) {
    action(line: $line, id: $action) { ${ACTION} parameters { ${PARAMETER} schema current } odds { ${ODDS} } }
  }
}`;

/** @param {Standing} now */
const isGm = ({ state, viewerSeat }) => state.seats.some(({ name, gm }) => gm && name === viewerSeat);

/** @param {Standing} now */
const playedIn = ({ state, viewerSeat }) => state.seats.find(({ name }) => name === viewerSeat)?.plays ?? [];

export class Table {
  #onChange;
  #outbox;
  #reading = Promise.resolve();

  /**
   * The state, and then the actions of the one combatant who is on show. Should an entry come between the two,
   * a command is refused as stale, and that entry brings another reading.
   * @param {import("../encounter/source.js").Source} source
   * @param {(now: Standing) => string | null} choose
   * @returns {Promise<Standing>}
   */
  static async read(source, choose = () => null) {
    /** @type {Standing} */
    const now = await source.read(NOW);
    const [mine, wanted] = [playedIn(now), choose(now)];
    const chosen = now.state.combatants.some(({ name }) => name === wanted) ? wanted : null;
    const awaited = now.state.waitingFor.find((name) => mine.includes(name));
    const actor = chosen ?? awaited ?? (isGm(now) ? null : (mine[0] ?? null));
    try {
      return { ...now, chosen, actor, actions: (await source.read(OFFERED, { actor })).actions };
    } catch (/** @type {any} */ error) {
      if (error.code !== "UNKNOWN_NAME") throw error;
      return Table.read(source);
    }
  }

  /**
   * @param {import("../encounter/source.js").Source} source
   * @param {Standing} now
   * @param {{onChange: () => void, onBusy: (busy: boolean) => void, onDelay: (error: Error | null) => void}} hooks
   */
  constructor(source, now, { onChange, onBusy, onDelay }) {
    this.source = source;
    this.now = now;
    /** @type {HeldSeat} */
    this.seat = { id: now.id, seat: now.viewerSeat, token: source.token, gm: isGm(now) };
    this.receipts = new Receipts(this.seat);
    this.#onChange = onChange;
    this.#outbox = new Outbox(this.seat, {
      onBusy,
      onDelay,
      onReply: (reply, sent) => this.#answered(reply, sent),
    });
  }

  get mine() {
    return playedIn(this.now);
  }

  /** Whose actions are on show. */
  get actor() {
    return this.now.actor;
  }

  /** Act for someone, until the turn moves. @param {string | null} name */
  choose(name) {
    return this.#reread(Infinity, () => name);
  }

  /** One of the table's own actions, if it is on offer. @param {string} command */
  offered(command) {
    return this.now.actions.find((action) => action.actor === null && action.command === command);
  }

  /** Read the table afresh, unless entry `seq` has been read by then. */
  refresh(seq = Infinity) {
    return this.#reread(seq, ({ state }) =>
      String(state.waitingFor) === String(this.now.state.waitingFor) ? this.now.chosen : null,
    );
  }

  /** One read at a time, so none overtakes another. @param {number} seq @param {(now: Standing) => string | null} choose */
  #reread(seq, choose) {
    const reading = this.#reading.then(async () => {
      if (this.now.seq >= seq) return;
      this.now = await Table.read(this.source, choose);
      this.#onChange();
    });
    this.#reading = reading.catch(() => {});
    return reading;
  }

  /** @param {string} line @param {string} action Its id: two may have one line. @returns {Promise<Action>} */
  async preview(line, action) {
    return (await this.source.read(PREVIEW, { line, action })).action;
  }

  /** @param {string} line @param {number} seq The entry after which it was chosen. @param {Meant | null} meant */
  send(line, seq, meant) {
    return this.#outbox.send(line, { seq, saw: this.now.hash }, meant);
  }

  resume() {
    return this.#outbox.resume();
  }

  /** @param {import("./outbox.js").Reply} reply @param {import("./outbox.js").Pending} sent */
  async #answered(reply, sent) {
    await this.receipts.keep(reply, sent);
    if (reply.token) {
      const { seat } = JSON.parse(reply.entries[0].json).events.find(
        (/** @type {{seat?: string}} */ event) => event.seat,
      );
      if (seat === this.seat.seat) return this.#reseat(reply.token);
      keepInvitation(this.seat, seat, reply.token);
    }
    await this.refresh(reply.entries.at(-1)?.seq);
  }

  /** A GM who reissues their own seat has just ended the token that this page holds. @param {string} token */
  #reseat(token) {
    location.hash = token;
  }
}
