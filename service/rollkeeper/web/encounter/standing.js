// Where the fight stands: the round, who is awaited, the time left and everyone's health.

import { now } from "../common/api.js";
import { badge, byId, el, fill, theirs } from "../common/dom.js";
import { entryAddress } from "../common/events.js";
import { counted, duration, listed } from "../common/words.js";

// The middle of each band, as a share of full health.
const BANDS = { unhurt: 1, hurt: 3 / 4, wounded: 3 / 8, critical: 1 / 8, fallen: 0 };

let ticking;

export function showStanding({ id, state }) {
  fill(byId("round"), roundOf(state));
  const awaited = el(
    "span",
    state.waitingFor.length > 0 && ["Waiting for ", el("strong", listed(state.waitingFor))],
  );
  // It is a live region, and would be read out again at every entry.
  if (awaited.textContent !== byId("awaited").textContent) fill(byId("awaited"), awaited);
  byId("turn").hidden = state.phase !== "fighting";

  clearInterval(ticking);
  const tick = () => fill(byId("clock"), clockOf(state));
  tick();
  if (state.deadline) ticking = setInterval(tick, 1000);

  const place = ({ name }) => (state.order.includes(name) ? state.order.indexOf(name) : state.order.length);
  const ordered = [...state.combatants].sort((one, other) => place(one) - place(other));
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

export function clockOf({ deadline, overdue, clockPaused }) {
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
