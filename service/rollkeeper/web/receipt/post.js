// A pasted post, set beside the entries that it tells of. A receipt vouches for them, and not for its words.

import { address, ask } from "../common/api.js";
import { dice } from "../common/dice.js";
import { badge, byId, el, fill, sentence } from "../common/dom.js";
import { EVENTS, secrecyOf, toldOf } from "../common/events.js";
import { retried } from "../common/retry.js";

const MOST_ENTRIES = 100;
const ENTRIES = `query Posted($id: ID!, $from: Int!, $to: Int!, $after: String!, $count: Int!) {
  encounter(id: $id) {
    seq
    post(fromSeq: $from, toSeq: $to)
    ledger(after: $after, first: $count) { nodes { seq receipt draws { sides face } ${EVENTS} } }
  }
}`;
const MARKUP = /\[\/?(?:b|i|url|quote)(?:=[^\]]*)?\]|[*\\]|^(?:\s*>)+/gim;
const ENTRY_LEAD = /^#(\d+)(?: \([^)]*#\d+\))?/;
const STANDING_LEAD = /^(HP|Next)(?: as of #(\d+))?:/;
const OTHER_LEAD = /^(?:Follow|Left out to fit|Receipt):/;

/** Words and signed numbers alone, which survive any forum's markup and wrapping. @param {string} text */
const gist = (text) => (text.normalize("NFKC").match(/[-+−]?\p{N}+|\p{L}+/gu) ?? []).join(" ");

/** @typedef {{lead: string, asOf?: string, points: string[]}} StateLine A line on HP, or on who is next. */

/** What a post says of each entry, point by point, and of how things stand. @param {string} post */
function pointsIn(post) {
  /** @type {Map<number, string[]>} */
  const entries = new Map();
  /** @type {StateLine[]} */
  const standing = [];
  /** @type {string[]} */
  let points = [];
  for (const line of post
    .replace(MARKUP, "")
    .split("\n")
    .map((each) => each.trim())) {
    const [lead, state] = [ENTRY_LEAD.exec(line), STANDING_LEAD.exec(line)];
    if (lead) {
      points = entries.get(Number(lead[1])) ?? [];
      entries.set(Number(lead[1]), points);
      points.push(line.slice(lead[0].length));
    } else if (state) {
      points = [line.slice(state[0].length)];
      standing.push({ lead: state[1], asOf: state[2], points });
    } else if (OTHER_LEAD.test(line)) points = [];
    else if (line.startsWith("·")) points.push(line.slice(1));
    else points.push(`${points.pop() ?? ""} ${line}`);
  }
  return { entries, standing };
}

/** A shortened post leaves out some combatants' HP, so each is compared alone. @param {StateLine} line */
const partsOf = ({ lead, points }) => points.join(" ").split(lead === "HP" ? /(?<=\)),/ : "\n");

/** What a line says that the server's own does not. @param {StateLine} line @param {StateLine[]} genuine */
function straysIn(line, genuine) {
  const sayings = genuine.filter(({ lead }) => lead === line.lead).flatMap(partsOf);
  return partsOf(line)
    .filter((part) => !sayings.map(gist).includes(gist(part)))
    .map((part) => `${line.lead}: ${part.trim()}`);
}

/**
 * @param {string} pasted
 * @param {{encounter: string, seq: number}} receipt
 * @param {string | null} token
 */
export async function comparePost(pasted, { encounter, seq }, token) {
  const { entries: claimed, standing } = pointsIn(pasted);
  const covered = [...claimed.keys()].filter((each) => each <= seq && each > Math.max(0, seq - MOST_ENTRIES));
  const uncovered = [...claimed.keys()].filter((each) => !covered.includes(each));
  if (!covered.length)
    return conclude(
      "warn",
      "Only the receipt was checked",
      "The words around it were not compared with the ledger.",
    );
  const from = Math.min(...covered);
  const range = { id: encounter, from, to: seq, after: String(from - 1), count: seq - from + 1 };
  const { seq: head, post, ledger } = await retried(() => ask(ENTRIES, range, token));
  const genuine = pointsIn(post);
  /** @type {(Entry & {strays: string[]})[]} */
  const entries = ledger.nodes.map((/** @type {Entry} */ entry) => {
    // A post that was shortened to fit has headlines without their working.
    const sayings = [
      ...(genuine.entries.get(entry.seq) ?? []),
      ...entry.events.flatMap(({ headline, text }) => [headline, text]),
    ];
    const strays = (claimed.get(entry.seq) ?? []).filter((point) => !sayings.map(gist).includes(gist(point)));
    return { ...entry, strays };
  });
  // The server tells how things stand now, and not how they stood at an earlier entry.
  const current = standing.filter(({ asOf = seq }) => Number(asOf) === head);
  const wrong = current.flatMap((line) => straysIn(line, genuine.standing));
  if (wrong.length || entries.some(({ strays }) => strays.length)) {
    conclude(
      "bad",
      "The post differs from the ledger",
      "Go by the entries below. A post also differs if a long note was shortened, or a secret has been revealed since.",
    );
  } else if (uncovered.length) {
    conclude(
      "warn",
      "Only part of the post was compared",
      `This receipt's post cannot hold #${uncovered.join(", #")}.`,
    );
  } else if (current.length < standing.length) {
    conclude(
      "warn",
      "The post's entries match, but its HP and Next lines were not compared",
      "Play has gone on since it was written, and the server tells only how things stand now.",
    );
  } else
    conclude(
      "good",
      "The post matches the ledger",
      "That is as the server words it. Anything written before or after the post was not compared.",
    );
  byId("post")?.append(
    el(
      "ol.card.posted",
      entries.map((entry) => row(entry, claimed.has(entry.seq))),
      wrong.length > 0 && standingRow(wrong, genuine.standing),
    ),
  );
}

/** @param {string} tone @param {string} headline @param {string} words */
function conclude(tone, headline, words) {
  fill(
    byId("post"),
    el(`div.verdict.${tone}`, { role: "status" }, el("h2", headline), el("p", words)),
  ).hidden = false;
}

/** @param {string[]} wrong @param {StateLine[]} genuine */
const standingRow = (wrong, genuine) =>
  el(
    "li",
    el("p.meta", "How things stand"),
    wrong.map((part) => el("p.error", "The post says: ", sentence(part))),
    genuine.map(({ lead, points }) => el("p", sentence(`${lead}:${points.join(" ")}`))),
  );

/** @param {Entry & {strays: string[]}} entry @param {boolean} posted */
function row(entry, posted) {
  const { seq, receipt, draws, strays } = entry;
  return el(
    "li",
    el(
      "p.meta",
      el("a", { href: address(`r/${receipt}`) }, `Entry ${seq}`),
      !posted && badge("warn", "Not in the post"),
      secrecyOf(entry),
    ),
    strays.map((point) => el("p.error", "The post says: ", sentence(point))),
    toldOf(entry),
    draws.length > 0 && dice(draws, { most: 12 }),
  );
}
