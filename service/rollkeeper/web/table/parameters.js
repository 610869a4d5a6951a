// A control for each kind of parameter. Values are text, or a list of it, as a command's line takes them.

import { el, fill, sentence, theirs } from "../common/dom.js";
import { drawnDie } from "../encounter/standing.js";
import { button } from "../forms/dialog.js";
import { field, freshId } from "../forms/field.js";
import { Forms, announceEdit } from "../forms/schema.js";
import { counts } from "./counts.js";

// More than this many are easier to find in a list than among buttons.
const MOST_CHIPS = 8;
const LONGEST_LINE = 200;

/**
 * @typedef {string | unknown[] | undefined} Value
 * @typedef {{element: HTMLElement, read: (latest?: Parameter) => Value, update?: (latest: Parameter) => void}} Control
 *   One that is typed in has `update`, and must never be drawn again under the typist.
 */

/** What a required one starts from. @param {Parameter} parameter @returns {Value} */
export function startOf({ required, many, default: usual, current, kind }) {
  if (!required || kind === "object") return undefined;
  return many ? JSON.parse(current ?? "null") ?? undefined : (usual ?? current ?? undefined);
}

/** @param {Parameter} parameter @param {Value} given @param {Option[]} roll The dice that await an answer. @returns {Control} */
export function controlFor(parameter, given, roll) {
  const { kind, options, many } = parameter;
  const value = given ?? startOf(parameter);
  if (parameter.counted) return counts(parameter, value);
  if (kind === "die") return dice(parameter, value, roll);
  if (kind === "flag") return flag(parameter, value);
  if (kind === "point") return point(parameter, value);
  if (kind === "object") return structured(parameter);
  const few = !options.length && kind === "number" && countsOf(parameter);
  if (few) return chips({ ...parameter, options: few }, value);
  if (kind === "text" || (!options.length && !many)) return typed(parameter, value, given !== undefined);
  return many || options.length <= MOST_CHIPS ? chips(parameter, value) : list(parameter, value);
}

/** A short range, as options to tap. @param {Parameter} parameter @returns {Option[] | null} */
function countsOf({ min, max }) {
  if (min === null || max === null || max - min >= MOST_CHIPS) return null;
  const counts = Array.from({ length: max - min + 1 }, (_, step) => String(min + step));
  return counts.map((value) => ({ value, label: value, face: null, sides: null }));
}

/** @param {Parameter} parameter */
const about = ({ name, label, help, required, secondary, kind }) => ({
  name,
  label,
  help: secondary || !required || kind === "text" ? help : null,
  required,
});

/** @param {Parameter} parameter @param {...unknown} children */
const group = ({ name, label, help, secondary }, ...children) =>
  el(
    "fieldset",
    { "data-name": name },
    el("legend", sentence(label)),
    children,
    secondary && el("p.fine", sentence(help.replaceAll("`", ""))),
  );

/** @param {Parameter} parameter @param {Value} value @param {boolean} chosen @returns {Control} */
function typed(parameter, value, chosen) {
  const { kind, min, max, maxLength, required, many, options } = parameter;
  const common = {
    required,
    placeholder: many ? "Several, with commas between" : parameter.default,
    autocomplete: "off",
    input: () => (chosen = true),
  };
  const long = required && (maxLength ?? 0) > LONGEST_LINE && !options.length;
  const input = long
    ? el("textarea", { ...common, rows: 2 })
    : el("input", { ...common, type: kind === "text" ? "text" : "number", min, max });
  input.value = value ?? "";
  const element = field(input, about(parameter));
  const suggestions = options.map(({ value, label }) =>
    button(sentence(label), () => {
      input.value = value;
      chosen = true;
    }),
  );
  if (suggestions.length > MOST_CHIPS) {
    const list = el("datalist", { id: freshId() }, options.map(({ value }) => el("option", { value })));
    input.setAttribute("list", list.id);
    element.append(list);
  } else if (suggestions.length) element.append(el("div.tools", suggestions));
  if (kind === "text") element.classList.add("wide");
  const several = () =>
    input.value
      .split(",")
      .map((/** @type {string} */ each) => each.trim())
      .filter(Boolean);
  /** @param {Parameter} latest */
  function update(latest) {
    [input.min, input.max] = [latest.min ?? "", latest.max ?? ""];
    if (!chosen) input.value = startOf(latest) ?? "";
  }
  const read = () => (input.value.trim() ? (many ? several() : input.value.trim()) : undefined);
  return { element, read, update };
}

/** @param {Parameter} parameter @param {Value} value @returns {Control} */
function flag(parameter, value) {
  const usual = parameter.default === "yes";
  const input = el("input", { type: "checkbox", checked: value ? value === "yes" : usual });
  const read = () =>
    input.checked === usual && !parameter.required ? undefined : input.checked ? "yes" : "no";
  return { element: field(input, about(parameter)), read };
}

/** An optional value is sent only if it changes something. @param {Parameter} parameter @param {string} value */
const stated = ({ required, default: usual }, value) =>
  value && (required || value !== usual) ? value : undefined;

/** What an optional choice offers for leaving it out. @param {Parameter} parameter @returns {Option[]} */
function withNone({ options, required, many, default: usual }) {
  const needless = required || many || options.some(({ value }) => value === usual);
  return needless ? options : [{ value: "", label: usual ?? "None", face: null, sides: null }, ...options];
}

