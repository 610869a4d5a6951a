// Filling in one action, with its cost and odds kept in step, and sending it.

import { el, fill, sentence } from "../common/dom.js";
import { number } from "../common/words.js";
import { openDialog } from "../forms/dialog.js";
import { clearRefusal, form, showRefusal } from "../forms/field.js";
import { controlFor, isTyped } from "./parameters.js";
import { showInvitations } from "./seating.js";

// These mean the same whatever has happened since they were begun.
const TIMELESS = ["roll", "dispute", "cut"];
// The ledger holds these kinds of value exactly as they were sent.
const VERBATIM = ["combatant", "number", "zone", "entry"];

/** @typedef {import("./parameters.js").Value} Value */

export class Composer {
  #table;
  #action;
  #seq;
  #preset;
  /** What the user has chosen, as against what was filled in for them. @type {Map<string, Value>} */
  #given;
  /** @type {Map<string, import("./parameters.js").Control & {drawnFrom: string}>} */
  #controls = new Map();
  #main = el("div.parameters");
  #options = el("div.parameters");
  #fold = el("details.fold", el("summary", "Options"), this.#options);
  #odds = el("div.odds", { role: "status" });
  #previewing = Promise.resolve();

  /** @param {Table} table @param {Action} action @param {Record<string, string>} preset @param {() => void} onSent */
  constructor(table, action, preset = {}, onSent = () => {}) {
    this.#table = table;
    this.#action = action;
    this.#seq = table.now.seq;
    this.#preset = preset;
    this.#given = new Map(Object.entries(preset));
    this.element = form(action.label, () => this.#send(onSent), this.#main, this.#fold);
    this.element.ariaLabel = action.label;
    this.element.querySelector(".submit")?.prepend(this.#odds);
    this.#draw();
    if (action.parameters.length || action.primary) this.#preview();
  }

  /** Take the table as it now stands for the state in which this is chosen. */
  rebase() {
    if (this.#seq === this.#table.now.seq) return;
    this.#seq = this.#table.now.seq;
    this.#preview();
  }

  #draw() {
    const { parameters, label, cost, odds } = this.#action;
    const focused = /** @type {HTMLInputElement | null} */ (this.element.querySelector(":focus"));
    const place = focused?.closest(".parameters > *")?.getAttribute("data-name");
    const elements = parameters.map((parameter) => this.#control(parameter).element);
    for (const [holder, secondary] of [
      [this.#main, false],
      [this.#options, true],
    ]) {
      const wanted = elements.filter((_, index) => parameters[index].secondary === secondary);
      for (const old of [...holder.children]) if (!wanted.includes(old)) old.remove();
      wanted.forEach(
        (element, index) =>
          holder.children[index] === element || holder.insertBefore(element, holder.children[index] ?? null),
      );
    }
    this.#fold.hidden = !this.#options.children.length;
    if (focused && !focused.isConnected) {
      const inputs = [...(this.#controls.get(place ?? "")?.element.querySelectorAll("input, select") ?? [])];
      /** @type {HTMLElement | undefined} */ (
        inputs.find((input) => input.getAttribute("value") === focused.value) ?? inputs[0]
      )?.focus();
    }
    fill(
      this.element.querySelector(".submit button"),
      sentence(label),
      cost && el("span.cost", sentence(cost)),
    );
    fill(this.#odds, odds && oddsOf(odds));
  }

  /** A control is drawn again only if what it offers has changed. @param {Parameter} parameter */
  #control(parameter) {
    const { name } = parameter;
    const drawnFrom = JSON.stringify(
      isTyped(parameter)
        ? Boolean(parameter.schema)
        : { ...parameter, schema: null, default: this.#given.has(name) || parameter.default },
    );
    let control = this.#controls.get(name);
    if (control?.drawnFrom !== drawnFrom) {
      const made = controlFor(parameter, this.#given.get(name), this.#table.now.state.dice);
      if (!isTyped(parameter)) {
        made.element.addEventListener("change", () => {
          this.#given.set(name, made.read());
          this.#preview();
        });
      }
      this.#controls.set(name, (control = { ...made, drawnFrom }));
    }
    return control;
  }

  #preview() {
    this.#odds.classList.add("stale");
    const mine = (this.#previewing = this.#table
      .preview(lineOf(this.#action, this.#given), this.#action.id)
      .then(
        (action) => {
          if (mine !== this.#previewing) return;
          // The answer has each given value for its default, which is not what leaving it out would mean.
          const parameters = action.parameters.map((now) => {
            const before =
              this.#given.has(now.name) && this.#action.parameters.find(({ name }) => name === now.name);
            return before && !now.required ? { ...now, default: before.default } : now;
          });
          this.#action = { ...action, parameters, line: this.#action.line };
          this.#odds.classList.remove("stale");
          if (this.element.querySelector(".refusal.foreseen")) clearRefusal(this.element);
          this.#draw();
        },
        (error) => {
          if (mine !== this.#previewing) return;
          fill(this.#odds);
          showRefusal(this.element, error, { foreseen: true });
        },
      ));
  }

  /** @param {() => void} onSent */
  async #send(onSent) {
    const table = this.#table;
    const seq = TIMELESS.includes(this.#action.command) ? table.now.seq : this.#seq;
    await this.#previewing;
    const { parameters, command, actor } = this.#action;
    const values = new Map(parameters.map(({ name }) => [name, this.#controls.get(name)?.read()]));
    // What was asked for is refused, rather than left out, if the action has no such parameter.
    for (const [name, value] of Object.entries(this.#preset)) if (!values.has(name)) values.set(name, value);
    const verbatim = parameters.filter(
      ({ kind, name }) => VERBATIM.includes(kind) && typeof values.get(name) === "string",
    );
    const held = Object.fromEntries(
      verbatim.map(({ name, kind }) => [
        name,
        String(kind === "combatant" ? values.get(name) : Number(values.get(name))),
      ]),
    );
    try {
      const { token } = await table.send(lineOf(this.#action, values), seq, {
        ...held,
        ...(actor && { actor }),
        command,
      });
      onSent();
      if (token) showInvitations(table);
    } catch (/** @type {any} */ error) {
      if (error.code !== "STATE_CHANGED") throw error;
      await table.refresh();
      this.rebase();
      throw new Error(
        "The game moved on before that arrived, so nothing was done. Look again, and send it if you still mean it.",
      );
    }
  }
}

/** @param {Action} action @param {Map<string, Value>} values */
function lineOf({ line }, values) {
  const given = [...values].filter(([, value]) => value !== undefined);
  return [line, ...given.map(([name, value]) => `${name}=${JSON.stringify(value)}`)].join(" ");
}

/** Never rounded to a certainty that it is not. @param {{percent: number}} chance */
function percent({ percent: exact }) {
  if (exact > 99 && exact < 100) return ">99%";
  return exact > 0 && exact < 1 ? "<1%" : `${Math.round(exact)}%`;
}

/** @param {Odds} odds */
function oddsOf({ hit, critical, drop, damage, leftOut }) {
  const figure = (/** @type {string} */ value, /** @type {string} */ words) =>
    el("span.figure", el("strong", value), ` ${words} `);
  return [
    figure(percent(hit), "to hit"),
    figure(number(damage.mean.decimal, 1), "mean damage"),
    critical.percent > 0 && figure(percent(critical), "critical"),
    drop.percent > 0 && figure(percent(drop), "to drop them"),
    leftOut.length > 0 && el("span.fine", sentence(leftOut.map(({ text }) => text).join(" "))),
  ];
}

/** @param {Table} table @param {Action} action @param {Record<string, string>} [preset] */
export function compose(table, action, preset) {
  const composer = new Composer(table, action, preset, () => dialog.close());
  const dialog = openDialog(
    action.actor ? `${action.actor}: ${action.label}` : action.label,
    el("p.fine", sentence(action.help.replaceAll("`", ""))),
    composer.element,
  );
}
