// Colouring GraphQL and JSON.

import { el, fill } from "../common/dom.js";

// Beyond this, colour would cost more than it helps.
const LONGEST = 200_000;
const KINDS = {
  comment: /#.*/,
  key: /"[^"\\\n]*"(?=:)/,
  string: /"""[^]*?"""|"[^"\\\n]*(?:\\.[^"\\\n]*)*"/,
  variable: /\$\w+/,
  keyword: /\b(?:query|mutation|subscription|fragment|on)\b(?=\s+[A-Z{(])/,
  literal: /-?\b\d[\d.]*\b|\b(?:true|false|null)\b/,
};
const TOKEN = new RegExp(
  Object.entries(KINDS)
    .map(([kind, { source }]) => `(?<${kind}>${source})`)
    .join("|"),
  "g",
);

export function highlighted(text) {
  if (text.length > LONGEST) return [text];
  const parts = [];
  let from = 0;
  for (const { 0: token, index, groups } of text.matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    parts.push(text.slice(from, index), el(`span.${kind}`, token));
    from = index + token.length;
  }
  return [...parts, text.slice(from)];
}

/** Prose, with what stands between backticks set as code. */
export const withCode = (text) => text.split("`").map((part, place) => (place % 2 ? el("code", part) : part));

/** A plain text area, with its own text in colour lying behind it. Returns a way to set that text. */
export function editor(area) {
  const paint = () => fill(area.previousElementSibling, highlighted(`${area.value}\n`));
  area.addEventListener("input", paint);
  return (text) => {
    area.value = text;
    area.parentElement.scrollTo(0, 0);
    paint();
  };
}
