// The home page's lists: this browser's campaigns, and its tables with whose turn it is at each.

import { readCampaign } from "../campaign/requests.js";
import { ask } from "../common/api.js";
import { badge, byId, el, fill } from "../common/dom.js";
import { onWaking } from "../common/retry.js";
import { moment } from "../common/words.js";
import { button, openDialog } from "../forms/dialog.js";
import { form } from "../forms/field.js";
import { addressAs, campaignPath, forgetLink, heldLinks } from "../seats/campaigns.js";
import { forget, remembered, tableAddress } from "../seats/remembered.js";
import { TURN, byUrgency, tableRow, turnOf } from "./turns.js";

const AT_A_TABLE = `query Turn($id: ID!) { encounter(id: $id) { ${TURN} } }`;
/** @type {Record<string, string>} */
const GONE = { UNKNOWN_ENCOUNTER: "Erased", ARCHIVED: "Archived", BAD_TOKEN: "The link has ended" };

/** What each seat's token, or person's link, opens. @type {Map<string, Turn[]>} */
const turns = new Map();
/** Why one opens nothing. It is not forgotten, since its table may come back. @type {Map<string, string>} */
const ended = new Map();

export function showMine() {
  draw();
  onWaking(check, new AbortController().signal);
}

async function check() {
  draw();
  /** @param {string} token @param {Promise<Turn[]>} asking */
  const note = (token, asking) =>
    asking.then(
      (found) => turns.set(token, found) && ended.delete(token),
      (error) => GONE[error.code] && ended.set(token, GONE[error.code]) && turns.delete(token),
    );
  const tablesOf = async (/** @type {string} */ link) => (await readCampaign(link, `encounters { ${TURN} }`)).encounters;
  await Promise.all([
    ...remembered().map(({ id, token }) => note(token, Promise.all([ask(AT_A_TABLE, { id }, token)]))),
    ...heldLinks().map(({ link }) => note(link, tablesOf(link))),
  ]);
  draw();
}

function draw() {
  const inCampaigns = heldLinks().flatMap(({ link, gm }) =>
    (turns.get(link) ?? []).map((turn) => ({
      turn,
      over: Boolean(turn.custody.closed),
      row: tableRow(addressAs(`t/${turn.id}`, link), turn.title, { name: turn.viewerSeat, gm }, turnOf(turn)),
    })),
  );
  const alone = remembered()
    .filter(({ id, seat }) => !inCampaigns.some(({ turn }) => turn.id === id && turn.viewerSeat === seat))
    .map((seat) => {
      const [why, turn] = [ended.get(seat.token), turns.get(seat.token)?.[0]];
      const status = why ? badge("bad", why) : turn ? turnOf(turn) : moment(seat.used);
      const forgetting = () => confirmForgetting("seat", seat, () => forget(seat));
      const tool = button("Forget", forgetting, `Forget ${seat.seat}'s seat at ${seat.title}`);
      const row = tableRow(tableAddress(seat), seat.title, { name: seat.seat, gm: seat.gm }, status, tool);
      return { turn, over: Boolean(why || turn?.custody.closed), row };
    });
  const tables = [...inCampaigns, ...alone].sort((one, other) => byUrgency(one.turn, other.turn));
  const rows = (/** @type {boolean} */ over) => tables.filter((each) => each.over === over).map(({ row }) => row);
  list("tables", rows(false));
  list("ended", rows(true));
  list("campaigns", heldLinks().map(campaignRow));
}

/** @param {string} id @param {unknown[]} rows */
function list(id, rows) {
  fill(byId(id), rows).parentElement.hidden = !rows.length;
}

/** @param {import("../seats/campaigns.js").Held} held */
function campaignRow(held) {
  const { link, title, name } = held;
  const forgetting = () => confirmForgetting("link", held, () => forgetLink(link));
  const tool = button("Forget", forgetting, `Forget ${name}'s link to ${title}`);
  return tableRow(addressAs(campaignPath(link), link), title, held, ended.has(link) && badge("bad", ended.get(link)), tool);
}

/** @param {string} what @param {{title: string, gm: boolean}} of @param {() => void} forgetIt */
function confirmForgetting(what, { title, gm }, forgetIt) {
  const wayBack = gm
    ? `Unless you have the ${what} somewhere else too, only the host can give it back.`
    : "The GM can send you a new link.";
  function act() {
    forgetIt();
    dialog.close();
    draw();
  }
  const warning = el("p", `The game goes on, and this browser loses its way in. ${wayBack}`);
  const dialog = openDialog(title, form(`Forget this ${what}`, act, warning));
}
