// How the dice have fallen, against how fair dice fall on average.

import { badge, byId, el, fill, sentence } from "../common/dom.js";
import { counted, number } from "../common/words.js";

const LUCK = {
  tooFew: ["plain", "Too few dice to say"],
  ordinary: ["good", "Ordinary luck"],
  unusual: ["warn", "Unusual luck"],
  veryUnusual: ["bad", "Very unusual"],
};

export function showFairness({ text, secret, counts }) {
  fill(
    byId("fairness"),
    el("p", badge(...LUCK[counts.luck]), " ", secret && badge("secret", "Counts secret rolls")),
    counts.dice.map(chart),
    counts.dice.length > 0 &&
      el(
        "p.legend.fine",
        { "aria-hidden": "true" },
        el("span.rolled", "rolled"),
        el("span.expected", "expected"),
      ),
    el("p.fine", sentence(text)),
  );
}

function chart({ sides, count, mean, expectedMean, faces }) {
  const tallest = Math.max(...faces.flatMap((face) => [face.count, face.expected]));
  return el(
    "figure",
    el(
      "figcaption",
      el("strong", `d${sides}`),
      el(
        "span.fine",
        `${counted(count, "die", "dice")}, mean ${number(mean, 1)} against ${number(expectedMean, 1)}`,
      ),
    ),
    el(
      "ol.chart",
      faces.map((face) => column(face, tallest)),
    ),
  );
}

function column({ lowest, highest, count, expected }, tallest) {
  const faces = lowest === highest ? `${lowest}` : `${lowest} to ${highest}`;
  const words = `${faces}: ${number(count)} rolled, ${number(expected, 1)} expected`;
  const label = highest.toLocaleString("en", { notation: "compact" });
  return el(
    "li",
    { title: words },
    el("span.column", { "--rolled": count / tallest, "--expected": expected / tallest }),
    el("span.label", { "aria-hidden": "true" }, label),
    el("span.unseen", words),
  );
}
