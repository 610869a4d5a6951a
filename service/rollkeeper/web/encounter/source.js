// One encounter, as the API shows it to one reader.

import { Refused, ask } from "../common/api.js";
import { EVENTS, REFERENCES } from "../common/events.js";
import { retried } from "../common/retry.js";
import { subscribe } from "../common/socket.js";

export const OPTION = "value label face sides";
const GAUGES = "meters { label value max secret of } conditions { label help secret }";

/** It comes with every entry. Nothing in it is one seat's own, so the server answers all players at once. */
export const STANDING = `id title ruleset rulesetTitle private answersDue seq hash state {
  phase fight round waitingFor order deadline overdue clockPaused ${GAUGES} dice { ${OPTION} }
  combatants { name side npc status health hiddenSheet hp maxHp ${GAUGES} place { label zone x y unit } }
  seats { id name gm combatants plays revoked } secrets { entry kind name } disputes { seq entry seat }
  proposals { entry name }
}`;
export const ENTRY = `seq hash time seat byClient round kind line secret receipt combatants witnessAnswer followsAnswer
  draws { sides face } ${EVENTS} ${REFERENCES}`;

const CATCH_UP_WITHIN_MS = 20_000;
const PAGE_SIZE = 30;
const PAGE = `query Page($id: ID!, $before: String, $after: String,
    $seat: String, $combatant: String, $round: Int, $kind: String) {
  encounter(id: $id) {
    seq
    ledger(last: ${PAGE_SIZE}, before: $before, after: $after, seat: $seat, combatant: $combatant, round: $round, kind: $kind) {
      nodes { ${ENTRY} later { seq ${REFERENCES} } }
      pageInfo { hasPreviousPage }
    }
  }
}`;
const STARTS = `query Starts($id: ID!) {
  encounter(id: $id) { ledger(last: 100, kind: "start") { nodes { seq events { ... on FightStarted { fight } } } } }
}`;
const ROUND = `query Round($id: ID!, $round: Int!, $after: String, $before: String) {
  encounter(id: $id) {
    first: ledger(first: 1, round: $round, after: $after, before: $before) { nodes { seq } }
    last: ledger(last: 1, round: $round, after: $after, before: $before) { nodes { seq } }
  }
}`;
const MISSED = `query Missed($id: ID!, $seq: Int!, $after: String!) {
  encounter(id: $id) { ${STANDING} entry(seq: $seq) { hash } ledger(first: 100, after: $after) { nodes { ${ENTRY} } } }
}`;
const FOLLOW = `subscription Follow($id: ID!, $after: Int!) {
  entries(encounterId: $id, after: $after) { ${ENTRY} encounter { ${STANDING} } }
}`;
const FAIRNESS = `query Fairness($id: ID!, $seat: String, $side: String, $combatant: String) {
  encounter(id: $id) {
    fairness(seat: $seat, side: $side, combatant: $combatant) {
      text secret counts { luck dice { sides count mean expectedMean faces { lowest highest count expected } } }
    }
  }
}`;

export class Source {
  // The seq at which each fight after the first began.
  #starts = new Map();

  constructor(id, token, onDelay) {
    this.id = id;
    this.token = token;
    this.onDelay = onDelay;
  }

  standing() {
    return this.read(`query Standing($id: ID!) { encounter(id: $id) { viewerSeat ${STANDING} } }`);
  }

  /** Ask about this encounter, until the server answers. */
  read(query, variables) {
    return retried(() => this.#ask(query, variables), this.onDelay);
  }

  async findFights(count) {
    const { ledger } = count > 1 ? await this.read(STARTS) : { ledger: { nodes: [] } };
    // A start that was undone gives way to the next with its number.
    const starts = ledger.nodes.flatMap(({ seq, events }) => events.map(({ fight }) => [fight, seq]));
    this.#starts = new Map(starts.filter(([fight]) => fight > 1 && fight <= count));
  }

  /** Null while there has been only one. */
  fightOf(seq) {
    const begun = [...this.#starts].filter(([, start]) => start <= seq).map(([fight]) => fight);
    return this.#starts.size ? Math.max(1, ...begun) : null;
  }

  /** The first and the last seq of an entry's round. */
  async roundOf({ seq, round }) {
    const fight = this.fightOf(seq) ?? 1;
    const [after, before] = [(this.#starts.get(fight) ?? 1) - 1, this.#starts.get(fight + 1)];
    const { first, last } = await this.read(ROUND, { round, after: String(after), before: before?.toString() });
    return [first.nodes[0].seq, last.nodes[0].seq];
  }

  async commands(ruleset) {
    const rulesets = await retried(() => ask("{ rulesets { name commands } }"));
    return rulesets.find(({ name }) => ruleset.startsWith(`${name}/`))?.commands ?? [];
  }

  /** The newest entries between two seqs that pass the filters, and how long the ledger then was. */
  async page({ before, after, fight, ...filters }) {
    const [first, next] = [this.#starts.get(Number(fight)), this.#starts.get(Number(fight) + 1)];
    if (first) after = Math.max(after ?? 0, first - 1);
    if (next) before = Math.min(before ?? next, next);
    const { seq, ledger } = await this.read(PAGE, {
      before: before?.toString(),
      after: after?.toString(),
      ...filters,
    });
    return {
      head: seq,
      entries: ledger.nodes,
      more: ledger.pageInfo.hasPreviousPage && ledger.nodes.length === PAGE_SIZE,
    };
  }

  missedSince(seq) {
    return this.#ask(MISSED, { seq, after: String(seq) }, AbortSignal.timeout(CATCH_UP_WITHIN_MS));
  }

  follow(after, { onOpen, onDoubt, onEntry }) {
    function onAnswer({ data, errors }) {
      if (errors) throw Refused.from(errors);
      onEntry(data.entries, data.entries.encounter);
    }
    const operation = { query: FOLLOW, variables: { id: this.id, after } };
    return subscribe(operation, this.token, { onOpen, onDoubt, onAnswer });
  }

  async fairness(whose) {
    return (await this.#ask(FAIRNESS, whose)).fairness;
  }

  #ask(query, variables = {}, signal = undefined) {
    return ask(query, { id: this.id, ...variables }, this.token, { signal });
  }
}
