// Where everyone is, as a picture in which to move: a row of zones, or a plan seen from above.

import { el, sentence, theirs } from "../common/dom.js";
import { button } from "../forms/dialog.js";
import { inTurnOrder } from "./turn.js";

// How far the row reaches beyond the outermost combatant.
const SPARE_ZONES = 2;
const SIDE_COLOURS = ["gm", "bad", "warn", "plain"];
// The plan keeps one shape, in squares, whatever lies on it.
const [COLUMNS, ROWS] = [20, 14];
// A token's width on a phone, in squares.
const TOKEN_SIZE = 1.45;

/**
 * @typedef {{label: string, parameter: Parameter, take: (place: string) => void}} Way One of the actor's ways to move.
 * @typedef {{x: number, y: number}} Point
 * @typedef {Standing["state"]} State
 */

/** Null in a system with no places. @param {State} state @param {string | null} actor @param {Way[]} ways */
export function mapOf(state, actor = null, ways = []) {
  const placed = inTurnOrder(state).filter(({ place, status }) => place && status !== "out");
  if (!placed.length) return null;
  const of = (/** @type {string} */ kind) => ways.filter(({ parameter }) => parameter.kind === kind);
  return placed[0].place.zone === null
    ? plan(state, placed, actor ?? state.waitingFor[0], of("point")[0])
    : zones(state, placed, actor, of("zone"));
}

/** In a straight line, rounded up. Null unless both are on a plan. @param {Combatant | undefined} one @param {Combatant} other */
export function distanceBetween(one, other) {
  const [here, there] = [one?.place, other.place];
  if (one === other || !here || !there || here.zone !== null) return null;
  return `${Math.ceil(apart(pointOf(here), pointOf(there)))} ${here.unit ?? "away"}`;
}

/** @param {Place | null} place @returns {Point} */
const pointOf = (place) => ({ x: place?.x ?? 0, y: place?.y ?? 0 });

/** @param {Point} one @param {Point} other */
const apart = (one, other) => Math.sqrt((one.x - other.x) ** 2 + (one.y - other.y) ** 2);

/** @param {State} state @param {Combatant} combatant @param {unknown} label @param {object} attributes */
function token(state, { name, side, status }, label, attributes = {}) {
  const sides = [...new Set(state.combatants.map((each) => each.side))];
  const colour = SIDE_COLOURS[sides.indexOf(side) % SIDE_COLOURS.length];
  return el(
    `span.token.${colour}.${status}${state.waitingFor.includes(name) ? ".awaited" : ""}`,
    attributes,
    label,
  );
}

/** @param {State} state @param {Combatant[]} placed @param {string | null} actor @param {Way[]} ways */
function zones(state, placed, actor, ways) {
  const wayTo = (/** @type {number} */ zone) =>
    ways.find(({ parameter: { options, min, max } }) =>
      options.length
        ? options.some(({ value }) => value === String(zone))
        : zone >= (min ?? zone) && zone <= (max ?? zone),
    );
  const held = placed.map(({ place }) => place?.zone ?? 0);
  const near = held.flatMap((zone) =>
    Array.from({ length: 2 * SPARE_ZONES + 1 }, (_, step) => zone + step - SPARE_ZONES),
  );
  const between = (/** @type {number} */ zone) => zone >= Math.min(...held) && zone <= Math.max(...held);
  const shown = [...new Set(near)]
    .filter((zone) => between(zone) || wayTo(zone))
    .sort((one, other) => one - other);
  const cells = shown.map((zone) => {
    const here = placed.filter(({ place }) => place?.zone === zone);
    const label = here[0]?.place?.label ?? (zone ? `Zone ${zone}` : "Middle zone");
    const way = !here.some(({ name }) => name === actor) && wayTo(zone);
    return el(
      here.length ? "li.held" : "li",
      el("span.fine", sentence(label)),
      el(
        "div.tokens",
        here.map((combatant) => token(state, combatant, theirs(combatant.name))),
      ),
      way && button(way.label, () => way.take(String(zone)), `${way.label} to ${label.toLowerCase()}`),
    );
  });
  return el("ol.zones", cells);
}

