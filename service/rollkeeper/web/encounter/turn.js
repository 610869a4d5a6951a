// The round, who is awaited, and the time left.

import { now } from "../common/api.js";
import { byId, el, fill } from "../common/dom.js";
import { duration, listed } from "../common/words.js";

const NAMES_IN_BANNER = 3;

let ticking;

const firstFew = (names) =>
  listed(
    names.length > NAMES_IN_BANNER + 1
      ? [...names.slice(0, NAMES_IN_BANNER), `${names.length - NAMES_IN_BANNER} more`]
      : names,
  );

/** `yours` are the awaited whom the reader plays. */
export function showBanner({ state, answersDue }, yours = []) {
  const due = state.phase === "fighting" ? state.waitingFor : answersDue;
  const waiting =
    due.length ? ["Waiting for ", el("strong", firstFew(due))] : roundOf(state);
  const words = el("span", yours.length ? ["Your turn: ", firstFew(yours)] : waiting);
  // It is a live region, and would be read out again at every entry.
  if (words.textContent !== byId("awaited").textContent) fill(byId("awaited"), words);
  clearInterval(ticking);
  const tick = () => fill(byId("clock"), state.phase === "fighting" && [roundOf(state), clockOf(state)].filter(Boolean).join(" · "));
  tick();
  if (state.deadline) ticking = setInterval(tick, 1000);
}

export function inTurnOrder({ order, combatants }) {
  const place = ({ name }) => (order.includes(name) ? order.indexOf(name) : order.length);
  return [...combatants].sort((one, other) => place(one) - place(other));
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
