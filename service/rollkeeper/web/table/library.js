// The campaign's library at the table: foes to add, things to grant or sell, and tables to roll on.

import { Library } from "../campaign/library.js";
import { change } from "../campaign/requests.js";
import { el, sentence } from "../common/dom.js";
import { LINK } from "../common/tokens.js";
import { button, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";

const STOCKED = "stocked { added { name } skipped { file name reason } warnings }";

/** @typedef {{label: string, input: HTMLInputElement, help?: string}} Question */

/** @param {string} label @param {object} attributes @param {string} [help] @returns {Question} */
const typed = (label, attributes, help) => ({ label, help, input: el("input", { autocomplete: "off", ...attributes }) });
/** @param {string} label @param {string} [help] */
const tick = (label, help) => typed(label, { type: "checkbox" }, help);
const howMany = () => typed("How many", { type: "number", min: 1, value: 1, required: "" });

/** Nobody is chosen at first. @param {Table} table @param {string} label @returns {Question} */
function someone({ now }, label, orTheParty = false) {
  const names = [...now.state.combatants].sort((one, other) => +one.npc - +other.npc).map(({ name }) => name);
  const input = el(
    "select",
    { required: "" },
    el("option"),
    orTheParty && el("option", { value: "party" }, "Each of the party"),
    names.map((name) => el("option", { value: name }, name)),
  );
  return { label, input };
}

/**
 * What can be done with an entry. Each has its questions, and makes its line's fields from the answers.
 * @param {Table} table @param {LibraryItem} item
 * @returns {{verb: string, command: string, asks: () => Record<string, Question>, fields: (given: Record<string, string>) => object}[]}
 */
function usesOf(table, { kind, name }) {
  if (kind === "table")
    return [
      {
        verb: "Roll",
        command: "rollOn",
        asks: () => ({ secret: tick("In secret", "Otherwise players can read the table's rows.") }),
        fields: (given) => ({ table: name, ...given }),
      },
    ];
  if (kind !== "thing")
    return [
      {
        verb: "Add",
        command: "add",
        asks: () => ({
          count: howMany(),
          side: typed("Side", { placeholder: "As on its sheet" }),
          hiddenSheet: tick("Hide its numbers from the players"),
          hidden: tick("It lies in wait, unseen"),
        }),
        fields: (given) => ({ name, ...given }),
      },
    ];
  return [
    {
      verb: "Grant",
      command: "grant",
      asks: () => ({
        target: someone(table, "To", true),
        count: typed("How many", { placeholder: "1" }, "A number, or dice such as 2d6."),
      }),
      fields: (given) => ({ item: name, ...given }),
    },
    {
      verb: "Sell",
      command: "trade",
      asks: () => ({
        target: someone(table, "To"),
        count: howMany(),
        pays: typed("Caps paid in all", { type: "number", min: 0 }, "Leave it empty to charge its price."),
      }),
      fields: ({ count, ...given }) => ({ buys: [`${name} x${count}`], ...given }),
    },
  ];
}

/** @param {Table} table */
export function showLibrary(table) {
  const link = table.seat.token;
  /** @param {LibraryItem} item */
  const toolsFor = (item) =>
    usesOf(table, item).map((use) => button(use.verb, () => ask(item, use), `${use.verb} ${item.name}`));

  /** @param {LibraryItem} item @param {ReturnType<typeof usesOf>[0]} use */
  function ask({ name, summary }, { verb, command, asks, fields }) {
    const questions = Object.entries(asks());
    async function send() {
      const given = questions
        .map(([key, { input }]) => [key, input.type === "checkbox" ? input.checked && "yes" : input.value.trim()])
        .filter(([, value]) => value);
      const words = Object.entries(fields(Object.fromEntries(given))).map(
        ([key, value]) => `${key}=${JSON.stringify(value)}`,
      );
      // The server spells it out from the library, so its entry is not what was sent.
      await table.send([command, ...words].join(" "), table.now.seq, null);
      inner.close();
      dialog.close();
    }
    const controls = questions.map(([key, { input, label, help }]) => field(input, { name: key, label, help }));
    const inner = openDialog(`${verb} ${name}`, el("p.fine", sentence(summary)), form(verb, send, controls));
  }

  const library = new Library({ id: LINK.exec(link)?.[1] ?? "", link }, toolsFor);
  const whose = someone(table, "Whose sheet and things");
  async function keep() {
    const input = { encounterId: table.seat.id, combatant: whose.input.value };
    await library.show((await change(link, "keepInLibrary", input, STOCKED)).stocked);
  }
  const keeping = form("Put them in the library", keep, field(whose.input, { name: "combatant", label: whose.label }));
  const dialog = openDialog("Library", library.element, el("details.fold", el("summary", "Add from this table"), keeping));
}
