// One entry of the log.

import { address } from "../common/api.js";
import { dice } from "../common/dice.js";
import { badge, el, sentence, theirs } from "../common/dom.js";
import { lineOf, marks, news, secrecyOf, toldOf } from "../common/events.js";
import { moment, spaced } from "../common/words.js";

// Events that a reader who is looking for a thumb on the scale must not miss.
const NOTABLE = {
  overridden: ["warn", "GM override"],
  undone: ["warn", "GM undo"],
  disputed: ["warn", "Dispute"],
  ruled: ["warn", "Ruling"],
  typedIn: ["warn", "Typed in"],
  resealed: ["warn", "Cards replaced"],
  keyRotated: ["warn", "New key"],
};

export function entryRow(entry, { id, state }, fight, tools) {
  const { seq, seat, events } = entry;
  const byGm = state.seats.some(({ name, gm }) => gm && name === seat);
  const notable = Object.keys(NOTABLE).filter((type) => events.some((event) => event.type === type));
  const details = folded(entry, tools);
  return el(
    `li.entry${notable.length ? ".notable" : ""}${entry.witnessAnswer ? ".answer" : ""}`,
    { id: `entry-${seq}`, tabindex: -1 },
    el("a.seq", { href: `#entry-${seq}`, "aria-label": `Entry ${seq}` }, `#${seq}`),
    el(
      "div.meta",
      seat === null ? el("strong", "The host") : el(byGm ? "strong.badge.gm" : "strong", theirs(seat)),
      byGm && seat !== "GM" && el("span", "as GM"),
      el(
        "span",
        spaced(entry.kind),
        entry.round !== null && ` · ${fight ? `fight ${fight}, ` : ""}round ${entry.round}`,
        " · ",
        moment(entry.time),
      ),
      notable.map((type) => badge(...NOTABLE[type])),
      secrecyOf(entry),
      entry.followsAnswer && badge("good", "Witnessed"),
      marks(id, seq, entry.later),
    ),
    toldOf(entry),
    entry.draws.length > 0 && dice(entry.draws, { most: 12 }),
    el(
      "div.links",
      unfolder(details, seq),
      el("a", { href: address(`r/${entry.receipt}`), "aria-label": `Receipt for entry ${seq}` }, "Receipt"),
    ),
    details,
  );
}

function unfolder(details, seq) {
  function click({ target }) {
    details.hidden = !details.hidden;
    target.setAttribute("aria-expanded", !details.hidden);
  }
  return el(
    "button",
    { type: "button", "aria-expanded": "false", "aria-label": `Details of entry ${seq}`, click },
    "Details",
  );
}

function folded(entry, tools) {
  const shown = new Set(news(entry));
  return el(
    "div.folded.fine",
    { hidden: "" },
    entry.line === null ? el("p", "Its command is sealed until the GM reveals a secret.") : lineOf(entry),
    entry.followsAnswer &&
      el(
        "p",
        "The witness answered in ",
        el("a", { href: `#entry-${entry.seq - 1}` }, `#${entry.seq - 1}`),
        ". This entry's receipt checks that answer.",
      ),
    entry.byClient && el("p", "A client key sent it in the seat's name."),
    entry.events.filter((event) => !shown.has(event)).map((event) => el("p", sentence(event.text))),
    el("p.tools", tools),
  );
}
