// Filling in one action, with its cost and odds kept in step, and sending it.

import { byId, el, fill, sentence } from "../common/dom.js";
import { openDialog } from "../forms/dialog.js";
import { clearRefusal, form, showRefusal } from "../forms/field.js";
import { meantBy } from "./meant.js";
import { oddsOf } from "./odds.js";
import { controlFor, isTyped } from "./parameters.js";
import { showInvitations } from "./seating.js";

// These mean the same whatever has happened since they were begun.
const TIMELESS = ["roll", "dispute", "cut"];
const NO_ODDS = "No odds can be told for this attack.";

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
  #inUse = el("span.fine");
  #fold = el("details.fold", el("summary", "Options", this.#inUse), this.#options);
  #odds = el("div.odds", { role: "status" });
  #previewing = Promise.resolve();
  #sending = false;
  // It has only the parameters that the menu gave, until a preview brings the rest.
  #partial;

  /** @param {Table} table @param {Offer} offer @param {Record<string, string>} preset @param {() => void} onSent */
  constructor(table, offer, preset = {}, onSent = () => {}) {
    this.#table = table;
    this.#action = /** @type {Action} */ ({ ...offer, parameters: offer.upFront });
    this.#partial = offer.asksMore;
    this.#seq = table.menu.seq;
    this.#preset = preset;
    this.#given = new Map(Object.entries(preset));
    this.element = form(offer.label, () => this.#send(onSent), this.#main, this.#fold);
    this.element.ariaLabel = offer.label;
    this.element.classList.toggle("expected", offer.primary);
    this.element.querySelector(".submit")?.prepend(this.#odds);
    this.#draw();
    this.#fold.addEventListener("toggle", () => this.#partial && this.#preview());
    // Nothing can be sent before its main parameters have been shown.
    this.element.hidden = offer.asksMore && !offer.upFront.length && !offer.primary;
    if (this.element.hidden || this.#given.size) this.#preview();
    else if (offer.command === "attack") this.#weigh(offer);
  }

  /** Take the table as it now stands for the state in which this is chosen. */
  rebase() {
    if (this.#sending || this.#seq === this.#table.menu.seq) return;
    this.#seq = this.#table.menu.seq;
    this.#preview();
  }

  #draw() {
    const { parameters, command, label, cost, odds } = this.#action;
    const focused = /** @type {HTMLInputElement | null} */ (this.element.querySelector(":focus"));
    const place = focused?.closest(".parameters > *")?.getAttribute("data-name");
    const elements = parameters.map((parameter) => this.#control(annotated(parameter, this.#table)).element);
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
    this.#fold.hidden = !this.#partial && !this.#options.children.length;
    // What is folded away still counts, and may cost.
    const inUse = parameters.filter(({ name, secondary }) => secondary && this.#given.get(name) !== undefined);
    fill(this.#inUse, inUse.map((parameter) => [" · ", sentence(parameter.label)]));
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
    // Their place is kept, so that the button does not move under a finger.
    const awaited = el("span.fine", odds === null ? NO_ODDS : "Working out the odds…");
    fill(this.#odds, odds ? oddsOf(odds) : command === "attack" && awaited);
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

  /** The odds of an attack as it is offered. @param {Offer} offer */
  #weigh(offer) {
    this.#odds.classList.add("stale");
    const mine = (this.#previewing = this.#table
      .oddsOf(offer)
      // The turn has moved on, and this form is about to go.
      .catch(() => null)
      .then((odds) => {
        if (mine !== this.#previewing) return;
        this.#action = { ...this.#action, odds };
        this.#odds.classList.remove("stale");
        this.#draw();
      }));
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
          this.#partial = false;
          this.#odds.classList.remove("stale");
          if (this.element.querySelector(".refusal.foreseen")) clearRefusal(this.element);
          this.#draw();
          this.element.hidden = false;
        },
        (error) => {
          if (mine !== this.#previewing) return;
          // An edit must not be sent as if it were made to a sheet that the page has not seen.
          if (this.#action.parameters.some(({ current }) => current)) this.#seq = 1;
          fill(this.#odds);
          this.element.hidden = false;
          showRefusal(this.element, error, { foreseen: true });
        },
      ));
  }

  /** @param {() => void} onSent */
  async #send(onSent) {
    const table = this.#table;
    const seq = TIMELESS.includes(this.#action.command) ? table.now.seq : this.#seq;
    // An edit waits to learn that what it edits is unchanged. Anything else goes as it is shown.
    if (this.#action.parameters.some(({ current }) => current)) await this.#previewing;
    const { parameters } = this.#action;
    const values = new Map(parameters.map((each) => [each.name, this.#controls.get(each.name)?.read(each)]));
    // What was asked for is refused, rather than left out, if the action has no such parameter.
    for (const [name, value] of Object.entries(this.#preset)) if (!values.has(name)) values.set(name, value);
    try {
      this.#sending = true;
      const { token } = await table
        .send(lineOf(this.#action, values), seq, meantBy(this.#action, values))
        .finally(() => (this.#sending = false));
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

/** With its guesses among its options, and a word on each that helps to choose. @param {Parameter} parameter @param {Table} table */
function annotated(parameter, { now }) {
  const { kind, options, guesses } = parameter;
  /** @param {Option} option */
  function noteOn({ value }) {
    if (kind === "entry") return byId(`entry-${value}`)?.querySelector(".headline")?.textContent ?? undefined;
    const whom = kind === "combatant" && now.state.combatants.find(({ name }) => name === value);
    if (!whom) return undefined;
    if (whom.status !== "active") return whom.status;
    return whom.hp === null ? whom.health : `${whom.hp} / ${whom.maxHp} HP`;
  }
  const all = [
    ...options.map((option) => ({ ...option, note: noteOn(option) })),
    ...guesses.map((option) => ({ ...option, note: "may be refused" })),
  ];
  if (kind === "zone") all.sort((one, other) => Number(one.value) - Number(other.value));
  return { ...parameter, options: all };
}

/** @param {Action} action @param {Map<string, Value>} values */
function lineOf({ line }, values) {
  const given = [...values].filter(([, value]) => value !== undefined);
  return [line, ...given.map(([name, value]) => `${name}=${JSON.stringify(value)}`)].join(" ");
}

/** @param {Table} table @param {Offer} action @param {Record<string, string>} [preset] */
export function compose(table, action, preset) {
  const composer = new Composer(table, action, preset, () => dialog.close());
  const dialog = openDialog(
    action.actor ? `${action.actor}: ${action.label}` : action.label,
    el("p.fine", sentence(action.help.replaceAll("`", ""))),
    composer.element,
    el("p.fine.opening", "Opening…"),
  );
}
