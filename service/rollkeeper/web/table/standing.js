// Where the fight stands, for someone who is in it: whose turn it is, everyone's state, and their sheets.

import { badge, byId, el, fill, sentence, theirs } from "../common/dom.js";
import { counted } from "../common/words.js";
import { inTurnOrder, roundOf, row, showBanner } from "../encounter/standing.js";
import { button, openDialog } from "../forms/dialog.js";
import { compose } from "./composer.js";
import { OFFER } from "./documents.js";

const SHEET = `query Sheet($id: ID!, $name: String!) {
  encounter(id: $id) {
    combatant(name: $name) { sections { label secret rows { label value help } } }
    actions(table: true) { ${OFFER} parameters { name kind required many options { value } } }
  }
}`;
// A longer value gets a line of its own.
const SHORT_VALUE = 14;

/** @param {Meter[]} meters */
export const metersOf = (meters) =>
  meters.map(({ label, value, max, secret }) =>
    el(
      secret ? "div.secret" : "div",
      el("dt", sentence(label), secret && " (hidden)"),
      el("dd", el("strong", value), max !== null && ` / ${max}`),
    ),
  );

/** @param {Condition[]} conditions */
export const conditionsOf = (conditions) =>
  conditions.map(({ label, help, secret }) => {
    const [tone, words] = [secret ? "secret" : "warn", [theirs(label), secret && " (hidden)"]];
    if (!help) return badge(tone, words);
    // A phone has no way to hover.
    const click = () => openDialog(label, el("p", sentence(help)));
    return el(`button.badge.${tone}`, { type: "button", title: help, click }, words);
  });

/** @param {Table} table */
export function showTurn({ now: { state, title }, mine }) {
  const awaited = state.waitingFor.filter((name) => mine.includes(name));
  showBanner(state, awaited, roundOf(state));
  byId("banner")?.classList.toggle("mine", awaited.length > 0);
  document.title = `${awaited.length ? "Your turn · " : ""}${title} · Rollkeeper`;
}

/** @param {Table} table */
export function standingOf(table) {
  const { state } = table.now;
  const ordered = inTurnOrder(state);
  return [
    el("h2", state.phase === "fighting" ? roundOf(state) : "Combatants"),
    el(
      "ol",
      { id: "order", "aria-label": "Combatants, in turn order" },
      ordered.map((combatant) => combatantRow(table, combatant)),
    ),
    el(
      "ul.fine.stack.close",
      { id: "pending" },
      !ordered.length && el("li", "Nobody has joined."),
      disputesOf(table),
      proposalsOf(table),
      secretsOf(table),
    ),
  ];
}

/** @param {Table} table @param {Combatant} combatant */
function combatantRow(table, combatant) {
  const { name, side, meters, conditions, place, hiddenSheet } = combatant;
  const element = row({ ...combatant, away: false, effects: null }, table.now.state);
  fill(
    element.querySelector(".who"),
    el("button", { type: "button", click: () => showSheet(table, name) }, el("strong", theirs(name))),
    " ",
    el("span.fine", theirs(side)),
  );
  const hidden = hiddenSheet && badge("secret", table.seat.gm ? "Sheet hidden from players" : "Hidden sheet");
  fill(
    element.querySelector(".tags"),
    hidden,
    conditionsOf(conditions.map((condition) => ({ ...condition, secret: condition.secret && !hiddenSheet }))),
  );
  // The first meter is the one that the bar shows.
  const figures = [
    place?.label,
    ...meters.slice(1).map(({ label, value, max }) => `${label} ${value}${max === null ? "" : `/${max}`}`),
  ].filter(Boolean);
  if (figures.length) element.append(el("span.fine", sentence(figures.join(" · "))));
  return element;
}

/**
 * Buttons for those of the table's actions that are on offer, partly filled in.
 * @param {Table} table @param {Record<string, string>} labels By command. @param {Record<string, string>} preset
 */
function answers(table, labels, preset) {
  const buttons = Object.entries(labels).flatMap(([command, label]) => {
    const action = table.offered(command);
    return action ? button(label, () => compose(table, action, preset)) : [];
  });
  return buttons.length > 0 && el("span.tools", buttons);
}

/** @param {Table} table */
const disputesOf = (table) =>
  table.now.state.disputes.map(({ seq, entry, seat }) =>
    el(
      "li.note.warn.prompt",
      el("span", theirs(seat), " disputes ", el("a", { href: `#entry-${entry}` }, `entry ${entry}`), "."),
      answers(table, { uphold: "Uphold", reject: "Reject" }, { dispute: String(seq) }),
    ),
  );

/** @param {Table} table */
const proposalsOf = (table) =>
  table.now.state.proposals.map(({ entry, name }) =>
    el(
      "li.note.gm.prompt",
      el("span", theirs(name), " proposes ", el("a", { href: `#entry-${entry}` }, "a change"), "."),
      answers(table, { accept: "Accept", refuse: "Refuse" }, { entry: String(entry) }),
    ),
  );

/** @param {Table} table */
function secretsOf(table) {
  const { secrets } = table.now.state;
  if (!table.seat.gm)
    return secrets.length > 0 && el("li", `The GM has ${counted(secrets.length, "secret")} yet to reveal.`);
  return secrets.map(({ entry, kind, name }) => {
    const what = name ? [theirs(name), kind === "sheet" && "'s sheet"] : `the ${kind} in entry ${entry}`;
    return el(
      "li.note.secret.prompt",
      el("span", "Players cannot see ", what, "."),
      answers(table, { reveal: "Reveal" }, { entry: String(entry) }),
    );
  });
}

/** @param {Table} table @param {string} name */
export async function showSheet(table, name) {
  const sheet = el("div.stack.sheet", el("p.fine", "Opening…"));
  const tools = el("div.tools", table.seat.gm && button("Act for or correct", actFor));
  /** A button for one of the table's actions, if it can be done to this combatant. @param {Offer & Action} offer */
  function toolFor(offer) {
    const whom = offer.parameters.find(
      ({ kind, required, many, options }) =>
        kind === "combatant" && required && !many && options.some(({ value }) => value === name),
    );
    return whom
      ? button(offer.label, () => (dialog.close(), compose(table, offer, { [whom.name]: name })))
      : [];
  }
  async function actFor() {
    dialog.close();
    await table.choose(name);
    byId("acting")?.focus();
  }
  const dialog = openDialog(name, tools, sheet);
  try {
    /** @type {{combatant: {sections: Section[]}, actions: (Offer & Action)[]}} */
    const { combatant, actions } = await table.source.read(SHEET, { name });
    const { sections } = combatant;
    tools.append(...actions.flatMap(toolFor));
    fill(sheet, sections.length ? sections.map(sectionOf) : el("p", "The GM keeps this sheet hidden."));
  } catch (/** @type {any} */ error) {
    fill(sheet, el("p.error", sentence(error.message)));
  }
}

/** @param {Section} section */
const sectionOf = ({ label, secret, rows }) =>
  el(
    "section",
    el("h3", sentence(label), " ", secret && badge("secret", "Hidden from players")),
    el(
      "dl",
      rows.map(({ label, value, help }) =>
        el(
          help || value.length > SHORT_VALUE ? "div.long" : "div",
          el("dt", sentence(label)),
          el("dd", sentence(value), help && el("p.fine", sentence(help))),
        ),
      ),
    ),
  );
