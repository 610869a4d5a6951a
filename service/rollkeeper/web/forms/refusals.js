// A refusal beside the field that caused it, in the form's own words.

import { el, sentence } from "../common/dom.js";
import { labelOf } from "./labels.js";

// The server begins each fault with the path of its input: "sheet.weapons[0].kind is required."
const FAULT = /(?<=^|[.?:] )([a-z]\w*(?:\[\d+\]|\.[a-z]\w*)*) (?=(?:is|should|holds|cannot|needs|must) )/;

/** @param {string | null | undefined} path */
const stepsOf = (path) => path?.match(/[^.[\]]+/g) ?? [];

/** @param {Element} form */
export function clearRefusal(form) {
  for (const old of form.querySelectorAll(".refusal")) old.remove();
  for (const old of form.querySelectorAll("[aria-invalid]")) old.removeAttribute("aria-invalid");
}

/**
 * Each fault goes as far down its path as the form does, or else at the form's end.
 * One that is only foreseen leaves the keyboard and the page where they are.
 * @param {HTMLElement} form @param {Refusal} refusal
 */
export function showRefusal(form, refusal, { foreseen = false } = {}) {
  clearRefusal(form);
  const notes = faultsIn(refusal).map(({ path, complaint, named }) => {
    const { place, beyond } = follow(form, stepsOf(path));
    const words = named ? `${nameOf(place, beyond)} ${complaint}` : complaint;
    const note = el("p.error.refusal", { role: "alert" }, sentence(words.replaceAll("`", "").trim()));
    note.classList.toggle("foreseen", foreseen);
    const anchor =
      place === form ? form.querySelector(":scope > .submit") : place.querySelector(":scope > summary + *");
    if (anchor) anchor.before(note);
    else place.append(note);
    unfoldTo(place);
    if (place.matches(".field")) place.querySelector("input, select, textarea")?.setAttribute("aria-invalid", "true");
    return note;
  });
  if (foreseen) return;
  /** @type {HTMLElement | null} */ (form.querySelector("[aria-invalid]"))?.focus();
  notes[0].scrollIntoView({ block: "nearest" });
}

/** @param {Refusal} refusal */
function faultsIn({ message: whole, field }) {
  // How to type the command as a line is no help in a form.
  const message = whole.replace(/ Usage: .*/, "");
  const [lead, first, ...rest] = message.split(FAULT);
  if (!first || !field?.endsWith(first)) return [{ path: field, complaint: message, named: false }];
  const [outer, parts] = [field.slice(0, -first.length), [first, ...rest]];
  const faults = parts.flatMap((path, place) =>
    place % 2 ? [] : { path: outer + path, complaint: parts[place + 1], named: true },
  );
  // What ends in a colon only says whose sheet it is.
  return /(^|: )$/.test(lead) ? faults : [{ path: field, complaint: lead, named: false }, ...faults];
}

/** The field nearest to a path's end, and the steps that lie beyond it. @param {HTMLElement} form @param {string[]} steps */
function follow(form, steps) {
  let [place, beyond] = [form, steps];
  for (const [taken, step] of steps.entries()) {
    const within = place;
    const inner = /** @type {HTMLElement[]} */ ([...place.querySelectorAll(`[data-name="${CSS.escape(step)}"]`)]).find(
      (each) => (each.parentElement?.closest("[data-name], form") ?? form) === within,
    );
    // A path may begin with steps that lie outside the form, such as the command's name.
    if (inner) [place, beyond] = [inner, steps.slice(taken + 1)];
    place.dispatchEvent(new Event("unfold"));
  }
  return { place, beyond };
}

/** @param {HTMLElement} place @param {string[]} beyond */
function nameOf(place, beyond) {
  if (beyond.length)
    return beyond.map((step) => (/^\d+$/.test(step) ? ` ${Number(step) + 1}` : `, ${labelOf(step)}`)).join("").slice(1);
  return place.querySelector(":scope > :is(label, legend, summary)")?.firstChild?.textContent ?? "This";
}

/** @param {Element} element */
function unfoldTo(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
}

// The browser cannot point at a field that is folded away.
addEventListener("invalid", ({ target }) => unfoldTo(/** @type {Element} */ (target)), true);
