// Searching a campaign's library, and filling it from files.

import { ask, postTo } from "../common/api.js";
import { badge, el, fill, say, sentence, theirs } from "../common/dom.js";
import { holdTaps } from "../common/taps.js";
import { counted } from "../common/words.js";
import { field, form } from "../forms/field.js";
import { base64Of } from "../setup/files.js";

const SHOWN = 20;
const SEARCH = `query Search($search: String!, $kinds: [EntryKind!]) {
  campaign { library(search: $search, kinds: $kinds, first: ${SHOWN + 1}) { kind name listedIn summary } }
}`;
const SHELVES = { "": "Everything", "sheet group": "Foes", thing: "Things", table: "Roll tables" };
/** @type {Record<string, string>} */
const KINDS = { group: "group of foes", table: "roll table", weapons: "weapon", items: "item" };
const TYPING_PAUSE_MS = 150;
// What the server's 8 MiB come to, before base 64.
const MOST_BYTES = 6_000_000;

/** @typedef {{added: LibraryItem[], skipped: {file: string, name: string | null, reason: string}[], warnings: string[]}} Stocked */

/** A path, or a warning that begins with one, without its folders. @param {string} path */
const lastOf = (path) => path.replace(/^[^:]*\//, "");

export class Library {
  #text = el("input", { type: "search", autocomplete: "off", autocapitalize: "none" });
  #shelf = el(
    "select",
    Object.entries(SHELVES).map(([value, label]) => el("option", { value }, label)),
  );
  #found = el("ul.listing");
  #aboutFound = el("p.fine", { role: "status" });
  #report = el("div.stack.close", { role: "status" });
  #held;
  #toolsFor;
  #searches = 0;

  /** @param {{id: string, link: string}} held @param {(item: LibraryItem) => unknown} toolsFor */
  constructor(held, toolsFor) {
    this.#held = held;
    this.#toolsFor = toolsFor;
    let typing = 0;
    const input = () => {
      clearTimeout(typing);
      typing = setTimeout(() => this.search(), TYPING_PAUSE_MS);
    };
    this.element = el(
      "div.stack",
      el("div.tools", this.#chooser("Add files or a zip"), this.#chooser("Add a folder", true)),
      this.#pasteBox(),
      this.#report,
      el(
        "div.fields",
        { input },
        field(this.#text, { name: "", label: "Search the library" }),
        field(this.#shelf, { name: "", label: "Among" }),
      ),
      this.#found,
      this.#aboutFound,
    );
    this.search();
  }

  async search() {
    const [mine, search] = [++this.#searches, this.#text.value.trim()];
    const kinds = this.#shelf.value ? this.#shelf.value.split(" ") : null;
    /** @type {LibraryItem[]} */
    let items = [];
    let words =
      search || kinds
        ? "The library has nothing like that."
        : "The library is empty. It takes foes' sheets, gear and roll tables: from Foundry, a spreadsheet or YAML.";
    try {
      items = (await ask(SEARCH, { search, kinds }, this.#held.link)).library;
      if (items.length) words = items.length > SHOWN ? "There are more. Type more of the name." : "";
    } catch (/** @type {any} */ error) {
      words = error.message;
    }
    if (mine !== this.#searches) return;
    const row = (/** @type {LibraryItem} */ item) =>
      el(
        "li",
        el(
          "div",
          theirs(item.name),
          " ",
          badge("plain", KINDS[item.listedIn ?? item.kind] ?? item.listedIn ?? item.kind),
          el("p.fine", sentence(item.summary)),
        ),
        el("span.tools", this.#toolsFor(item)),
      );
    fill(this.#found, items.slice(0, SHOWN).map(row));
    holdTaps(this.#found);
    say(this.#aboutFound, words);
  }

  /** @param {Stocked} stocked */
  show({ added, skipped, warnings }) {
    /** @param {string} summary @param {string[]} lines */
    const folded = (summary, lines, open = false) =>
      lines.length > 0 &&
      el(
        "details.fold",
        { open: open && "" },
        el("summary", sentence(summary)),
        el(
          "ul.stack.close.fine",
          lines.map((line) => el("li", sentence(line.replaceAll("`", "")))),
        ),
      );
    fill(
      this.#report,
      el(`p.note.${added.length ? "good" : "warn"}`, `${counted(added.length, "entry", "entries")} went in.`),
      [...new Set(skipped.map(({ reason }) => reason))].map((why) => {
        const some = skipped.filter(({ reason }) => reason === why);
        const names = some.map(({ file, name }) => (name ? `${name}, in ${lastOf(file)}` : file));
        return folded(`${some.length} skipped: ${why.replaceAll("`", "")}`, names, skipped.length <= SHOWN);
      }),
      folded(counted(warnings.length, "warning"), warnings.map(lastOf)),
    );
    return this.search();
  }

  #pasteBox() {
    const placeholder = "d20, Result, Thing, Count\n1-10, Only dust\n11-20, , caps, 2d20";
    const [text, name] = [el("textarea", { rows: 5, required: "", placeholder }), el("input", { autocomplete: "off" })];
    const add = async () => {
      const file = new File([text.value], `${name.value.trim().replaceAll("/", " ") || "Pasted"}.txt`);
      if ((await this.#upload([file]))?.skipped.length === 0) element.reset();
    };
    const element = form(
      "Add it",
      add,
      field(text, { name: "", label: "A roll table, rows of gear from a spreadsheet, or foes' sheets" }),
      field(name, { name: "", label: "For a roll table, its name" }),
    );
    return el("details.fold", el("summary", "Type or paste"), element);
  }

  /** @param {string} label */
  #chooser(label, folder = false) {
    const change = () =>
      this.#upload([...input.files])
        .catch((error) => fill(this.#report, el("p.error", sentence(error.message))))
        .finally(() => (input.value = ""));
    const input = el("input.unseen", { type: "file", multiple: "", webkitdirectory: folder && "", change });
    return el("label.button.small.chooser", input, label);
  }

  /** @param {File[]} chosen */
  async #upload(chosen) {
    if (!chosen.length) return null;
    if (chosen.reduce((bytes, { size }) => bytes + size, 0) > MOST_BYTES)
      throw new Error("Those files come to more than 6 MB. Zip them, or add them in parts.");
    say(this.#report, `Reading ${counted(chosen.length, "file")}…`);
    const files = await Promise.all(
      chosen.map(async (file) => ({ name: file.webkitRelativePath || file.name, base64: await base64Of(file) })),
    );
    const { id, link } = this.#held;
    /** @type {Stocked} */
    const stocked = await postTo(`v1/campaigns/${id}/library`, { files }, link);
    await this.show(stocked);
    return stocked;
  }
}
