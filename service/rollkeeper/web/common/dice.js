// Dice, drawn as dice.

import { el, theirs } from "./dom.js";
import { number } from "./words.js";

const SHAPES = { 4: "triangle", 6: "square", 8: "diamond", 10: "diamond", 12: "pentagon", 20: "hexagon" };

export const faceOf = ({ sides, face }) => el(`span.face.${SHAPES[sides] ?? "round"}`, String(face));

function die({ sides, face, by }, named) {
  return el(
    "li.die",
    el("span.sides", `d${sides}`),
    faceOf({ sides, face }),
    named && by && el("span.by", theirs(by)),
  );
}

export function dice(draws, { most, named = false }) {
  const rest = draws.length - most;
  return el(
    "ol.dice",
    { "aria-label": "Dice" },
    draws.slice(0, most).map((draw) => die(draw, named)),
    rest > 0 && el("li.more", `and ${number(rest)} more`),
  );
}
