// One encounter, as the API shows it to one reader.

import { Refused, ask } from "../common/api.js";
import { EVENTS, REFERENCES } from "../common/events.js";
import { retried } from "../common/retry.js";
import { subscribe } from "../common/socket.js";

const STANDING = `id title ruleset private viewerSeat seq hash state {
  phase fight round waitingFor order deadline overdue clockPaused
  combatants { name side status health away hiddenSheet hp maxHp effects { name } }
  seats { name gm } secrets { entry } disputes { entry seat }
}`;
const ENTRY = `seq hash time seat byClient round kind line sealed secret receipt draws { sides face } ${EVENTS} ${REFERENCES}`;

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
const missed = (standing) => `query Missed($id: ID!, $seq: Int!, $after: String!) {
  encounter(id: $id) { ${standing} entry(seq: $seq) { hash } ledger(first: 100, after: $after) { nodes { ${ENTRY} } } }
}`;
const following = (standing) => `subscription Follow($id: ID!, $after: Int!) {
  entries(encounterId: $id, after: $after) { ${ENTRY} encounter { ${standing} } }
}`;
const FAIRNESS = `query Fairness($id: ID!, $seat: String, $side: String, $combatant: String) {
  encounter(id: $id) {
    fairness(seat: $seat, side: $side, combatant: $combatant) {
      text counts { luck dice { sides count mean expectedMean faces { lowest highest count expected } } }
    }
  }
}`;

export class Source {
  // The seq at which each fight after the first began.
  #starts = new Map();
  #standing;

  /** `standing` is what to read of the encounter, at first and with each entry. */
  constructor(id, token, onDelay, standing = STANDING) {
    this.#standing = standing;
    this.id = id;
    this.token = token;
    this.onDelay = onDelay;
  }

  standing() {
    return this.read(`query Standing($id: ID!) { encounter(id: $id) { ${this.#standing} } }`);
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
    return this.#ask(missed(this.#standing), { seq, after: String(seq) });
  }

  follow(after, onOpen, onEntry) {
    function onAnswer({ data, errors }) {
      if (errors) throw Refused.from(errors);
      onEntry(data.entries, data.entries.encounter);
    }
    const query = following(this.#standing);
    return subscribe({ query, variables: { id: this.id, after } }, this.token, { onOpen, onAnswer });
  }

  async fairness(whose) {
    return (await this.#ask(FAIRNESS, whose)).fairness;
  }

  #ask(query, variables = {}) {
    return ask(query, { id: this.id, ...variables }, this.token);
  }
}
