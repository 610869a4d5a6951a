// Filling in one action, with its cost and odds kept in step, and sending it.

import { el, fill, sentence } from "../common/dom.js";
import { holdTaps } from "../common/taps.js";
import { openDialog } from "../forms/dialog.js";
import { form } from "../forms/field.js";
import { clearRefusal, showRefusal } from "../forms/refusals.js";
import { annotated } from "./annotating.js";
import { ASIDES } from "./documents.js";
import { meantBy } from "./meant.js";
import { trouble } from "./notices.js";
import { oddsOf } from "./odds.js";
import { controlFor, startOf } from "./parameters.js";
import { showInvitations } from "./seating.js";

const NO_ODDS = "No odds can be told for this attack.";

/** @typedef {import("./parameters.js").Value} Value */

/** Whether it changes a sheet or the like, which must be as the user saw it. @param {Action} action */
const edits = ({ parameters }) => parameters.some(({ kind, current }) => kind === "object" && current);

export class Composer {
  /** @type {Set<Composer>} */
  static #onShow = new Set();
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
  #differences = el("div");
  #chosen = el("span.cost");
  #cost = el("span.cost");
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
    this.element = form(offer.label, () => this.#send(onSent), this.#main, this.#differences, this.#fold);
    this.element.ariaLabel = offer.label;
    this.element.classList.toggle("expected", offer.primary);
    this.element.querySelector(".submit")?.prepend(this.#odds);
    this.element.querySelector(".submit button")?.append(el("span.terms", this.#chosen, this.#cost));
    this.element.addEventListener("change", () => this.#summarise());
    Composer.#onShow.add(this);
    holdTaps(this.element);
    this.#draw();
    this.#fold.addEventListener("toggle", () => this.#partial && this.#preview());
    // Nothing can be sent before its main parameters have been shown.
    this.element.hidden = offer.asksMore && !offer.upFront.length && !offer.primary;
    if (this.element.hidden || this.#given.size) this.#preview();
    else if (offer.command === "attack") this.#weigh(offer);
  }

  /** What each form says of its choices, such as a target's HP, follows the fight. */
  static showChanges() {
    for (const each of Composer.#onShow) {
      if (each.element.isConnected) each.#draw();
      else Composer.#onShow.delete(each);
    }
  }

  /** What it must have, as it stands. @returns {[string, unknown][]} */
  get mainChoices() {
    const needed = this.#action.parameters.filter(({ secondary, kind }) => !secondary && ["combatant", "choice"].includes(kind));
    return needed.filter(({ many }) => !many).map((each) => [each.name, this.#controls.get(each.name)?.read(each)]);
  }

  /** Take the table as it now stands for the state in which this is chosen. */
  rebase() {
    if (this.#sending || this.#seq === this.#table.menu.seq) return;
    this.#seq = this.#table.menu.seq;
    this.#preview();
  }

  #draw() {
    const { parameters, command, cost, odds, differences = [] } = this.#action;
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
    this.#fold.hidden = !this.#partial && !this.#options.children.length;
    const chosen = this.#chosen.textContent;
    this.#summarise();
    // Another default has been filled in, as when the first target falls.
    if (chosen !== this.#chosen.textContent) holdTaps(this.element.querySelector(".submit"));
    if (focused && !focused.isConnected) {
      const inputs = [...(this.#controls.get(place ?? "")?.element.querySelectorAll("input, select") ?? [])];
      /** @type {HTMLElement | undefined} */ (
        inputs.find((input) => input.getAttribute("value") === focused.value) ?? inputs[0]
      )?.focus();
    }
    fill(this.#cost, cost && sentence(cost));
    fill(this.#differences, differences.length > 0 && beforeAndAfter(differences));
    // Their place is kept, so that the button does not move under a finger.
    const awaited = el("span.fine", odds === null ? NO_ODDS : "Working out the odds…");
    fill(this.#odds, odds ? oddsOf(odds) : command === "attack" && awaited);
  }

  /** The button names what it will do, and the fold names what it hides. */
  #summarise() {
    const valueOf = (/** @type {Parameter} */ each) => this.#controls.get(each.name)?.read(each);
    const { parameters } = this.#action;
    const inUse = parameters.filter((each) => each.secondary && !each.current && valueOf(each) !== undefined);
    fill(this.#inUse, inUse.map((parameter) => [" · ", sentence(parameter.label)]));
    const named = parameters
      .filter(({ secondary, kind }) => !secondary && ["combatant", "choice"].includes(kind))
      .flatMap((each) => (each.many && each.kind === "combatant" ? [] : [valueOf(each) ?? []].flat().map((value) => labelIn(each, value))));
    fill(this.#chosen, named.length > 0 && sentence(named.join(" · ")));
  }

  /** A control is drawn again only if what it offers has changed. @param {Parameter} offered */
  #control(offered) {
    const { name, kind } = offered;
    const given = this.#given.get(name);
    const parameter = annotated(offered, given, this.#action.actor, this.#table.now.state);
    const drawnFrom = JSON.stringify({ ...parameter, default: this.#given.has(name) || parameter.default });
    const control = this.#controls.get(name);
    control?.update?.(parameter);
    if (control?.update || control?.drawnFrom === drawnFrom) return control;
    const made = { ...controlFor(parameter, given, this.#table.now.state.dice), drawnFrom };
    // Text and objects are judged only when they are sent.
    if (kind !== "text" && kind !== "object") {
      made.element.addEventListener("change", () => {
        this.#given.set(name, made.read());
        this.#preview();
      });
    }
    this.#controls.set(name, made);
    return made;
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
    this.#cost.classList.add("stale");
    const mine = (this.#previewing = this.#table
      .preview(lineOf(this.#action, this.#given), this.#action.id)
      .then(
        (action) => {
          if (mine !== this.#previewing) return;
          // The answer has each given value for its default, which is not what leaving it out would mean.
          const parameters = action.parameters.map((now) => {
            const before =
              this.#given.has(now.name) && this.#action.parameters.find(({ name }) => name === now.name);
            if (before && now.many && now.kind !== "object") this.#carryOver(before, now);
            return before && !now.required ? { ...now, default: before.default } : now;
          });
          this.#action = { ...action, parameters, line: this.#action.line };
          this.#partial = false;
          if (this.element.querySelector(".refusal.foreseen")) clearRefusal(this.element);
          this.#showPreviewed();
        },
        (error) => {
          if (mine !== this.#previewing) return;
          // An edit must not be sent as if it were made to a sheet that the page has not seen.
          if (edits(this.#action)) this.#seq = 1;
          this.#action = { ...this.#action, cost: null, odds: null, differences: [] };
          this.#showPreviewed();
          showRefusal(this.element, error, { foreseen: true });
        },
      ));
  }

  #showPreviewed() {
    for (const figures of [this.#odds, this.#cost]) figures.classList.remove("stale");
    this.#draw();
    if (this.element.hidden) holdTaps(this.element);
    this.element.hidden = false;
  }

  /** Ticks that were added to one list, such as whom a seat plays, are added to the next. @param {Parameter} before @param {Parameter} now */
  #carryOver(before, now) {
    if (before.current === now.current) return;
    const [old, present, ticked] = [startOf(before), startOf(now), this.#given.get(now.name)].map((list) => [list ?? []].flat());
    this.#given.set(now.name, [...new Set([...present, ...ticked.filter((each) => !old.includes(each))])]);
  }

  /** @param {() => void} onSent */
  async #send(onSent) {
    const table = this.#table;
    const seq = ASIDES.includes(this.#action.command) ? table.now.seq : this.#seq;
    // An edit waits to learn that what it edits is unchanged. Anything else goes as it is shown.
    if (edits(this.#action)) await this.#previewing;
    const { parameters } = this.#action;
    const values = new Map(parameters.map((each) => [each.name, this.#controls.get(each.name)?.read(each)]));
    // What was asked for is refused, rather than left out, if the action has no such parameter.
    for (const [name, value] of Object.entries(this.#preset)) if (!values.has(name)) values.set(name, value);
    const lacking = parameters.find(({ name, required }) => required && values.get(name) === undefined);
    if (lacking)
      throw Object.assign(new Error(lacking.many ? "This needs at least one." : "This needs a value."), { field: lacking.name });
    try {
      this.#sending = true;
      const { token } = await table
        .send(lineOf(this.#action, values), seq, meantBy(this.#action, values))
        .finally(() => (this.#sending = false));
      onSent();
      if (token) showInvitations(table, token);
    } catch (/** @type {any} */ error) {
      if (error.code !== "STATE_CHANGED") throw error;
      this.rebase();
      // One that is laid open may be gone with the next menu.
      if (this.element.closest("dialog")) throw error;
      trouble(error);
    }
  }
}

/** @param {Parameter} parameter @param {unknown} value */
const labelIn = ({ options, kind }, value) =>
  (kind === "choice" && options.find((option) => option.value === value)?.label) || String(value);

/** @param {Difference[]} differences */
const beforeAndAfter = (differences) =>
  el(
    "table.differences",
    el(
      "tr",
      ["What changes", "Before", "After"].map((words) => el("th", { scope: "col" }, words)),
    ),
    differences.map(({ label, before, after }) =>
      el("tr", el("th", { scope: "row" }, sentence(label)), el("td", sentence(before)), el("td", sentence(after))),
    ),
  );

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
