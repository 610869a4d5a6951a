// A labelled field, and a refusal beside the field that caused it.

import { byId, el, say, sentence } from "../common/dom.js";
import { spaced } from "../common/words.js";

const SHORT_WORDS = ["add", "at", "cap", "set"];

let made = 0;
export const freshId = () => `field-${++made}`;

/** "maxHp" as "Max HP". A word with no vowel, and by default any of three letters, is an abbreviation. @param {string} key */
export function labelOf(key, abbreviates = true) {
  const short = abbreviates && key.length <= 3 && !SHORT_WORDS.includes(key);
  const words = spaced(key).replace(/\b([^aeiouy\s]{2,3}|ap)\b/g, (/** @type {string} */ word) =>
    word.toUpperCase(),
  );
  return short ? key.toUpperCase() : words.charAt(0).toUpperCase() + words.slice(1);
}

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

/** @param {Element} form */
export function clearRefusal(form) {
  for (const old of form.querySelectorAll(".refusal")) old.remove();
  for (const old of form.querySelectorAll("[aria-invalid]")) old.removeAttribute("aria-invalid");
}

/**
 * Show it as far down its path as the form goes, or else at the form's end.
 * One that is only foreseen leaves the keyboard and the page where they are.
 * @param {HTMLElement} form @param {Refusal} refusal
 */
export function showRefusal(form, { message, field: path }, { foreseen = false } = {}) {
  clearRefusal(form);
  let place = form;
  for (const step of path?.match(/[^.[\]]+/g) ?? []) {
    const within = place;
    const inner = /** @type {HTMLElement[]} */ ([
      ...place.querySelectorAll(`[data-name="${CSS.escape(step)}"]`),
    ]);
    // A path may begin with steps that lie outside the form, such as the command's name.
    place =
      inner.find((each) => (each.parentElement?.closest("[data-name], form") ?? form) === within) ?? place;
    place.dispatchEvent(new Event("unfold"));
  }
  unfoldTo(place);
  const note = el(
    foreseen ? "p.error.refusal.foreseen" : "p.error.refusal",
    { role: "alert" },
    sentence(message),
  );
  const anchor =
    place === form ? form.querySelector(":scope > .submit") : place.querySelector(":scope > summary + *");
  if (anchor) anchor.before(note);
  else place.append(note);
  const input = place.matches(".field") ? place.querySelector("input, select, textarea") : null;
  input?.setAttribute("aria-invalid", "true");
  if (foreseen) return;
  /** @type {HTMLElement | null} */ (input)?.focus();
  note.scrollIntoView({ block: "nearest" });
}

/** @param {Element} element */
function unfoldTo(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
}

// The browser cannot point at a field that is folded away.
addEventListener("invalid", ({ target }) => unfoldTo(/** @type {Element} */ (target)), true);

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
    try {
      await act();
    } catch (/** @type {any} */ error) {
      // What was offered may have been withdrawn meanwhile, or its dialog closed.
      if (element.isConnected) showRefusal(element, error);
      else say(byId("trouble"), error.message);
    } finally {
      button.ariaDisabled = "false";
    }
  }
  return element;
}
