// Drawing part of a page again without disturbing its reader.

import { fill } from "./dom.js";

/** It leaves the part's folds open, and the keyboard where it was. @param {HTMLElement} part @param {...unknown} children */
export function redraw(part, ...children) {
  const focused = /** @type {HTMLElement | null} */ (part.querySelector(":focus"));
  const open = [...part.querySelectorAll("details[open]:not(form *) > summary")].map(
    (summary) => summary.textContent,
  );
  fill(part, children);
  for (const summary of part.querySelectorAll("summary:not(form *)"))
    if (open.includes(summary.textContent)) summary.parentElement?.setAttribute("open", "");
  if (!focused) return;
  const twin = [...part.querySelectorAll(focused.tagName)].find(
    (each) => each.textContent === focused.textContent,
  );
  /** @type {HTMLElement} */ (focused.isConnected ? focused : (twin ?? part)).focus({ preventScroll: true });
}
