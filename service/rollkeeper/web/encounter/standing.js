// Where the fight stands: the round, who is awaited, the time left and everyone's health.

import { now } from "../common/api.js";
import { badge, byId, el, fill, theirs } from "../common/dom.js";
import { entryAddress } from "../common/events.js";
import { counted, duration, listed } from "../common/words.js";

// The middle of each band, as a share of full health.
const BANDS = { unhurt: 1, hurt: 3 / 4, wounded: 3 / 8, critical: 1 / 8, fallen: 0 };
const NAMES_IN_BANNER = 3;

let ticking;

const firstFew = (names) =>
  listed(
    names.length > NAMES_IN_BANNER + 1
      ? [...names.slice(0, NAMES_IN_BANNER), `${names.length - NAMES_IN_BANNER} more`]
      : names,
  );

/** `yours` are the awaited whom the reader plays. `untimed` stands in the place of a clock that is off. */
export function showBanner(state, yours = [], untimed = "") {
  const waiting =
    state.phase === "fighting" ? ["Waiting for ", el("strong", firstFew(state.waitingFor))] : roundOf(state);
  const words = el("span", yours.length ? ["Your turn: ", firstFew(yours)] : waiting);
  // It is a live region, and would be read out again at every entry.
  if (words.textContent !== byId("awaited").textContent) fill(byId("awaited"), words);
  clearInterval(ticking);
  const tick = () => fill(byId("clock"), state.phase === "fighting" && (clockOf(state) ?? untimed));
  tick();
  if (state.deadline) ticking = setInterval(tick, 1000);
}

export function inTurnOrder({ order, combatants }) {
  const place = ({ name }) => (order.includes(name) ? order.indexOf(name) : order.length);
  return [...combatants].sort((one, other) => place(one) - place(other));
}

export function showStanding({ id, state }) {
  fill(byId("round"), roundOf(state));
  showBanner(state);
  byId("turn").hidden = state.phase !== "fighting";

  const ordered = inTurnOrder(state);
  fill(
    byId("order"),
    ordered.map((combatant) => row(combatant, state)),
  );
  fill(
    byId("pending"),
    !ordered.length && el("li", "Nobody has joined."),
    state.disputes.map(({ entry, seat }) =>
      el(
        "li",
        theirs(seat),
        " disputes ",
        el("a", { href: entryAddress(id, entry) }, `entry ${entry}`),
        ", and awaits a ruling.",
      ),
    ),
    state.secrets.length > 0 &&
      el("li", `The GM has ${counted(state.secrets.length, "secret")} yet to reveal.`),
  );
}

export function roundOf({ phase, fight, round }) {
  if (phase !== "fighting") return phase === "setup" ? "No fight yet" : "The fight is over";
  return `${round ? `Round ${round}` : "Surprise round"}${fight > 1 ? ` of fight ${fight}` : ""}`;
}

function clockOf({ deadline, overdue, clockPaused }) {
  if (clockPaused) return "Clock paused";
  if (overdue) return "Overdue";
  if (!deadline) return null;
  const left = Math.ceil((Date.parse(deadline) - now()) / 1000);
  return left > 0 ? `${duration(left)} left` : "Time is up";
}

export function row({ name, side, status, health, away, hiddenSheet, hp, maxHp, effects }, state) {
  const known = hp !== null;
  const awaited = state.waitingFor.includes(name);
  return el(
    `li.combatant.${status}.${health}`,
    { "aria-current": awaited && "true" },
    el("span.place", { "aria-hidden": "true" }, state.order.indexOf(name) + 1 || "·"),
    el("span.who", el("strong", theirs(name)), " ", el("span.fine", theirs(side))),
    el("span.hp", known ? [el("strong", hp), ` / ${maxHp} HP`] : health),
    el(known ? "span.bar" : "span.bar.band", { "--share": known ? hp / maxHp : BANDS[health] }),
    el(
      "span.tags",
      status !== "active" && badge(status === "out" ? "plain" : "bad", status),
      away && badge("plain", "away"),
      hiddenSheet && badge("secret", "hidden sheet"),
      effects?.map((effect) => badge("warn", theirs(effect.name))),
    ),
  );
}
