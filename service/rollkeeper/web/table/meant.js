// What a command was meant to say, and whether an entry says it.

const PAIR = /(\w+)=("(?:\\.|[^"\\])*"|\S+)/g;
const BEGINS_WITH_DICE = /^[\s(]*\d*\s*c?d(\d|%|[fc]\b)/i;

/**
 * @typedef {{key: string, holds?: unknown, usual?: unknown}} Field
 *   With no `holds` it was left out. `usual` is what an entry means by leaving it out.
 * @typedef {{command: string, fields: Field[]}} Meant
 */

/** @param {Pick<Action, "command" | "line" | "parameters">} action @param {Map<string, unknown>} values @returns {Meant} */
export function meantBy({ command, line, parameters }, values = new Map()) {
  const inLine = [...line.matchAll(PAIR)].map(([, key, text]) => {
    const holds = text.startsWith('"') ? JSON.parse(text) : text;
    return { key, holds, usual: key === "actor" ? null : holds };
  });
  // The server respells and fills in an object, so only one that was never sent can be judged.
  const asked = parameters
    .filter(({ kind, name }) => kind !== "object" || values.get(name) === undefined)
    .map(({ name, required, default: usual }) => ({
      key: name,
      holds: values.get(name),
      usual: required ? null : usual,
    }));
  return { command, fields: [...inLine, ...asked] };
}

/** In words, or null if there is none. @param {Record<string, any>[]} commands Those of its entries. @param {Meant} meant */
export function differenceFrom(commands, { command: kind, fields }) {
  // A ruling comes after what it reveals.
  const held = commands.find((command) => !command.reveal || kind === "reveal")?.[kind];
  if (!held) return "holds another command than you sent";
  const speltOut = [
    // A saved roll is typed by its name, and entered as its dice and its owner's.
    ...(kind === "roll" && held.actor && !BEGINS_WITH_DICE.test(sent(fields, "notation"))
      ? ["notation", "label", "actor"]
      : []),
    // A thing from the library or the catalogue is entered whole.
    ...(kind === "grant" && !held.item && Object.values(held).some(Array.isArray) ? ["item", "count"] : []),
    // A ware's name may be completed from the library.
    ...(kind === "trade" ? ["buys"] : []),
    // Each of several who join at once gets a number, and an entry.
    ...(commands.length > 1 ? ["name", "count", "revealRoll"] : []),
  ];
  const changed = fields.find(({ key, holds, usual }) => {
    if (speltOut.includes(key)) return false;
    return holds === undefined ? key in held : !same(holds, held[key] ?? usual);
  });
  if (!changed) return null;
  return changed.holds === undefined
    ? `holds a ${changed.key} that you did not send`
    : `holds another ${changed.key} than you sent`;
}

/** @param {Field[]} fields @param {string} name */
const sent = (fields, name) => String(fields.find(({ key }) => key === name)?.holds);

/** @param {string} name */
const letters = (name) => name.toLowerCase().replace(/[^\p{L}]/gu, "");

/** @param {any} text A value as a line has it. @param {any} held @returns {boolean} */
function same(text, held) {
  if (Array.isArray(text))
    return held?.length === text.length && text.every((each, place) => same(each, held[place]));
  if (typeof held === "boolean") return text === (held ? "yes" : "no");
  if (typeof held === "number") return Number(text) === held;
  if (held?.x !== undefined) return same(text.split(","), [held.x, held.y]);
  // A perk is entered whole, under its proper name.
  if (held?.name) return [[text, held.name], [held.name, text]].some(([whole, part]) => letters(whole).includes(letters(part)));
  return text === held;
}