/** The smallest round scale at which all the points fit with a margin. @param {Point[]} points */
function frameFor(points) {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [west, east, south, north] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const least = Math.max(1, (east - west) / (COLUMNS - 3), (north - south) / (ROWS - 3));
  const power = 10 ** Math.floor(Math.log10(least));
  const square = Math.ceil(least / power) * power;
  const middle = (/** @type {number} */ one, /** @type {number} */ other) => Math.round((one + other) / 2 / square);
  return { square, left: middle(west, east) - COLUMNS / 2, top: middle(south, north) + ROWS / 2 };
}

/** Each moves as little as it must to be seen. @param {Point[]} spots In squares. @param {number} fixed One that stays. */
function spread(spots, fixed) {
  const taken = spots.filter((_, index) => index === fixed);
  return spots.map((spot, index) => {
    if (index === fixed) return spot;
    let moved = spot;
    for (let turn = 1; taken.some((other) => apart(other, moved) < TOKEN_SIZE); turn++) {
      const radius = TOKEN_SIZE * Math.ceil(turn / 12);
      const angle = (turn * Math.PI) / 6;
      moved = { x: spot.x + radius * 1.01 * Math.sin(angle), y: spot.y + radius * 1.01 * Math.cos(angle) };
    }
    taken.push(moved);
    return moved;
  });
}

/** A tap beyond reach goes as far as it can that way. @param {Point} aim @param {Parameter} parameter */
function withinReach(aim, { around, within }) {
  const rounded = { x: Math.round(aim.x), y: Math.round(aim.y) };
  if (!around || within === null || apart(around, rounded) <= within) return rounded;
  const share = Math.min(1, within / apart(around, aim));
  return { x: around.x + Math.trunc((aim.x - around.x) * share), y: around.y + Math.trunc((aim.y - around.y) * share) };
}

/** @param {State} state @param {Combatant[]} placed @param {string | undefined} from @param {Way | undefined} way */
function plan(state, placed, from, way) {
  const points = placed.map(({ place }) => pointOf(place));
  const { around, within } = way?.parameter ?? {};
  const reach = around && within ? [-within, within].map((far) => ({ x: around.x + far, y: around.y + far })) : [];
  const { square, left, top } = frameFor([...points, ...reach]);
  const inSquares = (/** @type {Point} */ { x, y }) => ({ x: x / square - left, y: top - y / square });
  const at = (/** @type {Point} */ { x, y }) => ({ "--x": x / COLUMNS, "--y": y / ROWS });
  const spots = spread(
    points.map(inSquares),
    placed.findIndex(({ name }) => name === from),
  );
  const mark = (/** @type {number} */ index) => state.order.indexOf(placed[index].name) + 1 || index + 1;

  function click(/** @type {MouseEvent} */ { clientX, clientY }) {
    if (!way) return;
    const box = picture.getBoundingClientRect();
    const aim = {
      x: (left + ((clientX - box.left) / box.width) * COLUMNS) * square,
      y: (top - ((clientY - box.top) / box.height) * ROWS) * square,
    };
    const { x, y } = withinReach(aim, way.parameter);
    way.take(`${x},${y}`);
  }
  // The keyboard and screen readers have the key beside it, and the action's own form.
  const picture = el(
    way ? "div.plan.movable" : "div.plan",
    { "aria-hidden": "true", "--across": COLUMNS, "--down": ROWS, click },
    around && within && el("span.reach", { ...at(inSquares(around)), "--within": within / square }),
    placed.map((combatant, index) => token(state, combatant, mark(index), { ...at(spots[index]), title: combatant.name })),
  );
  const origin = placed.find(({ name }) => name === from);
  const key = placed.map((combatant, index) =>
    el(
      "li",
      token(state, combatant, mark(index)),
      " ",
      theirs(combatant.name),
      el("span.fine", " · ", distanceBetween(origin, combatant) ?? sentence(combatant.place?.label)),
    ),
  );
  const notes = [
    `A square is ${square} ${placed[0].place?.unit ?? "across"}.`,
    origin && [" Distances are from ", theirs(origin.name), "."],
    way && " Tap the map to move.",
  ];
  return el("div.planned", picture, el("div.stack.close", el("ol.key", key), el("p.fine", notes)));
}
