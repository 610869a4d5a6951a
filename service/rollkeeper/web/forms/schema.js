// A form for any JSON Schema of the kind that the server publishes. The server, not the form, judges what is typed.

import { el } from "../common/dom.js";
import { field, freshId } from "./field.js";
import { labelOf } from "./labels.js";
import { rebased } from "./rebase.js";

/**
 * @typedef {Record<string, any>} Schema
 * @typedef {{element: HTMLElement, read: (latest?: any) => any}} Control `read` gives undefined for what is left alone.
 * @typedef {{name: string, label?: string, required?: boolean}} Naming `name` is a step of a refusal's path.
 */

const isFilled = (/** @type {any} */ value) => Boolean(value) && value.length !== 0;

/** An edit that was made with a button is heard as a typed one is. @param {Element} element */
export function announceEdit(element) {
  for (const name of ["input", "change"]) element.dispatchEvent(new Event(name, { bubbles: true }));
}

export class Forms {
  #definitions;

  /** @param {Schema} root */
  constructor(root) {
    this.root = root;
    this.#definitions = root.$defs;
  }

  /** The schema with its reference followed, and of several forms the fullest. @param {Schema} schema @returns {Schema} */
  resolve({ $ref, anyOf, ...own }) {
    if ($ref) return { ...this.resolve(this.#definitions[$ref.split("/").pop()]), ...own };
    return anyOf
      ? { ...this.resolve(anyOf.find((/** @type {Schema} */ each) => each.type !== "null")), ...own }
      : own;
  }

  /** An object's fields: plain ones first, then lists and objects. @param {Schema} schema @param {any} value @returns {Control} */
  fields(schema, value) {
    const { properties, required = [] } = this.resolve(schema);
    // A perk may be given as its name alone.
    const given = typeof value === "string" ? { [required[0]]: value } : (value ?? {});
    const rank = (/** @type {string} */ name) =>
      (["array", "object"].includes(this.resolve(properties[name]).type) ? 4 : 0) +
      (required.includes(name) ? 0 : 2) +
      (isFilled(given[name]) || required.includes(name) ? 0 : 1);
    const names = Object.keys(properties).sort((one, other) => rank(one) - rank(other));
    const controls = names.map((name) =>
      this.control(properties[name], given[name], { name, required: required.includes(name) }),
    );
    function read() {
      const values = names
        .map((name, place) => [name, controls[place].read()])
        .filter(([, each]) => each !== undefined);
      return values.length ? Object.fromEntries(values) : undefined;
    }
    return {
      element: el(
        "div.fields",
        controls.map(({ element }) => element),
      ),
      read,
    };
  }

  /**
   * An object's fields as they stand. `read` gives only what was edited, as a change to the object's latest value.
   * @param {Schema} schema @param {any} value @param {string} name
   */
  changes(schema, value, name) {
    const { element, read } = this.fields(schema, value);
    // Reading tidies a value, which is no edit.
    const [untouched, told] = [read(), new Set()];
    const edited = () => rebased(untouched, read(), value, [name], () => {});
    /** Someone else's change is written over only once it has been seen. @param {string[]} path @param {unknown} now */
    function onClash(path, now) {
      const what = `${path.join(".")} is now ${JSON.stringify(now) ?? "gone"}`;
      if (told.has(what)) return;
      told.add(what);
      throw new Error(`Nothing was sent: ${what}, which changed while this was open. Send it again to write over that.`);
    }
    return {
      element,
      read: (latest = value) => this.#difference(schema, latest, rebased(value, edited(), latest, [name], onClash), [name]),
    };
  }

  /** @param {Schema} schema @param {any} before @param {any} after @param {string[]} path @returns {object} */
  #difference(schema, before = {}, after = {}, path = []) {
    const changed = Object.entries(this.resolve(schema).properties).filter(
      ([name]) => JSON.stringify(before[name]) !== JSON.stringify(after[name]),
    );
    return Object.fromEntries(
      changed.map(([name, inner]) => {
        if (this.resolve(inner).properties)
          return [name, this.#difference(inner, before[name], after[name], [...path, name])];
        // A blank would be read as no change.
        if (after[name] === undefined)
          throw Object.assign(new Error("This needs a value."), { field: [...path, name].join(".") });
        return [name, after[name]];
      }),
    );
  }

  /** @param {Schema} given @param {any} value @param {Naming} naming @returns {Control} */
  control(given, value, { name, label, required = false }) {
    const schema = this.resolve(given);
    const about = { name, label: label ?? labelOf(name, schema.type !== "array"), required, help: schema.description };
    if (schema.properties) return folded(about, value, () => this.fields(schema, value));
    if (schema.type === "array")
      return folded(about, value, () =>
        this.#list(schema, value ?? schema.default ?? [], about.label, value !== undefined),
      );
    const { input, read } = plain(schema, value);
    const element = field(input, about);
    if (schema.examples) {
      const options = schema.examples.map((/** @type {string} */ value) => el("option", { value }));
      input.setAttribute("list", element.appendChild(el("datalist", { id: freshId() }, options)).id);
    }
    return { element, read };
  }

  /** @param {Schema} schema @param {any[]} values @param {string} label @param {boolean} stated @returns {Control} */
  #list(schema, values, label, stated) {
    /** @type {Schema} */
    const item = { examples: schema.examples?.flat(), ...this.resolve(schema.items ?? {}) };
    /** @type {Map<HTMLElement, Control>} */
    const rows = new Map();
    const list = el("ol.rows");
    const renumber = () => [...rows.keys()].forEach((row, place) => (row.dataset.name = String(place)));
    const add = (/** @type {any} */ value) => {
      const control = item.properties
        ? this.fields(item, value)
        : this.control(item, value, { name: "", label });
      const row = el("li", control.element, el("button.small", { type: "button", click: remove }, "Remove"));
      function remove() {
        rows.delete(row);
        row.remove();
        renumber();
        more.focus();
        announceEdit(list);
      }
      rows.set(row, control);
      renumber();
      return list.appendChild(row);
    };
    const more = el(
      "button.small",
      { type: "button", click: () => add(undefined).querySelector("input, select")?.focus() },
      `Add to ${label.toLowerCase()}`,
    );
    values.forEach(add);
    function read() {
      const all = [...rows.values()].map((row) => row.read()).filter((each) => each !== undefined);
      return stated || JSON.stringify(all) !== JSON.stringify(values) ? all : undefined;
    }
    return { element: el("div.stack", list, more), read };
  }
}

/**
 * Its contents are made when it is first opened, since a schema may hold itself.
 * @param {Required<Naming> & {help?: string}} about @param {any} value @param {() => Control} make @returns {Control}
 */
function folded({ name, label, required, help }, value, make) {
  /** @type {Control | undefined} */
  let inner;
  let untouched = "";
  const count = Array.isArray(value) && value.length > 0 && el("span.badge", value.length);
  const element = el(
    "details.fold",
    { "data-name": name, toggle: build, unfold: build },
    el("summary", label, " ", count),
  );
  function build() {
    if (inner) return;
    element.append(el("p.fine", help?.replaceAll("`", "")), (inner = make()).element);
    untouched = JSON.stringify(inner.read());
  }
  if (required) {
    element.open = true;
    build();
  }
  function read() {
    const now = inner?.read();
    // Reading tidies a value, and merely looking at one must not count as changing it.
    const kept = !inner || JSON.stringify(now) === untouched ? value : now;
    return kept ?? (required ? {} : undefined);
  }
  return { element, read };
}

/** @param {Schema} schema @param {any} value @returns {{input: HTMLElement, read: () => any}} */
function plain(schema, value) {
  const fallback = schema.default ?? null;
  if (schema.type === "boolean" && fallback !== null) {
    const input = el("input", { type: "checkbox", checked: Boolean(value ?? fallback) });
    return { input, read: () => (input.checked === fallback ? undefined : input.checked) };
  }
  /** @type {any[] | undefined} */
  const choices = schema.type === "boolean" ? [true, false] : schema.enum;
  if (choices) {
    const abbreviations = choices.length > 2 && choices.filter((choice) => choice.length === 3).length > choices.length * 0.7;
    const words = (/** @type {any} */ choice) =>
      typeof choice === "boolean" ? (choice ? "Yes" : "No") : labelOf(String(choice), abbreviations);
    const input = el(
      "select",
      el("option", fallback === null ? "" : `${words(fallback)} (default)`),
      choices.map((choice) => el("option", words(choice))),
    );
    input.selectedIndex = choices.indexOf(value) + 1;
    return { input, read: () => choices[input.selectedIndex - 1] };
  }
  if (["integer", "number"].includes(schema.type)) {
    const input = el("input", {
      type: "number",
      min: schema.minimum,
      max: schema.maximum,
      step: schema.type === "number" && "any",
      placeholder: fallback,
      value,
    });
    return { input, read: () => (input.value === "" ? undefined : Number(input.value)) };
  }
  const input = el("input", { placeholder: fallback, value, autocomplete: "off" });
  return { input, read: () => input.value.trim() || undefined };
}
