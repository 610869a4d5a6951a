// What a form says beside each of its options, to help in choosing.

import { byId } from "../common/dom.js";
import { readingOf } from "../encounter/gauges.js";
import { distanceBetween } from "../encounter/map.js";
import { countIn } from "./counts.js";

/**
 * With its guesses among its options, and whatever was chosen and is no longer offered: all that is sent is on show.
 * @param {Parameter} parameter @param {import("./parameters.js").Value} given @param {string | null} actor
 * @param {Standing["state"]} state @returns {Parameter}
 */
export function annotated(parameter, given, actor, { combatants }) {
  const { kind, options, guesses } = parameter;
  const called = (/** @type {string | null} */ name) => combatants.find((each) => each.name === name);

  /** @param {Combatant} whom */
  function stateOf(whom) {
    const health = whom.hp === null ? whom.health : `${whom.hp} / ${whom.maxHp} HP${whom.hiddenSheet ? ", hidden from players" : ""}`;
    return [whom.status === "active" ? health : whom.status, distanceBetween(called(actor), whom)].filter(Boolean).join(" · ");
  }

  /** @param {Option} option */
  function noteOn({ value }) {
    if (kind === "entry") return byId(`entry-${value}`)?.querySelector(".headline")?.textContent ?? undefined;
    const whom = kind === "combatant" && called(value);
    if (whom) return stateOf(whom);
    const meter = called(actor)?.meters.find(({ of }) => of === value);
    return meter && `${readingOf(meter)} ${meter.label.replace(value, "").trim() || "left"}`;
  }

  /** @type {Option[]} */
  const all = [
    ...options.map((option) => ({ ...option, note: noteOn(option) })),
    ...guesses.map((option) => ({ ...option, note: "may be refused" })),
  ];
  const listed = kind === "choice" || kind === "combatant" || (all.length > 0 && ["zone", "entry"].includes(kind));
  const named = [given ?? []].flat().map((each) => (parameter.counted ? countIn(String(each))[0] : String(each)));
  for (const value of listed ? named : []) {
    if (!all.some((option) => option.value === value))
      all.push({ value, label: value, face: null, sides: null, note: "no longer on offer" });
  }
  const mover = called(actor);
  if (kind === "point" && given && mover?.place) {
    const [x, y] = String(given).split(",").map(Number);
    const there = { ...mover, place: { ...mover.place, x, y } };
    const foes = combatants.filter(({ side, status, place }) => side !== mover.side && status === "active" && place);
    const note = foes.map((foe) => `${foe.name} is ${distanceBetween(there, foe)} from there.`).join(" ");
    return { ...parameter, options: all, note };
  }
  if (kind === "zone") all.sort((one, other) => Number(one.value) - Number(other.value));
  return { ...parameter, options: all };
}
