// Combatants who have yet to join: read from sheets or filled in, then looked over and mended.

import { badge, el, fill, sentence, theirs } from "../common/dom.js";
import { counted } from "../common/words.js";
import { button } from "../forms/dialog.js";
import { field } from "../forms/field.js";
import { clearRefusal, showRefusal } from "../forms/refusals.js";
import { base64Of } from "./files.js";
import { editSheet, requireFit, review, supplyWhatLacks } from "./mending.js";
import { summaryOf } from "./summary.js";

const WARNINGS_IN_SIGHT = 3;

/**
 * @typedef {import("./mending.js").Join} Join
 * @typedef {import("./mending.js").Sheets} Sheets
 * @typedef {import("./mending.js").Faulty & {sheets: Sheets}} ToMend
 * @typedef {{combatants: Join[], toMend?: ToMend[], warnings: Record<string, string[]>, text: string}} Draft
 *   `warnings` are by whose sheets they came with.
 */

export class Roster {
  #ruleset;
  #forms;
  #draft;
  #onChange;
  #list = el("ol.listing", { "aria-label": "Combatants" });
  #warnings = el("div.stack.close");
  #status = el("p.fine", { role: "status" });
  #text = el("textarea", {
    rows: 5,
    spellcheck: "false",
    placeholder: "A forum post, a stat block, rows of a spreadsheet, JSON or YAML",
  });
  #whose = el(
    "select",
    ["As written", "Players' characters", "NPCs"].map((words) => el("option", words)),
  );
  #side = el("input", { placeholder: "As written", autocomplete: "off" });

  /** @param {string} ruleset @param {import("../forms/schema.js").Forms} forms @param {Draft} draft @param {() => void} onChange */
  constructor(ruleset, forms, draft, onChange) {
    this.#ruleset = ruleset;
    this.#forms = forms;
    this.#draft = draft;
    this.#onChange = onChange;
    this.#text.value = draft.text;
    this.#text.addEventListener("input", () => {
      draft.text = this.#text.value;
      onChange();
    });
    const chooser = el("input.unseen", {
      type: "file",
      multiple: "",
      change: () => this.#readFiles([...chooser.files]).then(() => (chooser.value = "")),
    });
    /** Where sheets come in. @type {HTMLElement} */
    this.intake = el(
      "div.stack",
      field(this.#text, { name: "", label: "Paste sheets, or drop files here" }),
      el(
        "div.fields",
        field(this.#whose, { name: "", label: "They are" }),
        field(this.#side, { name: "", label: "On the side of" }),
      ),
      el(
        "div.tools",
        button("Read the sheets", () => this.readPasted().catch((error) => this.#refuse(error))),
        el("label.button.small.chooser", chooser, "Choose files"),
        button("Fill in a form", () => this.#edit()),
      ),
    );
    /** What was understood. @type {HTMLElement} */
    this.review = el(
      "div.stack.close",
      { "data-name": "combatants" },
      this.#status,
      this.#warnings,
      this.#list,
    );
    this.show();
  }

  /** @param {EventTarget} zone */
  takeDrops(zone) {
    zone.addEventListener("dragover", (event) => event.preventDefault());
    zone.addEventListener("drop", (event) => {
      const { dataTransfer } = /** @type {DragEvent} */ (event);
      const files = [...(dataTransfer?.files ?? [])];
      if (files.length) event.preventDefault();
      this.#readFiles(files);
    });
  }

  /** Sheets that were pasted and never read would otherwise be left out unseen. */
  requireRead() {
    if (this.#text.value.trim())
      throw new Error("Some pasted sheets have not been read. Press “Read the sheets”, or clear the box.");
    if (this.#toMend.length) throw new Error("A sheet has yet to be mended. Press “Mend”, or leave it out.");
  }

  async readPasted() {
    if (this.intake.ariaBusy === "true") return;
    if (!this.#text.value.trim()) throw new Error("Paste some sheets first.");
    await this.#read({ text: this.#text.value }).catch((error) => {
      this.#selectLine(error.line);
      throw error;
    });
    this.#text.value = this.#draft.text = "";
    this.show();
  }

  show() {
    const { combatants, warnings } = this.#draft;
    fill(
      this.#status,
      combatants.length
        ? `${counted(combatants.length, "sheet")}, as understood. Press Edit to mend one.`
        : !this.#toMend.length && "Nobody yet.",
    );
    fill(
      this.#warnings,
      Object.entries(warnings).map(([whose, each]) =>
        el(
          "details.note.warn.warnings",
          { open: each.length <= WARNINGS_IN_SIGHT && "" },
          el("summary", `${counted(each.length, "warning")} on `, theirs(whose)),
          el(
            "ul",
            each.map((warning) => el("li", sentence(warning))),
          ),
        ),
      ),
    );
    fill(
      this.#list,
      combatants.map((join, place) => this.#row(join, place)),
      this.#toMend.map((faulty) => this.#rowToMend(faulty)),
    );
    this.#onChange();
  }

  /** @param {number | undefined} line Counted from 1. */
  #selectLine(line) {
    if (!line) return;
    const lines = this.#text.value.split("\n").slice(0, line);
    const end = lines.join("\n").length;
    this.#text.focus();
    this.#text.setSelectionRange(end - lines[lines.length - 1].length, end);
  }

  /** @param {Error} error */
  #refuse({ message }) {
    showRefusal(this.intake, { message });
  }

  /** @param {File[]} files */
  async #readFiles(files) {
    const faults = [];
    for (const file of files) {
      try {
        await this.#read({ base64: await base64Of(file) });
      } catch (/** @type {any} */ error) {
        faults.push(`${file.name}: ${error.message}`);
      }
    }
    this.show();
    if (faults.length) this.#refuse(new Error(faults.join(" ")));
  }

  /** @param {{text?: string, base64?: string}} given */
  async #read(given) {
    clearRefusal(this.intake);
    const [npc, side] = [[null, false, true][this.#whose.selectedIndex], this.#side.value.trim() || null];
    const sheets = { ruleset: this.#ruleset, ...given, npc, side };
    this.#reading(true);
    this.#take(await review(sheets).finally(() => this.#reading(false)), sheets);
  }

  /** @param {import("./mending.js").Reviewed} reviewed @param {Sheets} sheets */
  #take({ combatants, toMend, warnings }, sheets) {
    const faulty = toMend.map((each) => ({ ...each, sheets }));
    this.#draft.combatants.push(...combatants);
    this.#toMend.push(...faulty);
    const [first, ...others] = [...combatants, ...toMend].map(({ name }) => name ?? "someone");
    const whose = others.length ? `the sheets of ${first} and ${others.length} more` : `${first}'s sheet`;
    if (warnings.length) this.#draft.warnings[whose] = [...new Set([...(this.#draft.warnings[whose] ?? []), ...warnings])];
    if (faulty.length && this.#toMend[0] === faulty[0]) this.#mend(faulty[0]);
  }

  get #toMend() {
    return (this.#draft.toMend ??= []);
  }

  /** @param {boolean} busy */
  #reading(busy) {
    this.intake.ariaBusy = String(busy);
    fill(this.intake.querySelector("button"), busy ? "Reading…" : "Read the sheets");
  }

  /** The server sorts keys by name, and a sheet reads better in its own order. @param {Record<string, unknown>} sheet */
  #inOrder(sheet) {
    const join = this.#forms.resolve(this.#forms.root.properties.combatants.items);
    const keys = Object.keys(this.#forms.resolve(join.properties.sheet).properties);
    return Object.fromEntries(
      Object.entries(sheet).sort(([one], [other]) => keys.indexOf(one) - keys.indexOf(other)),
    );
  }

  /** @param {Join} join @param {number} place */
  #row({ name, side, npc, count = 1, hidden, hiddenSheet, sheet }, place) {
    const remove = () => {
      this.#draft.combatants.splice(place, 1);
      if (!this.#draft.combatants.length) this.#draft.warnings = {};
      this.show();
    };
    return el(
      "li",
      { "data-name": place },
      el(
        "div",
        el(
          "p.tools",
          el("strong", theirs(name), count > 1 && ` × ${count}`),
          el("span.fine", theirs(side)),
          npc && badge("plain", "NPC"),
          hidden && badge("secret", "Hidden from players"),
          hiddenSheet && badge("secret", "Sheet hidden from players"),
        ),
        summaryOf(this.#inOrder(sheet)),
      ),
      el(
        "div.tools",
        button("Edit", () => this.#edit(place), `Edit ${name}`),
        button("Remove", remove, `Remove ${name}`),
      ),
    );
  }

  /** @param {ToMend} faulty */
  #rowToMend(faulty) {
    const name = faulty.name ?? "A sheet with no name";
    const remove = () => {
      this.#toMend.splice(this.#toMend.indexOf(faulty), 1);
      this.show();
    };
    return el(
      "li",
      el("div.stack.close", el("strong", theirs(name)), el("p.error", sentence(faulty.lacks.length ? faulty.reason : "Part of it was refused."))),
      el(
        "div.tools",
        button("Mend", () => this.#mend(faulty), `Mend ${name}`),
        button("Leave out", remove, `Leave out ${name}`),
      ),
    );
  }

  /** @param {ToMend} faulty */
  #mend(faulty) {
    const settle = () => this.#toMend.splice(this.#toMend.indexOf(faulty), 1);
    if (faulty.json) {
      const keep = (/** @type {Join} */ join) => this.#keep(join, this.#draft.combatants.length, settle);
      editSheet(this.#forms, JSON.parse(faulty.json), faulty, keep);
      return;
    }
    supplyWhatLacks(this.#forms, faulty, async (supplied) => {
      const reviewed = await review({ ...faulty.sheets, only: faulty.place, supplied: JSON.stringify(supplied) });
      settle();
      // Those of the whole text come again.
      const known = Object.values(this.#draft.warnings).flat();
      this.#take({ ...reviewed, warnings: reviewed.warnings.filter((each) => !known.includes(each)) }, faulty.sheets);
      this.show();
    });
  }

  #edit(place = this.#draft.combatants.length) {
    editSheet(this.#forms, this.#draft.combatants[place], null, (join) => this.#keep(join, place));
  }

  /** @param {Join} join @param {number} place */
  async #keep(join, place, onKept = () => {}) {
    const warnings = await requireFit(this.#ruleset, join);
    const { combatants, warnings: all } = this.#draft;
    const whose = `${combatants[place]?.name}'s sheet`;
    // What the import left out is no longer on the sheet, to be warned of again.
    const kept = new Set([...(all[whose] ?? []).filter((each) => /left out|not understood/.test(each)), ...warnings]);
    delete all[whose];
    if (kept.size) all[`${join.name}'s sheet`] = [...kept];
    combatants[place] = join;
    onKept();
    this.show();
  }
}
