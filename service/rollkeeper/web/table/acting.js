// What the seat can do: the action that the fight expects, laid open, and all others a tap away.

import { byId, el, sentence, theirs } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { holdTaps } from "../common/taps.js";
import { isLink } from "../common/tokens.js";
import { listed } from "../common/words.js";
import { conditionsOf, metersOf } from "../encounter/gauges.js";
import { trayOf } from "../encounter/standing.js";
import { button } from "../forms/dialog.js";
import { Composer, compose } from "./composer.js";
import { openSheet } from "./controls.js";
import { addFromSheets } from "./joining.js";
import { showLibrary } from "./library.js";
import { meantBy } from "./meant.js";
import { trouble } from "./notices.js";
import { showInvitations, unseated } from "./seating.js";

// The groups of the table's actions that a GM has at hand, and not among the tools.
const AT_HAND = ["Answer", "Table"];
// The GM's that are wanted once a fight is over.
const AFTER_A_FIGHT = ["awardXp", "dismiss"];
// A longer group is folded away.
const MOST_IN_SIGHT = 4;
// A later sentence that says what to type, which is no help beside buttons.
const NAMES_A_COMMAND = /(?<=\.) [^.]*`[^.]*\.$|`/g;

/** Those that are laid open, kept with what was chosen in them while their offer stands. @type {Map<string, Composer>} */
let composers = new Map();
/** By actor. @type {Map<string | null, [string, unknown][]>} */
const lastAttacks = new Map();

/** @param {Table} table */
export function showActing(table) {
  const { now, seat, menu } = table;
  const { actor, actions } = menu;
  const combatant = now.state.combatants.find(({ name }) => name === actor);
  const own = actions.filter((action) => actor !== null && action.actor === actor);
  const tables = actions.filter((action) => action.actor === null);
  const takesDice = (/** @type {Offer} */ { upFront }) => upFront.some(({ kind }) => kind === "die");
  const expected = [
    ...own.filter(takesDice),
    ...[...own, ...tables].filter((action) => action.primary && !takesDice(action)),
  ];

  const before = composers;
  composers = new Map(
    expected.map((action) => {
      const key = JSON.stringify([action.id, action.line, now.state.dice]);
      const composer = before.get(key) ?? new Composer(table, action, asBefore(action), () => renew(table, key, action));
      composer.rebase();
      return [key, composer];
    }),
  );

  const missing =
    seat.gm && now.state.phase !== "fighting" ? unseated(now.state).map(({ name }) => name) : [];
  const buttonsBefore = namesOfButtons();
  const rest = own.filter((action) => !expected.includes(action));
  redraw(
    /** @type {HTMLElement} */ (byId("acting")),
    el(
      "div.log-head",
      el("h2", combatant ? theirs(combatant.name) : seat.gm ? "Running the table" : "Your seat"),
      el(
        "div.tools",
        chooser(table),
        combatant && button("Sheet", () => openSheet(table, combatant.name), `${combatant.name}'s sheet`),
      ),
    ),
    metersOf([...(combatant?.meters ?? []), ...now.state.meters]),
    el("p.tools", conditionsOf([...(combatant?.conditions ?? []), ...now.state.conditions])),
    missing.length > 0 &&
      el(
        "p.note.gm.prompt",
        el("span", "Nobody plays ", listed(missing), " yet, so you do."),
        button("Invite players", () => showInvitations(table)),
      ),
    seat.gm &&
      now.state.phase !== "fighting" &&
      !table.offered("start") &&
      el(
        "p.note.gm.prompt",
        el("span", "A fight cannot start with only those who are here."),
        el(
          "span.tools",
          button("Bring in combatants", () => addFromSheets(table)),
          isLink(seat.token) && button("From the library", () => showLibrary(table)),
        ),
      ),
    !own.some(takesDice) && trayOf(now.state),
    menu.unavailable
      // While something else is expected, such as the answer to a pause, nobody looks for an attack.
      .filter(({ primary }) => !(primary && expected.length))
      .map(({ label, unavailable }) =>
        el("p.note.plain", el("strong", sentence(label), " is not on offer. "), sentence(unavailable?.replace(NAMES_A_COMMAND, ""))),
      ),
    [...composers.values()].map(({ element }) => element),
    el(
      "div.groups",
      [...grouped(rest)].map(([name, group]) => row(table, name, group)),
      now.state.phase === "ended" &&
        row(
          table,
          "After the fight",
          tables.filter(({ command }) => AFTER_A_FIGHT.includes(command)),
        ),
      row(
        table,
        "Any time",
        tables.filter(({ group, primary }) => !primary && (!seat.gm || AT_HAND.includes(group))),
        true,
      ),
    ),
  );
  // Another button may now lie under a finger.
  if (buttonsBefore !== namesOfButtons()) holdTaps(byId("acting"));
}

