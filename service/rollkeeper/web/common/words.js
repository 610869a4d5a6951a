// Numbers, names and times, as people say them.

import { el, theirs } from "./dom.js";

export const number = (value, digits = 0) => value.toLocaleString("en", { maximumFractionDigits: digits });

export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

/** "endTurn" as "end turn". */
export const spaced = (key) => key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

export function listed(names) {
  const before = (place) => (place === 0 ? "" : place === names.length - 1 ? " and " : ", ");
  return names.map((name, place) => [before(place), theirs(name)]);
}

export function moment(when) {
  const date = new Date(when);
  const today = date.toDateString() === new Date().toDateString();
  const shown = date.toLocaleString([], { timeStyle: "short", dateStyle: today ? undefined : "medium" });
  return el("time", { datetime: date.toISOString(), title: date.toLocaleString() }, shown);
}

export function duration(seconds) {
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(
    Math.floor,
  );
  if (days) return `${days} d ${hours} h`;
  if (hours) return `${hours} h ${minutes} min`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
