// Tables in a list, with whose turn it is at each.

import { badge, el, theirs } from "../common/dom.js";
import { listed, moment } from "../common/words.js";

export const TURN = `id title viewerSeat waitingOnYou answersDue state { waitingFor overdue deadline }
  custody { nextId closed { because } }`;

/** For `sort`: what waits on you, and then what is overdue. @param {Turn | undefined} one @param {Turn | undefined} other */
export function byUrgency(one, other) {
  const urgency = (/** @type {Turn | undefined} */ turn) =>
    2 * Number(turn?.waitingOnYou ?? 0) + Number(turn?.state.overdue ?? 0);
  return urgency(other) - urgency(one);
}

/** @param {Turn} turn */
export function turnOf({ waitingOnYou, answersDue, state, custody: { closed, nextId } }) {
  const { overdue, deadline } = state;
  const waitingFor = [...new Set([...state.waitingFor, ...answersDue])];
  if (closed) return badge("bad", closed.because === "deleted" ? "Deleted" : "Closed");
  if (!waitingFor.length && !waitingOnYou) return nextId ? "Its party has moved on" : "No fight is on";
  return [
    waitingOnYou ? [badge("good", "Waiting on you"), " "] : "Waiting for ",
    listed(waitingFor),
    overdue ? [" ", badge("warn", "Overdue")] : deadline && [", until ", moment(deadline)],
  ];
}

/** @param {string} href @param {string} title @param {{name: string | null, gm: boolean}} seat @param {unknown} status @param {unknown} [tool] */
export const tableRow = (href, title, { name, gm }, status, tool) =>
  el(
    "li",
    el(
      "div",
      el("a", { href }, el("strong", theirs(title))),
      el("p.fine", badge(gm ? "gm" : "plain", theirs(name ?? "Spectator")), " ", status),
    ),
    tool,
  );