/** @param {Parameter} parameter @param {Value} value @returns {Control} */
function list(parameter, value) {
  const current = value ?? parameter.default;
  const input = el(
    "select",
    { required: parameter.required },
    parameter.required && !current && el("option"),
    withNone(parameter).map((option) =>
      el("option", { value: option.value, selected: option.value === current }, option.label, option.note && ` (${option.note})`),
    ),
  );
  return { element: field(input, about(parameter)), read: () => stated(parameter, input.value) };
}

/**
 * Several are sent in the order in which they were tapped, which a turn order needs.
 * @param {Parameter} parameter @param {Value} value @param {(option: Option) => unknown} draw @param {Option[]} shown
 * @returns {Control}
 */
function chips(parameter, value, draw = drawnOption, shown = withNone(parameter)) {
  const { many, required, options, kind, most, current } = parameter;
  const fallback = shown.some((option) => option.value === parameter.default) ? parameter.default : "";
  let picked = many ? [value ?? []].flat() : [value ?? fallback];
  // Of other lists, `most` holds only for the first options.
  const limit = kind === "die" && most ? most : Infinity;
  const name = freshId();
  const buttons = shown.map((option) => {
    const input = el("input", {
      type: many ? "checkbox" : "radio",
      name,
      value: option.value,
      required: required && !many,
      change,
    });
    function change() {
      picked = many ? picked.filter((each) => each !== option.value) : [];
      if (input.checked) picked = limit === 1 ? [option.value] : [...picked, option.value];
      show();
    }
    return el("label.chip", input, el("span", draw(option)));
  });
  function show() {
    for (const input of buttons.map((chip) => chip.firstChild)) {
      const allowed = input.value === "" || options.some((option) => option.value === input.value);
      input.checked = picked.includes(input.value);
      input.disabled = !input.checked && (!allowed || (limit > 1 && picked.length >= limit));
    }
  }
  show();
  const read = () => (many ? (picked.length || current ? picked : undefined) : stated(parameter, String(picked[0])));
  const label = limit < options.length ? `${parameter.label} (${limit > 1 ? `up to ${limit}` : "one"})` : parameter.label;
  return { element: group({ ...parameter, label }, el("div.chips", buttons)), read };
}

/** @param {Parameter} parameter @param {Value} value @param {Option[]} roll @returns {Control} */
function dice(parameter, value, roll) {
  const whole = parameter.options.every((option) => roll.some((die) => die.value === option.value));
  const control = chips(parameter, value, drawnDie, whole ? roll : parameter.options);
  control.element.classList.add("tray");
  return control;
}

/** @param {Option} option */
const drawnOption = ({ label, note }) => [sentence(label), note && [" ", el("span.fine", sentence(note))]];

/** @param {Parameter} parameter @param {Value} value @returns {Control} */
function point(parameter, value) {
  const [x, y] = [0, 1].map((axis) =>
    el("input", {
      type: "number",
      required: parameter.required,
      value: String(value ?? "").split(",")[axis],
    }),
  );
  const fields = el(
    "div.fields",
    field(x, { name: "x", label: "East (x)" }),
    field(y, { name: "y", label: "North (y)" }),
  );
  const [reach, suggestions] = [el("p.fine"), el("div.tools")];
  /** @param {Option} option */
  const suggestion = ({ value, label }) =>
    button(sentence(label), () => {
      [x.value, y.value] = value.split(",");
      x.dispatchEvent(new Event("change", { bubbles: true }));
    });
  /** @param {Parameter} latest */
  function update({ around, within, options, note = "" }) {
    fill(reach, around && within !== null && sentence(`Up to ${within} from ${around.x}, ${around.y}. ${note}`));
    if (suggestions.textContent !== options.map(({ label }) => label).join("")) fill(suggestions, options.map(suggestion));
  }
  update(parameter);
  return {
    element: group(parameter, el("div.stack.close", fields, reach, suggestions)),
    update,
    read: () => (x.value && y.value ? `${x.value},${y.value}` : undefined),
  };
}

/** @param {Parameter} parameter @returns {Control} */
function structured({ name, label, help, required, many, schema, current }) {
  if (!schema) return { element: el("p.fine", sentence(`${label}…`)), read: () => undefined };
  const [item, now] = [JSON.parse(schema), JSON.parse(current ?? "null")];
  if (Array.isArray(now)) return ordering(name, label, now);
  const forms = new Forms(item);
  function control() {
    if (now) return forms.changes(item, now, name);
    // One that is required is all that the action is about, and needs no fold.
    if (required && !many) return forms.fields(item, undefined);
    const whole = { ...(many ? { type: "array", items: item } : item), description: help };
    return forms.control(whole, undefined, { name, label, required });
  }
  const { element, read } = control();
  element.dataset.name = name;
  return {
    element,
    update() {},
    read: (latest) =>
      many ? (read()?.length ? read() : undefined) : JSON.stringify(read(JSON.parse(latest?.current ?? "null") ?? undefined) ?? (required ? {} : undefined)),
  };
}

/** @param {string} name @param {string} label @param {string[]} names As they stand. @returns {Control} */
function ordering(name, label, names) {
  const list = el("ol.listing");
  /** @param {number} place */
  function raise(place) {
    names.splice(place - 1, 0, ...names.splice(place, 1));
    draw();
    announceEdit(list);
    list.children[Math.max(1, place - 1)].querySelector("button").focus();
  }
  const draw = () =>
    fill(
      list,
      names.map((each, place) =>
        el(
          "li",
          el("span", `${place + 1}. `, theirs(each)),
          place > 0 && button("Earlier", () => raise(place), `${each} goes earlier`),
        ),
      ),
    );
  draw();
  const element = el("fieldset.ordering", { "data-name": name }, el("legend", sentence(label)), list);
  return { element, update() {}, read: () => JSON.stringify(names) };
}
