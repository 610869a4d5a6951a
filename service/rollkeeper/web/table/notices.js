// What must be seen wherever the page is scrolled: a refusal, and a command that has had no answer.

import { byId, el, fill, say } from "../common/dom.js";
import { button } from "../forms/dialog.js";

const notices = /** @type {HTMLElement} */ (byId("notices"));

/** @param {Refusal | null} error */
export const trouble = (error) => say(byId("trouble"), error?.message.replaceAll("`", ""));

/** @param {string | null} words @param {() => void} [stop] */
export function showDelay(words, stop) {
  const stopper = stop && button("Stop sending", () => (stop(), showDelay("Stopping…")));
  fill(byId("sending"), words && [el("span", words), stopper]);
  stayOnTop();
}

/** An open dialog covers all that is outside it. */
function stayOnTop() {
  const covering = byId("sending")?.hasChildNodes() && [...document.querySelectorAll("dialog[open]")].pop();
  const holder = covering || document.querySelector("main");
  if (notices.parentElement !== holder) holder?.append(notices);
}

addEventListener("close", stayOnTop, true);
byId("dismiss")?.addEventListener("click", () => trouble(null));
