// The table: a seat's page, from which it plays.

import { address } from "../common/api.js";
import { dice } from "../common/dice.js";
import { badge, byId, el, fill, say, theirs } from "../common/dom.js";
import { told } from "../common/events.js";
import { askForToken, wireTokenForm } from "../common/tokens.js";
import { warmUp } from "../common/warming.js";
import { news } from "../encounter/entry.js";
import { offerFilters, offerKinds, onFilters, restoreFilters } from "../encounter/filters.js";
import { follow } from "../encounter/live.js";
import { Log } from "../encounter/log.js";
import { postButton } from "../encounter/posts.js";
import { Source } from "../encounter/source.js";
import { button } from "../forms/dialog.js";
import { forget, remember, remembered } from "../seats/remembered.js";
import { redraw, showActing } from "./acting.js";
import { compose } from "./composer.js";
import { STANDING } from "./documents.js";
import { gmToolsOf } from "./gm.js";
import { mapOf } from "./map.js";
import { findToken, settleIn, showMySeat } from "./seating.js";
import { showTurn, standingOf } from "./standing.js";
import { Table } from "./table.js";

const id = (location.pathname.split("/").pop() ?? "").toLowerCase();
const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (byId(name));

/** @param {Refusal | null} error */
const trouble = (error) => say(part("trouble"), error?.message);

/** @param {string} tone @param {string} words */
function connection(tone, words) {
  part("connection").className = `badge lamp ${tone}`;
  if (part("connection").textContent !== words) fill(part("connection"), words);
}

const sending = part("sending");

/** @param {Error | null} error */
function showDelay(error) {
  // An open dialog covers all that is outside it.
  ((error && document.querySelector("dialog[open]")) || document.querySelector("main"))?.append(sending);
  fill(sending, error && "No answer yet. Your command is being sent again, and will count only once.");
}

/** @param {Table} table */
function showState(table) {
  showTurn(table);
  // Buttons for a turn that has moved on wait for the new menu.
  part("acting").ariaBusy = String(table.awaitsMenu);
  redraw(part("standing"), standingOf(table));
  const map = mapOf(table);
  redraw(part("map"), map);
  part("map").hidden = !map;
  offerFilters(table.now.state);
}

/** @param {Table} table */
function showMenu(table) {
  showActing(table);
  if (table.seat.gm) redraw(part("gm"), gmToolsOf(table));
  // The map and the pending questions have buttons too.
  showState(table);
}

/** On a phone the log is far below. @param {Entry} entry */
function showLatest(entry) {
  const secret = entry.secret && !entry.sealed && badge("secret", "Hidden from players");
  const heading = el(
    "p.meta",
    el("a", { href: `#entry-${entry.seq}` }, `Just now: #${entry.seq}, in full`),
    secret,
  );
  fill(
    part("latest"),
    heading,
    el("div.told", news(entry).map(told)),
    entry.draws.length > 0 && dice(entry.draws, { most: 12 }),
  ).hidden = false;
}

/** @param {Table} table */
function showHeading({ now, seat, receipts }) {
  fill(part("title"), theirs(now.title));
  fill(part("about"), theirs(seat.seat), "'s seat · ", now.ruleset);
  fill(
    part("tools"),
    button("My seat", () => showMySeat(seat, receipts)),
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
  const tools = (/** @type {Entry} */ { seq }) => [
    postButton(table.source, seq, table.seat.gm),
    button("Dispute", () => dispute(seq)),
  ];
  const log = new Log(table.source, () => table.now, trouble, tools);
  onFilters((/** @type {object} */ filters) => log.show(filters));
  table.source.commands(table.now.ruleset).then(offerKinds, trouble);
  const filters = restoreFilters();
  if (Object.keys(filters).length || !log.goToAnchor()) log.show(filters);
  return log;
}

/** @param {string} token */
async function open(token) {
  const source = new Source(id, token, trouble, STANDING);
  const table = new Table(source, await Table.open(source), {
    toolsAreOpen: () => part("gm").querySelector("details[open]") !== null,
    onState: () => showState(table),
    onMenu: () => showMenu(table),
    onBusy(busy) {
      document.body.ariaBusy = String(busy);
      if (busy) trouble(null);
    },
    onDelay: showDelay,
  });
  settleIn(table.seat);
  if (!remember({ ...table.seat, title: table.now.title }))
    trouble(
      new Error(
        "This browser lets the page keep nothing, so save the link under “My seat” before you leave.",
      ),
    );
  showHeading(table);
  showMenu(table);
  const renew = () => table.renewMenu().catch(trouble);
  document.addEventListener("visibilitychange", renew);
  part("gm").addEventListener("toggle", renew, { capture: true });
  const log = openLog(table);
  table
    .resume()
    .catch((error) => trouble(new Error(`The command that you sent earlier was refused. ${error.message}`)));
  await table.receipts.requireInLedger(source);
  await follow(source, table.now, {
    onConnection: (/** @type {boolean} */ live) =>
      live ? connection("good", "Live") : connection("warn", "Reconnecting"),
    onEntry(/** @type {Entry} */ entry, /** @type {Standing} */ standing) {
      showLatest(entry);
      table.moveTo(standing).catch(trouble);
      log.arrived(entry);
    },
  }).catch(async (error) => {
    if (error.code === "STATE_CHANGED") await table.receipts.requireInLedger(source);
    throw error;
  });
}

async function begin() {
  const token = findToken(id);
  if (!token)
    throw Object.assign(new Error("This browser has no seat here. Open your invitation, or paste it here."), {
      code: "BAD_TOKEN",
    });
  await open(token).catch((error) => {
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
addEventListener("hashchange", () => location.hash.includes("rks_") && location.reload());
begin().catch((error) => {
  if (part("encounter").hidden)
    fill(
      part("title"),
      error.code === "BAD_TOKEN" ? "This takes an invitation" : "This table cannot be shown",
    );
  else connection("bad", "Stopped");
  part("acting").hidden = part("gm").hidden = part("banner").hidden = true;
  if (error.code === "BAD_TOKEN") askForToken(id, error.message);
  else trouble(error);
});
