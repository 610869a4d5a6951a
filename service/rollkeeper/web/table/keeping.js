// What keeps a table's evidence safe: its witness, its founder, and deleting it.

import { el, theirs } from "../common/dom.js";
import { exportsOf } from "../encounter/custody.js";
import { button, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";
import { mutate } from "./mutating.js";

const DELETING =
  "It closes for everyone at once. For 30 days its players can still read and download it, and you can reopen it. " +
  "Then it is erased for good.";
const WITNESSING =
  "A witness is another Rollkeeper, run by somebody else, that takes part in every roll and keeps its own copy of what " +
  "players see. Then not even you can choose a die or roll again unseen. While it cannot be reached, nothing rolls.";
const REMOVING =
  "Its removal shows in the ledger for ever. If it has answered for a roll that was not made, it holds that against this table.";

/**
 * A dialog for one request that changes the table's custody.
 * @param {Table} table @param {string} title @param {string} verb @param {() => Promise<unknown>} request @param {...unknown} children
 */
function askFirst(table, title, verb, request, ...children) {
  async function act() {
    await request();
    await table.custody.read();
    dialog.close();
    scrollTo(0, 0);
  }
  const dialog = openDialog(title, form(verb, act, children));
  return dialog;
}

/** @param {Table} table */
export function keeping(table) {
  const { founder } = table.custody;
  const remove = () => mutate(table.seat, "deleteEncounter");
  const confirm = () => askFirst(table, "Delete this table", "Delete it", remove, el("p", DELETING)).classList.add("grave");
  return el(
    "div.stack.close",
    exportsOf(table.source, true),
    founder === table.seatName
      ? [button("Hand over to another GM", () => handOver(table)), button("Delete this table", confirm)]
      : el("p.fine", "Only its founder, ", theirs(founder), ", can delete this table."),
  );
}

/** For its founder. @param {Table} table */
export const reopener = (table) =>
  table.custody.founder === table.seatName &&
  form("Reopen it", () => mutate(table.seat, "reopenEncounter").then(() => table.custody.read()));

/** @param {Table} table */
function handOver(table) {
  const title = "Hand over this table";
  const others = table.now.state.seats.filter(({ name, gm, revoked }) => gm && !revoked && name !== table.seatName);
  if (!others.length) return openDialog(title, el("p", "There is no other GM. Seat one first, with “Add a seat” under Seats."));
  const heir = el(
    "select",
    { required: "" },
    el("option"),
    others.map(({ name }) => el("option", { value: name }, name)),
  );
  const help = "They alone can then delete the table, and they can revoke your seat. Only they can hand it back.";
  const request = () => mutate(table.seat, "handOverEncounter", { seat: heir.value });
  return askFirst(table, title, "Hand it over", request, field(heir, { name: "seat", label: "Its new founder", help }));
}

/** @param {Table} table */
export async function showWitness(table) {
  await table.custody.read();
  const { witness } = table.custody;
  if (witness) {
    const remove = () => mutate(table.seat, "removeWitness");
    const who = el("p", "This table's witness is ", theirs(witness.url), ".");
    const cost = witness.costOfRemoving && el("p.note.bad", witness.costOfRemoving);
    return askFirst(table, "Witness", "Remove the witness", remove, who, el("p", REMOVING), cost).classList.add("grave");
  }
  const url = el("input", { inputmode: "url", required: "", autocomplete: "off", placeholder: "https://dice.example.org" });
  const key = el("input", { autocomplete: "off", placeholder: "rkc_…" });
  askFirst(
    table,
    "Witness",
    "Add the witness",
    () => mutate(table.seat, "addWitness", { url: url.value, key: key.value.trim() || null }),
    el("p", WITNESSING),
    field(url, { name: "url", label: "Its address" }),
    field(key, { name: "key", label: "Its client key", help: "Only if whoever runs it gave you one." }),
  );
}
