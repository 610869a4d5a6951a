// Where everyone is, as a picture in which to move: a row of zones, or a plan seen from above.

import { el, sentence, theirs } from "../common/dom.js";
import { button } from "../forms/dialog.js";
import { compose } from "./composer.js";
import { inTurnOrder } from "../encounter/standing.js";

// How far the picture reaches beyond the outermost combatant.
const SPARE_ZONES = 2;
const SPARE_SQUARES = 3;
const SIDE_COLOURS = ["gm", "bad", "warn", "plain"];

/** Null in a system with no places. @param {Table} table */
export function mapOf(table) {
  const placed = inTurnOrder(table.now.state).filter(({ place, status }) => place && status !== "out");
  if (!placed.length) return null;
  return placed[0].place?.zone === null ? plan(table, placed) : zones(table, placed);
}

/** The actor's ways to move. @param {Table} table @param {string} kind */
const moves = ({ menu: { actor, actions } }, kind) =>
  actions
    .filter((action) => actor !== null && action.actor === actor)
    .flatMap((action) =>
      action.upFront.filter((parameter) => parameter.kind === kind).map((parameter) => ({ action, parameter })),
    );

/** @param {Table} table @param {Combatant} combatant @param {unknown} label @param {object} attributes */
function token({ now: { state } }, { name, side, status }, label, attributes = {}) {
  const sides = [...new Set(state.combatants.map((each) => each.side))];
  const colour = SIDE_COLOURS[sides.indexOf(side) % SIDE_COLOURS.length];
  return el(
    `span.token.${colour}.${status}${state.waitingFor.includes(name) ? ".awaited" : ""}`,
    attributes,
    label,
  );
}

/** @param {Table} table @param {Combatant[]} placed */
function zones(table, placed) {
  const ways = moves(table, "zone");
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
    const way = !here.some(({ name }) => name === table.menu.actor) && wayTo(zone);
    return el(
      here.length ? "li.held" : "li",
      el("span.fine", `Zone ${zone}`),
      el(
        "div.tokens",
        here.map((combatant) => token(table, combatant, theirs(combatant.name))),
      ),
      way &&
        button(
          way.action.label,
          () => compose(table, way.action, { [way.parameter.name]: String(zone) }),
          `${way.action.label} to zone ${zone}`,
        ),
    );
  });
  return el("ol.zones", cells);
}

/** @param {Table} table @param {Combatant[]} placed */
function plan(table, placed) {
  const [way] = moves(table, "point");
  const [xs, ys] = [placed.map(({ place }) => place?.x ?? 0), placed.map(({ place }) => place?.y ?? 0)];
  const [west, north] = [Math.min(...xs) - SPARE_SQUARES, Math.max(...ys) + SPARE_SQUARES];
  const [across, down] = [
    Math.max(...xs) + SPARE_SQUARES - west + 1,
    north - Math.min(...ys) + SPARE_SQUARES + 1,
  ];
  const at = (/** @type {number} */ x, /** @type {number} */ y) => ({
    "--x": (x - west + 0.5) / across,
    "--y": (north - y + 0.5) / down,
  });
  const { order } = table.now.state;
  const mark = (/** @type {number} */ index) => order.indexOf(placed[index].name) + 1 || index + 1;
  /** Those who share a square fan out from its middle. @param {number} index */
  function spot(index) {
    const sharing = [...placed.keys()].filter((other) => xs[other] === xs[index] && ys[other] === ys[index]);
    return { ...at(xs[index], ys[index]), "--fan": sharing.indexOf(index) - (sharing.length - 1) / 2 };
  }
  const { around, within } = way?.parameter ?? {};

  function click(/** @type {MouseEvent} */ { clientX, clientY }) {
    const box = picture.getBoundingClientRect();
    const [x, y] = [
      west + Math.floor(((clientX - box.left) / box.width) * across),
      north - Math.floor(((clientY - box.top) / box.height) * down),
    ];
    if (way) compose(table, way.action, { [way.parameter.name]: `${x},${y}` });
  }
  // The keyboard and screen readers have the key beside it, and the action's own form.
  const picture = el(
    way ? "div.plan.movable" : "div.plan",
    { "aria-hidden": "true", "--across": across, "--down": down, click },
    around && within && el("span.reach", { ...at(around.x, around.y), "--within": within }),
    placed.map((combatant, index) =>
      token(table, combatant, mark(index), { ...spot(index), title: combatant.name }),
    ),
  );
  const key = placed.map((combatant, index) =>
    el(
      "li",
      token(table, combatant, mark(index)),
      " ",
      theirs(combatant.name),
      " ",
      el("span.fine", sentence(combatant.place?.label)),
    ),
  );
  return el(
    "div.planned",
    picture,
    el("div.stack.close", el("ol.key", key), way && el("p.fine", "Tap a shaded square to move there.")),
  );
}
