// Where the fight stands: everyone's state, and what awaits the GM. Seats and spectators are shown the same.

import { faceOf } from "../common/dice.js";
import { badge, el, sentence, theirs } from "../common/dom.js";
import { counted } from "../common/words.js";
import { button } from "../forms/dialog.js";
import { conditionsOf, metersOf } from "./gauges.js";
import { showHiddenSheet, showSheet } from "./sheet.js";
import { inTurnOrder, roundOf } from "./turn.js";

/** The middle of each band, as a share of full health. @type {Record<string, number>} */
const BANDS = { unhurt: 1, hurt: 3 / 4, wounded: 3 / 8, critical: 1 / 8, fallen: 0 };

/**
 * What a seat's page adds.
 * @typedef {object} Controls
 * @property {(name: string) => unknown} openSheet
 * @property {(labels: Record<string, string>, preset: Record<string, string>) => unknown} answers
 *   Buttons for the table's actions that have those lines, partly filled in.
 */

/** @param {View} view @param {Controls} controls */
export function standingOf(view, controls = { openSheet: (name) => showSheet(view, name), answers: () => null }) {
  const { state } = view.now;
  const ordered = inTurnOrder(state);
  return [
    el("h2", state.phase === "fighting" ? roundOf(state) : "Combatants"),
    el(
      "ol",
      { id: "order", "aria-label": "Combatants, in turn order" },
      ordered.map((combatant) => row(view, combatant, controls)),
    ),
    el(
      "ul.fine.stack.close",
      { id: "pending" },
      !ordered.length && el("li", "Nobody has joined."),
      disputesOf(state, controls),
      proposalsOf(state, controls),
      secretsOf(view, controls),
    ),
  ];
}

/** A die's label may begin with its face. @param {Option} die */
export function drawnDie(die) {
  const worth = die.label.replace(new RegExp(`^${die.face}(: |$)`), "");
  return [faceOf(die), worth && el("span.fine", sentence(worth))];
}

/** The roll that awaits an answer. @param {Standing["state"]} state */
export const trayOf = ({ dice }) =>
  dice.length > 0 &&
  el(
    "div.tray.chips",
    { role: "group", "aria-label": "The dice on the table" },
    dice.map((die) => el("span.chip", el("span", drawnDie(die)))),
  );

/** @param {View} view @param {Combatant} combatant @param {Controls} controls */
function row({ now: { state }, gm }, combatant, { openSheet }) {
  const { name, side, status, health, hiddenSheet, hp, maxHp, meters, conditions, place } = combatant;
  const known = hp !== null && maxHp !== null;
  const dead = status === "dead";
  return el(
    `li.combatant.${status}.${health}`,
    { "aria-current": state.waitingFor.includes(name) && "true" },
    el("span.place", { "aria-hidden": "true" }, state.order.indexOf(name) + 1 || "·"),
    el(
      "span.who",
      el("button", { type: "button", click: () => openSheet(name) }, el("strong", theirs(name))),
      " ",
      el("span.fine", theirs(side), place && [" · ", sentence(place.label)]),
    ),
    el("span.hp", dead ? status : known ? [el("strong", hp), ` / ${maxHp} HP`] : health),
    el(known ? "span.bar" : "span.bar.band", { "--share": dead ? 0 : known ? hp / maxHp : BANDS[health] }),
    // The first meter is the one that the bar shows. The badge marks all of a hidden sheet's.
    !dead && metersOf(meters.slice(1).map((meter) => ({ ...meter, secret: false }))),
    el(
      "span.tags",
      hiddenSheet && badge("secret", gm ? "Sheet hidden from players" : "Hidden sheet"),
      conditionsOf(conditions.slice(dead ? 1 : 0)),
    ),
  );
}

/** @param {Standing["state"]} state @param {Controls} controls */
const disputesOf = ({ disputes }, { answers }) =>
  disputes.map(({ seq, entry, seat }) =>
    el(
      "li.note.warn.prompt",
      el(
        "span",
        theirs(seat),
        " disputes ",
        el("a", { href: `#entry-${entry}` }, `entry ${entry}`),
        ", and awaits a ruling.",
      ),
      answers({ uphold: "Uphold", reject: "Reject" }, { dispute: String(seq) }),
    ),
  );

/** @param {Standing["state"]} state @param {Controls} controls */
const proposalsOf = ({ proposals }, { answers }) =>
  proposals.map(({ entry, name }) =>
    el(
      "li.note.gm.prompt",
      el("span", theirs(name), " proposes ", el("a", { href: `#entry-${entry}` }, "a change"), "."),
      answers({ accept: "Accept", refuse: "Refuse" }, { entry: String(entry) }),
    ),
  );

/** @param {View} view @param {Controls} controls */
function secretsOf(view, { answers }) {
  const { secrets } = view.now.state;
  if (!view.gm) return secrets.length > 0 && el("li", `The GM has ${counted(secrets.length, "secret")} yet to reveal.`);
  return secrets.map(({ entry, kind, name }) => {
    const lurks = kind === "combatant" && name;
    const what = name
      ? [theirs(name), !lurks && "'s sheet"]
      : el("a", { href: `#entry-${entry}` }, `entry ${entry}`);
    return el(
      "li.note.secret.prompt",
      el("span", "Players cannot see ", what, "."),
      el(
        "span.tools",
        lurks && button("Sheet", () => showHiddenSheet(view, lurks, entry), `${name}'s sheet`),
        answers({ reveal: "Reveal", ...(lurks && { "reveal enter=no": "Take back" }) }, { entry: String(entry) }),
      ),
    );
  });
}
