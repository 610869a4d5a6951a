// Combatants who have yet to join: read from sheets or filled in, then looked over and mended.

import { ask } from "../common/api.js";
import { badge, el, fill, sentence, theirs } from "../common/dom.js";
import { counted } from "../common/words.js";
import { button, openDialog } from "../forms/dialog.js";
import { clearRefusal, field, form, showRefusal } from "../forms/field.js";
import { base64Of } from "./files.js";
import { summaryOf } from "./summary.js";

const IMPORT = `query Import($ruleset: String!, $text: String, $base64: String, $npc: Boolean, $side: String) {
  importSheets(ruleset: $ruleset, text: $text, base64: $base64, npc: $npc, side: $side) { warnings combatants { name json } }
}`;
const WARNINGS_IN_SIGHT = 3;

/**
 * @typedef {{name: string, side: string, npc?: boolean, count?: number, hidden?: boolean, hiddenSheet?: boolean, sheet: Record<string, unknown>}} Join
 * @typedef {{combatants: Join[], warnings: Record<string, string[]>, text: string}} Draft `warnings` are by whose sheets they came with.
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
  }

  async readPasted() {
    if (this.intake.ariaBusy === "true") return;
    if (!this.#text.value.trim()) throw new Error("Paste some sheets first.");
    await this.#read({ text: this.#text.value });
    this.#text.value = this.#draft.text = "";
    this.show();
  }

  show() {
    const { combatants, warnings } = this.#draft;
    fill(
      this.#status,
      combatants.length
        ? `${counted(combatants.length, "sheet")}, as understood. Press Edit to mend one.`
        : "Nobody yet.",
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
    );
    this.#onChange();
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

  /** @param {{text?: string, base64?: string}} sheets */
  async #read(sheets) {
    clearRefusal(this.intake);
    const told = {
      npc: [null, false, true][this.#whose.selectedIndex],
      side: this.#side.value.trim() || null,
    };
    this.#reading(true);
    const asking = ask(IMPORT, { ruleset: this.#ruleset, ...sheets, ...told });
    const { combatants, warnings } = await asking.finally(() => this.#reading(false));
    this.#draft.combatants.push(
      ...combatants.map((/** @type {{json: string}} */ { json }) => JSON.parse(json)),
    );
    const [first, ...others] = combatants.map((/** @type {{name: string}} */ { name }) => name);
    const whose = others.length ? `the sheets of ${first} and ${others.length} more` : `${first}'s sheet`;
    if (warnings.length) this.#draft.warnings[whose] = [...new Set([...(this.#draft.warnings[whose] ?? []), ...warnings])];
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

  #edit(place = this.#draft.combatants.length) {
    const before = this.#draft.combatants[place];
    const fields = this.#forms.fields(
      this.#forms.root.properties.combatants.items,
      before ?? { side: "players" },
    );
    const keep = async () => {
      const join = fields.read();
      await ask(IMPORT, { ruleset: this.#ruleset, text: JSON.stringify({ combatants: [join] }) });
      this.#draft.combatants[place] = join;
      dialog.close();
      this.show();
      this.#list.children[place].querySelector("button").focus();
    };
    const dialog = openDialog(
      before?.name ?? "A new combatant",
      form("Keep this sheet", keep, fields.element),
    );
  }
}
