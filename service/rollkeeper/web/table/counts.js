// A control for several things, each with how many.

import { el, fill, sentence } from "../common/dom.js";
import { field } from "../forms/field.js";

/** "Stimpak x2" as its name and its count. @param {string} value */
export const countIn = (value) => /^(.*) x(\d+)$/.exec(value)?.slice(1) ?? [value, "1"];

/** @param {Parameter} parameter @param {import("./parameters.js").Value} value @returns {import("./parameters.js").Control} */
export function counts(parameter, value) {
  const given = new Map([value ?? []].flat().map((each) => /** @type {[string, string]} */ (countIn(String(each)))));
  /** @type {Map<string, HTMLInputElement>} */
  const inputs = new Map();
  const list = el("div.fields");
  /** Rows are only added, so that none moves under the typist. @param {Parameter} latest */
  function update({ options }) {
    for (const { value: name, label } of options.filter((option) => !inputs.has(option.value))) {
      const input = el("input", { type: "number", min: 0, placeholder: "0", value: given.get(name) });
      inputs.set(name, input);
      list.append(field(input, { name: "", label }));
    }
  }
  update(parameter);
  function read() {
    const wanted = [...inputs].filter(([, input]) => Number(input.value) > 0);
    return wanted.length ? wanted.map(([name, input]) => `${name} x${input.value}`) : undefined;
  }
  const legend = el("legend", sentence(parameter.label), ": how many of each");
  return { element: fill(el("fieldset", { "data-name": parameter.name }), legend, list), read, update };
}
