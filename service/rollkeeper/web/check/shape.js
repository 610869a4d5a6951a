// The form of a ledger's lines. docs/players/ledger.md is the specification.

import { Flaw } from "./flaw.js";

const FORMAT = 1;
const MOST_SIDES = 1_000_000;

export const NO_HASH = "0".repeat(64);

const text = (value) => typeof value === "string";
const matching = (pattern) => (value) => text(value) && pattern.test(value);
const whole = (value) => Number.isSafeInteger(value) && value >= 0;
const object = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const listOf = (fits) => (value) => Array.isArray(value) && value.every(fits);
const someOf = (fits) => (value) => listOf(fits)(value) && value.length > 0;
const optional = (fits) => (value) => value === undefined || fits(value);
const record = (fields) => (value) => object(value) && misfit(fields, value) === undefined;

/** The first field that is wrong, missing or unknown. */
function misfit(fields, value) {
  const unknown = Object.keys(value).find((name) => !Object.hasOwn(fields, name));
  return unknown ?? Object.keys(fields).find((name) => !fields[name](value[name]));
}

const hash = matching(/^[0-9a-f]{64}$/);
const draw = record({
  sides: (sides) => whole(sides) && sides >= 1 && sides <= MOST_SIDES,
  face: whole,
  by: optional(text),
});
const deal = record({ card: hash, draws: someOf(draw) });

const SIGNED = {
  format: whole,
  encounter: matching(/^[a-z2-7]{24}$/),
  hash,
  signature: matching(/^[0-9a-f]{128}$/),
};

export const CLOSING = { ...SIGNED, closes: whole };

export const ENTRY = {
  ...SIGNED,
  seq: whole,
  prev: hash,
  time: whole,
  seat: (seat) => seat === null || text(seat),
  client: optional((client) => client === true),
  entropy: optional(matching(/^[!-~]{1,128}$/)),
  saw: optional(hash),
  key: optional(hash),
  card: optional(whole),
  seals: optional(listOf(hash)),
  round: optional(whole),
  command: optional((command) => object(command) && Object.keys(command).length === 1),
  events: listOf(object),
  deal: optional(deal),
  secret: optional(record({ kind: text, needs: someOf(whole), commitment: hash })),
  body: optional(record({ salt: hash, command: object, events: listOf(object), deal: optional(deal) })),
};

export function requireShape(fields, line, check) {
  if (line.format !== FORMAT) throw new Flaw(check, `It is not in format ${FORMAT}, which this page reads.`);
  const field = misfit(fields, line);
  if (field !== undefined) {
    throw new Flaw(
      check,
      `Its field ${JSON.stringify(field.slice(0, 40))} is malformed, missing or unknown.`,
    );
  }
}

/** The key of its command, which is public even when the command is not. */
export const kindOf = (entry) => entry.secret?.kind ?? Object.keys(entry.command)[0];

export const dealOf = (entry) => entry.deal ?? entry.body?.deal;