const namesOfButtons = () => byId("acting")?.querySelector(".groups")?.textContent;

/** The target and the weapon of the last attack, where they are still on offer. @param {Offer} action */
function asBefore({ actor, command, upFront }) {
  const differs = (/** @type {[string, unknown]} */ [name, value]) =>
    upFront.some((each) => each.name === name && each.default !== value && each.options.some((one) => one.value === value));
  const chosen = command === "attack" ? (lastAttacks.get(actor) ?? []) : [];
  return /** @type {Record<string, string>} */ (Object.fromEntries(chosen.filter(differs)));
}

/** Options such as bought dice are for one attack, and must not carry over to the next. @param {Table} table @param {string} key @param {Offer} action */
function renew(table, key, { actor, command }) {
  if (command === "attack") lastAttacks.set(actor, composers.get(key)?.mainChoices ?? []);
  if (composers.delete(key)) showActing(table);
}

/** @param {Table} table */
function chooser(table) {
  const names = table.seat.gm ? table.now.state.combatants.map(({ name }) => name) : table.mine;
  if (names.length < 2) return null;
  const change = () => table.choose(select.value || null);
  const select = el(
    "select",
    { "aria-label": "Act for", change },
    el("option", { value: "" }, "Act for…"),
    names.map((name) => el("option", { value: name, selected: name === table.chosen }, name)),
  );
  return select;
}

/** @param {Offer[]} actions */
export function grouped(actions) {
  const names = new Set(actions.map(({ group }) => group));
  return new Map([...names].map((name) => [name, actions.filter(({ group }) => group === name)]));
}

/** The GM's own. @param {Table} table */
export const gmActions = ({ menu }) =>
  menu.actions.filter(({ actor, group, primary }) => actor === null && !primary && !AT_HAND.includes(group));

/** @param {Table} table @param {string} name @param {Offer[]} actions */
function row(table, name, actions, inSight = false) {
  if (actions.length > MOST_IN_SIGHT && !inSight)
    return el("details.fold", el("summary", name), buttonsFor(table, actions));
  return (
    actions.length > 0 &&
    el(
      "div.group",
      { role: "group", "aria-label": name },
      el("span.fine", { "aria-hidden": "true" }, name),
      buttonsFor(table, actions),
    )
  );
}

/** A combatant's action that asks nothing is sent at one tap. The table's, such as a reveal, may be past undoing. @param {Table} table @param {Offer[]} actions */
export function buttonsFor(table, actions) {
  const { seq } = table.menu;
  /** @param {Offer} action */
  function take(action) {
    if (action.upFront.length || action.asksMore || action.actor === null) return compose(table, action);
    table.send(action.line, seq, meantBy({ ...action, parameters: [] })).catch(trouble);
  }
  return el(
    "div.tools",
    actions.map((action) =>
      el(
        "button.action",
        { type: "button", title: action.help, click: () => take(action) },
        sentence(action.label),
        action.cost && el("span.cost", sentence(action.cost)),
      ),
    ),
  );
}
