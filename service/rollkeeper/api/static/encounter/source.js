// One encounter, as the API shows it to one reader.

import { Refused, ask } from "../common/api.js";
import { EVENTS, REFERENCES } from "../common/events.js";
import { subscribe } from "../common/socket.js";

const STANDING = `id title ruleset private viewerSeat seq hash state {
  phase fight round waitingFor order deadline overdue clockPaused
  combatants { name side status health away hiddenSheet hp maxHp effects { name } }
  seats { name gm } secrets { entry } disputes { entry seat }
}`;
const ENTRY = `seq hash time seat byClient round kind line sealed receipt draws { sides face } ${EVENTS} ${REFERENCES}`;

const PAGE = `query Page($id: ID!, $before: String, $after: String,
    $seat: String, $combatant: String, $round: Int, $kind: String) {
  encounter(id: $id) {
    seq
    ledger(last: 30, before: $before, after: $after, seat: $seat, combatant: $combatant, round: $round, kind: $kind) {
      nodes { ${ENTRY} later { seq ${REFERENCES} } }
      pageInfo { hasPreviousPage }
    }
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
      text counts { luck dice { sides count mean expectedMean faces { lowest highest count expected } } }
    }
  }
}`;

export class Source {
  constructor(id, token) {
    this.id = id;
    this.token = token;
  }

  standing() {
    return this.#ask(`query Standing($id: ID!) { encounter(id: $id) { ${STANDING} } }`);
  }

  async commands(ruleset) {
    const rulesets = await ask("{ rulesets { name commands } }");
    return rulesets.find(({ name }) => ruleset.startsWith(`${name}/`))?.commands ?? [];
  }

  /** The newest entries between two seqs that pass the filters, and how long the ledger then was. */
  async page({ before, after, ...filters }) {
    const { seq, ledger } = await this.#ask(PAGE, {
      before: before?.toString(),
      after: after?.toString(),
      ...filters,
    });
    return { head: seq, entries: ledger.nodes, more: ledger.pageInfo.hasPreviousPage };
  }

  missedSince(seq) {
    return this.#ask(MISSED, { seq, after: String(seq) });
  }

  follow(after, onOpen, onEntry) {
    function onAnswer({ data, errors }) {
      if (errors) throw Refused.from(errors);
      onEntry(data.entries, data.entries.encounter);
    }
    return subscribe({ query: FOLLOW, variables: { id: this.id, after } }, this.token, { onOpen, onAnswer });
  }

  async fairness(whose) {
    return (await this.#ask(FAIRNESS, whose)).fairness;
  }

  #ask(query, variables = {}) {
    return ask(query, { id: this.id, ...variables }, this.token);
  }
}
