// A labelled field, and a form of them.

import { byId, el, say, sentence } from "../common/dom.js";
import { clearRefusal, showRefusal } from "./refusals.js";

let made = 0;
export const freshId = () => `field-${++made}`;

/**
 * @param {HTMLElement} input
 * @param {{name: string, label: string, help?: string | null, required?: boolean}} about
 * @returns {HTMLElement}
 */
export function field(input, { name, label, help, required }) {
  input.id = freshId();
  if (help) input.setAttribute("aria-describedby", `${input.id}-help`);
  const ticked = input.matches("[type=checkbox]");
  if (required && !ticked) input.ariaRequired = "true";
  return el(
    ticked ? "div.field.tick" : "div.field",
    { "data-name": name || null },
    el("label", { for: input.id }, sentence(label)),
    input,
    help && el("p.fine", { id: `${input.id}-help` }, sentence(help.replaceAll("`", ""))),
  );
}

/**
 * A form that does one thing at a time, and keeps what was typed if that is refused.
 * @param {string} verb @param {() => unknown} act @param {...unknown} children
 * @returns {HTMLFormElement}
 */
export function form(verb, act, ...children) {
  const button = el("button.primary", verb);
  const element = el("form.stack", { submit }, children, el("div.submit", button));
  async function submit(/** @type {Event} */ event) {
    event.preventDefault();
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    clearRefusal(element);
    const typed = element.hasAttribute("data-typed");
    element.removeAttribute("data-typed");
    try {
      await act();
    } catch (/** @type {any} */ error) {
      element.toggleAttribute("data-typed", typed);
      // What was offered may have been withdrawn meanwhile, or its dialog closed.
      if (element.isConnected) showRefusal(element, error);
      else say(byId("trouble"), error.message);
    } finally {
      button.ariaDisabled = "false";
    }
  }
  return element;
}
