// An encounter's page.

import { address, fetchLedger } from "../common/api.js";
import { byId, el, fill, say, theirs } from "../common/dom.js";
import { redraw } from "../common/redraw.js";
import { askForToken, forgetToken, tokenFor, wireTokenForm } from "../common/tokens.js";
import { postButton } from "./posts.js";
import { Custody } from "./custody.js";
import { showFairness } from "./fairness.js";
import { chosenDice, offerFilters } from "./filters.js";
import { conditionsOf, metersOf } from "./gauges.js";
import { follow, showConnection } from "./live.js";
import { Log } from "./log.js";
import { mapOf } from "./map.js";
import { Source } from "./source.js";
import { standingOf, trayOf } from "./standing.js";
import { throttled } from "./throttle.js";
import { showBanner } from "./turn.js";

// The report reads the whole ledger.
const FAIRNESS_REST_MS = 10_000;

const id = location.pathname.split("/").pop().toLowerCase();
const source = new Source(id, tokenFor(id), (error) => say(byId("trouble"), error?.message));
const view = { source, now: null, gm: false };
const log = new Log(
  source,
  () => view.now,
  trouble,
  (entry) => postButton(view, entry),
);
const custody = new Custody(source, `e/${id}`, {
  showsState: true,
  isGm: () => view.gm,
  onChange: () => (byId("banner").hidden = !view.now || Boolean(custody.closed && !custody.testimony)),
});
const recountSoon = throttled(recount, FAIRNESS_REST_MS);

function trouble(error) {
  if (error.code === "BAD_TOKEN") askForToken(id, error.message);
  else say(byId("trouble"), error.message);
}

function stand(encounter) {
  const { state } = (view.now = encounter);
  showBanner(encounter);
  redraw(byId("standing"), standingOf(view));
  redraw(byId("scene"), metersOf(state.meters), el("p.tools", conditionsOf(state.conditions)), trayOf(state));
  byId("map").hidden = !fill(byId("map"), mapOf(state)).hasChildNodes();
  offerFilters(state);
}

async function recount() {
  const whose = byId("whose").value;
  try {
    const report = await source.fairness(chosenDice());
    if (whose === byId("whose").value) showFairness(report);
  } catch (error) {
    fill(byId("fairness"), el("p.fine", error.message));
    if (["UNAVAILABLE", "RATE_LIMITED"].includes(error.code)) recountSoon();
  }
}

function onEntry(entry, encounter) {
  stand(encounter);
  log.arrived(entry);
  custody.arrived(entry);
  // Only the server knows what the report counts, and almost any entry of a GM's can change it.
  recountSoon();
}

async function download() {
  const href = URL.createObjectURL(await (await fetchLedger(id, source.token)).blob());
  el("a", { href, download: `${id}.jsonl` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function verifyLatest() {
  const { entries } = await source.page({});
  location.assign(address(`r/${entries.at(-1).receipt}`));
}

function changeSeat() {
  if (!source.token) return askForToken(id, null);
  forgetToken(id);
  location.reload();
}

function showHeading({ title, rulesetTitle, viewerSeat, private: isPrivate }) {
  document.title = `${title} · Rollkeeper`;
  fill(byId("title"), theirs(title));
  const seenBy = viewerSeat !== null && [" · seen by ", theirs(viewerSeat)];
  fill(byId("about"), isPrivate ? "Private encounter" : "Encounter", " · ", rulesetTitle, seenBy);
  if (viewerSeat !== null) fill(byId("seat"), "Leave the seat");
  Object.assign(byId("play"), { href: address(`t/${id}`), hidden: viewerSeat === null });
  if (view.gm) fill(byId("download"), "Download, with secrets");
  byId("tools").hidden = byId("banner").hidden = byId("encounter").hidden = false;
}

async function open() {
  const standing = await source.standing();
  view.gm = standing.state.seats.some(({ name, gm }) => gm && name === standing.viewerSeat);
  stand(standing);
  showHeading(standing);
  byId("whose").addEventListener("change", recount);
  byId("seat").addEventListener("click", changeSeat);
  byId("download").addEventListener("click", () => download().catch(trouble));
  byId("verify").addEventListener("click", () => verifyLatest().catch(trouble));
  log.open();
  custody.read();
  recountSoon();
  await follow(source, standing, onEntry);
  await custody.read();
}

wireTokenForm(id);
open().catch((error) => {
  if (view.now) showConnection("bad", "Stopped");
  else
    fill(
      byId("title"),
      error.code === "BAD_TOKEN" ? "This takes a seat's token" : "This encounter cannot be shown",
    );
  trouble(error);
  custody.read();
});
