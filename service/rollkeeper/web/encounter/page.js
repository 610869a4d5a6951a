// An encounter's page.

import { address, fetchLedger } from "../common/api.js";
import { byId, el, fill, say, theirs } from "../common/dom.js";
import { askForToken, forgetToken, tokenFor, wireTokenForm } from "../common/tokens.js";
import { postButton } from "./posts.js";
import { showFairness } from "./fairness.js";
import { chosenDice, offerFilters, offerKinds, onFilters, restoreFilters } from "./filters.js";
import { follow } from "./live.js";
import { Log } from "./log.js";
import { Source } from "./source.js";
import { showStanding } from "./standing.js";
import { throttled } from "./throttle.js";

// The report reads the whole ledger.
const FAIRNESS_REST_MS = 10_000;
const COUNTED_EVENTS = new Set(["undone", "overridden", "resealed", "revealed", "secretKept"]);

const id = location.pathname.split("/").pop().toLowerCase();
const source = new Source(id, tokenFor(id), (error) => say(byId("trouble"), error?.message));
const log = new Log(
  source,
  () => standing,
  trouble,
  ({ seq }) => postButton(source, seq),
);
const recountSoon = throttled(recount, FAIRNESS_REST_MS);
let standing;

function trouble(error) {
  if (error.code === "BAD_TOKEN") askForToken(id, error.message);
  else say(byId("trouble"), error.message);
}

function stand(encounter) {
  standing = encounter;
  showStanding(encounter);
  offerFilters(encounter.state);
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
  if (entry.draws.length || entry.events.some(({ type }) => COUNTED_EVENTS.has(type))) recountSoon();
}

function connection(tone, words) {
  byId("connection").className = `badge lamp ${tone}`;
  if (byId("connection").textContent !== words) fill(byId("connection"), words);
}

function onConnection(live) {
  if (!live) return connection("warn", "Reconnecting");
  if (byId("connection").matches(".warn")) say(byId("trouble"), null);
  connection("good", "Live");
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

function showHeading({ title, ruleset, viewerSeat, state, private: isPrivate }) {
  document.title = `${title} · Rollkeeper`;
  fill(byId("title"), theirs(title));
  const seenBy = viewerSeat !== null && [" · seen by ", theirs(viewerSeat)];
  fill(byId("about"), isPrivate ? "Private encounter" : "Encounter", " · ", ruleset, seenBy);
  if (viewerSeat !== null) fill(byId("seat"), "Leave the seat");
  Object.assign(byId("play"), { href: address(`t/${id}`), hidden: viewerSeat === null });
  if (state.seats.some(({ name, gm }) => gm && name === viewerSeat))
    fill(byId("download"), "Download, with secrets");
  byId("tools").hidden = byId("encounter").hidden = false;
}

async function open() {
  stand(await source.standing());
  showHeading(standing);
  onFilters((filters) => log.show(filters));
  byId("whose").addEventListener("change", recount);
  byId("seat").addEventListener("click", changeSeat);
  byId("download").addEventListener("click", () => download().catch(trouble));
  byId("verify").addEventListener("click", () => verifyLatest().catch(trouble));
  source.commands(standing.ruleset).then(offerKinds, trouble);
  const filters = restoreFilters();
  if (Object.keys(filters).length || !log.goToAnchor()) log.show(filters);
  recountSoon();
  await follow(source, standing, { onEntry, onConnection });
}

wireTokenForm(id);
open().catch((error) => {
  if (standing) connection("bad", "Stopped");
  else
    fill(
      byId("title"),
      error.code === "BAD_TOKEN" ? "This takes a seat's token" : "This encounter cannot be shown",
    );
  trouble(error);
});
