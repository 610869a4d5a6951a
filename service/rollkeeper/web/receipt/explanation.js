// What the server says of a receipt's entry.

import { ask } from "../common/api.js";
import { byId, el, fill, sentence, theirs } from "../common/dom.js";
import { EVENTS, REFERENCES, lineOf, marks, secrecyOf, toldOf } from "../common/events.js";
import { moment } from "../common/words.js";

const EXPLAIN = `query Explain($receipt: String!) {
  explainReceipt(receipt: $receipt) {
    verdict rules problem { seq message }
    entry { seq hash time seat byClient round line draws { sides face } ${EVENTS} encounter { title } }
    later { seq ${REFERENCES} }
  }
}`;

const REPLAYS = {
  verified: "The server says that replaying the rules with these dice gives this result.",
  pending: "The server cannot show the rules' replay until the GM reveals a secret.",
};

export const explain = (receipt, token) => ask(EXPLAIN, { receipt: receipt.text }, token);

export function showExplanation({ verdict, rules, problem, entry, later }, receipt) {
  byId("explanation").hidden = false;
  fill(
    byId("explained"),
    entry && account(entry, marks(receipt.encounter, entry.seq, later)),
    rules.length > 0 &&
      el(
        "ul.rules",
        { "aria-label": "Rules applied" },
        rules.map((rule) => el("li", sentence(rule))),
      ),
    problem
      ? el("p.error", sentence(`Entry ${problem.seq}: ${problem.message}`))
      : el("p.fine", REPLAYS[verdict]),
  );
}

function account(entry, later) {
  const { seat, byClient, round, time, line } = entry;
  return [
    el(
      "p.meta",
      el("strong", seat === null ? "The host" : theirs(seat)),
      el("span", byClient && "through a client key · ", round !== null && `round ${round} · `, moment(time)),
      secrecyOf(entry),
      later,
    ),
    line !== null && lineOf(entry),
    toldOf(entry),
  ];
}

/** Say so if the server's account is not of the entry that this browser checked. */
export function compare(said, { entry, roll }) {
  const faces = (draws) => draws.map(({ sides, face }) => `${sides}:${face}`).join();
  const differs =
    said.hash !== entry.hash ||
    (roll?.deal && said.draws.length > 0 && faces(said.draws) !== faces(roll.deal.draws));
  if (!differs) return;
  const warning =
    "The server's account differs from the ledger that this browser checked. Go by the dice above.";
  byId("explained").prepend(el("p.error", { role: "alert" }, warning));
}
