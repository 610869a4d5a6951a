// The table: a seat's page, from which it plays.

import { address } from "../common/api.js";
import { byId, el, fill, theirs } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { askForToken, keepToken, wireTokenForm } from "../common/tokens.js";
import { warmUp } from "../common/warming.js";
import { offerFilters } from "../encounter/filters.js";
import { follow, showConnection } from "../encounter/live.js";
import { Log } from "../encounter/log.js";
import { mapOf } from "../encounter/map.js";
import { postButton } from "../encounter/posts.js";
import { Source } from "../encounter/source.js";
import { standingOf } from "../encounter/standing.js";
import { showBanner } from "../encounter/turn.js";
import { button } from "../forms/dialog.js";
import { forget, invitationPath, remembered } from "../seats/remembered.js";
import { showActing } from "./acting.js";
import { campaignButton, watchCampaign } from "./campaign.js";
import { Composer, compose } from "./composer.js";
import { controlsOf, waysOf } from "./controls.js";
import { gmToolsOf } from "./gm.js";
import { reopener } from "./keeping.js";
import { News } from "./news.js";
import { showDelay, trouble } from "./notices.js";
import { findToken, keepSeat, settleIn, showMySeat } from "./seating.js";
import { Table } from "./table.js";

const NO_SEAT =
  "This browser has no seat at this address. Open your invitation, or paste it here. " +
  "If you have the seat on another device or at another address, “My seat” there gives you a link.";
const NOTHING_KEPT = "This browser lets the page keep nothing, so save the link under “My seat” before you leave.";

// A person's invitation names the table at which it was made, and must serve after that table's time.
const invited = location.hash.includes("rkp_") && !location.search;
const id = (location.pathname.split("/").pop() ?? "").toLowerCase();
const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (byId(name));

/** @param {Table} table */
function showTurn({ now, mine, seatName }) {
  const { state, answersDue, title, rulesetTitle } = now;
  const awaited = (state.phase === "fighting" ? state.waitingFor : answersDue).filter((name) => mine.includes(name));
  showBanner(now, awaited);
  part("banner").classList.toggle("mine", awaited.length > 0);
  fill(part("about"), theirs(seatName), "'s seat · ", rulesetTitle);
  document.title = `${awaited.length ? "Your turn · " : ""}${title} · Rollkeeper`;
}

/** @param {Table} table */
function showState(table) {
  showTurn(table);
  // Buttons for a turn that has moved on wait for the new menu.
  part("acting").ariaBusy = String(table.awaitsMenu);
  redraw(part("standing"), standingOf(table, controlsOf(table)));
  const map = mapOf(table.now.state, table.menu.actor, waysOf(table));
  redraw(part("map"), map);
  part("map").hidden = !map;
  offerFilters(table.now.state);
  Composer.showChanges();
}

/** @param {Table} table */
function showMenu(table) {
  showActing(table);
  if (table.seat.gm) redraw(part("gm"), gmToolsOf(table));
  // The map and the pending questions have buttons too.
  showState(table);
}

/** @param {Table} table */
function showCustody(table) {
  const closed = table.custody.closed !== null;
  part("banner").hidden = part("acting").hidden = closed;
  part("gm").hidden = closed || !table.gm;
  if (table.gm) redraw(part("gm"), gmToolsOf(table));
}

/** @param {Table} table */
function showHeading(table) {
  const { now, seat } = table;
  fill(part("title"), theirs(now.title));
  fill(
    part("tools"),
    button("My seat", () => showMySeat(table)),
    campaignButton(table),
    el("a.button.small", { href: address(`e/${id}`) }, "Audit page"),
  );
  part("banner").hidden = part("encounter").hidden = false;
  part("gm").hidden = !seat.gm;
}

/** @param {Table} table */
function openLog(table) {
  /** @param {number} seq */
  function dispute(seq) {
    const action = table.offered("dispute");
    if (action) compose(table, action, { entry: String(seq) });
    else trouble(new Error("No dispute can be opened now."));
  }
  const tools = (/** @type {Entry} */ entry) => [
    postButton(table, entry),
    button("Dispute", () => dispute(entry.seq)),
  ];
  const log = new Log(table.source, () => table.now, trouble, tools);
  log.open();
  return log;
}

/** @param {string} token */
async function open(token) {
  const source = new Source(id, token, trouble);
  /** @type {Table} */
  const table = new Table(source, await Table.open(source), {
    toolsAreOpen: () => part("gm").querySelector("details[open]") !== null,
    onState: () => showState(table),
    onMenu: () => showMenu(table),
    onBusy(busy) {
      document.body.ariaBusy = String(busy);
      if (busy) trouble(null);
    },
    onDelay: showDelay,
    onCustody: () => showCustody(table),
    reopener: () => reopener(table),
    onResult: (seq) => news.showResult(seq).catch(trouble),
  });
  settleIn(table.seat);
  keepSeat(table)
    .then((kept) => {
      if (!kept) trouble(new Error(NOTHING_KEPT));
      watchCampaign(table, invited);
    })
    .catch(trouble);
  showHeading(table);
  showMenu(table);
  const renew = () => table.renewMenu().catch(trouble);
  document.addEventListener("visibilitychange", renew);
  part("gm").addEventListener("toggle", renew, { capture: true });
  // Another GM may have handed the table over, which writes no entry.
  part("gm").addEventListener("click", ({ target }) => target instanceof Element && target.matches("summary") && table.custody.read());
  table.custody.read();
  const log = openLog(table);
  const news = new News(table, (isNew) => log.markNew(isNew));
  news.load().catch(trouble);
  table
    .resume()
    .catch((error) => trouble(new Error(`About the command that you sent earlier: ${error.message}`)));
  await table.receipts.requireInLedger(source);
  await follow(source, table.now, (/** @type {Entry} */ entry, /** @type {Standing} */ standing) => {
    table.moveTo(standing).catch(trouble);
    news.arrived(entry).catch(trouble);
    log.arrived(entry);
    table.custody.arrived(entry);
  }).catch(async (error) => {
    if (error.code === "STATE_CHANGED") await table.receipts.requireInLedger(source);
    throw error;
  });
  await table.custody.read();
}

async function begin() {
  const token = await findToken(id);
  if (!token)
    throw Object.assign(new Error(NO_SEAT), {
      code: "BAD_TOKEN",
    });
  await open(token).catch((error) => {
    if (invited && ["UNKNOWN_ENCOUNTER", "ARCHIVED", "NO_SEAT"].includes(error.code))
      return location.replace(address(invitationPath(token)));
    if (error.code === "NO_SEAT") return location.replace(address(`e/${keepToken(token, id)}`));
    if (error.code === "BAD_TOKEN")
      remembered()
        .filter((seat) => seat.token === token)
        .forEach(forget);
    throw error;
  });
}

warmUp();
wireTokenForm(id);
// An invitation to the table that is already open changes only the fragment.
addEventListener("hashchange", () => /rk[sp]_/.test(location.hash) && location.reload());
begin().catch((error) => {
  if (part("encounter").hidden)
    fill(
      part("title"),
      error.code === "BAD_TOKEN" ? "This takes an invitation" : "This table cannot be shown",
    );
  else showConnection("bad", "Stopped");
  part("acting").hidden = part("gm").hidden = part("banner").hidden = true;
  if (error.code === "BAD_TOKEN") askForToken(id, error.message);
  else trouble(error);
});
