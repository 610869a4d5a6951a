// A table's place in its campaign: moving into one, and moving on to the next encounter.

import { change, foundCampaign, moveIn } from "../campaign/requests.js";
import { reminderToSave } from "../campaign/saving.js";
import { address } from "../common/api.js";
import { byId, el, fill, sentence } from "../common/dom.js";
import { onWaking } from "../common/retry.js";
import { isLink } from "../common/tokens.js";
import { PARTY } from "../encounter/custody.js";
import { button, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";
import { addressAs, campaignPath, heldLinks } from "../seats/campaigns.js";
import { forget, invitationPath, randomHex } from "../seats/remembered.js";
import { showLibrary } from "./library.js";
import { trouble } from "./notices.js";

const NEXT = "query Next($id: ID!) { encounter(id: $id) { custody { nextId } } }";
// Moving on adds no entry to this ledger, so nothing is pushed.
const ASK_EVERY_MS = 15_000;

/** For a GM. @param {Table} table */
export const campaignToolsOf = (table) =>
  isLink(table.seat.token)
    ? [button("Library", () => showLibrary(table)), button("Next encounter", () => askForNext(table).catch(trouble))]
    : button("Put in a campaign", () => askWhichCampaign(table));

/** @param {Table} table */
export const campaignButton = ({ seat: { token } }) =>
  isLink(token) && el("a.button.small", { href: addressAs(campaignPath(token), token) }, "Campaign");

/**
 * Tell the seat when the party has moved on, since what it does here afterwards is not carried on.
 * @param {Table} table @param {boolean} invited Whether an invitation has just opened it, which is to lead to today's table.
 */
export function watchCampaign(table, invited) {
  const { token } = table.seat;
  const notes = fill(byId("reminder"), reminderToSave(token));
  const watching = new AbortController();
  async function check() {
    const { nextId } = (await table.source.read(NEXT)).custody;
    if (nextId && invited) return location.replace(address(invitationPath(token)));
    invited = false;
    if (!nextId || watching.signal.aborted) return;
    watching.abort();
    const way = isLink(token)
      ? el("a.button.small.primary", { href: addressAs(`t/${nextId}`, token) }, "Go to the next encounter")
      : el("span", "Ask the GM for your link to the campaign.");
    notes.append(el("p.note.gm.prompt", el("span", "The party has moved on. What happens here is not carried on."), way));
  }
  const checkBetweenFights = () =>
    watching.signal.aborted || document.hidden || table.now.state.phase === "fighting" || check().catch(() => {});
  onWaking(checkBetweenFights, watching.signal);
  if (isLink(token)) setInterval(checkBetweenFights, ASK_EVERY_MS);
  if (invited) check().catch(() => {});
  else checkBetweenFights();
}

/** @param {string[]} leftBehind */
const staying = (leftBehind) =>
  leftBehind.length > 0 &&
  el(
    "div.note.warn",
    el("strong", "These stay behind:"),
    leftBehind.map((words) => el("p", sentence(words))),
  );

/** @param {Table} table */
async function askForNext({ source, seat: { id, token } }) {
  /** @type {string[]} */
  const foreseen = JSON.parse((await source.read(PARTY)).party).leftBehind ?? [];
  const title = el("input", { required: "", autocomplete: "off" });
  async function next() {
    const input = { encounterId: id, title: title.value.trim() };
    const { encounter, leftBehind } = await change(token, "nextEncounter", input, "encounter { id } leftBehind");
    const href = addressAs(`t/${encounter.id}`, token);
    const news = staying(leftBehind.filter((/** @type {string} */ words) => !foreseen.includes(words)));
    if (news) element.replaceWith(news, el("a.button.primary", { href }, "Go to the next encounter"));
    else location.assign(href);
  }
  const carried =
    "The party and the NPCs on its side go on, with their things and wounds. So do the seats, house rules and notifications. Everyone else stays here.";
  const element = form(
    "Open the next encounter",
    next,
    el("p", carried),
    staying(foreseen),
    field(title, { name: "title", label: "Title" }),
  );
  openDialog("Next encounter", element);
}

/** @param {Table} table */
function askWhichCampaign({ seat, seatName, now }) {
  const [ruleset, requestId] = [now.ruleset.split("/")[0], randomHex()];
  const mine = heldLinks().filter((held) => held.gm && held.ruleset === ruleset);
  const choice = el(
    "select",
    el("option", "A new one"),
    mine.map(({ title }) => el("option", title)),
  );
  async function move() {
    const link =
      mine[choice.selectedIndex - 1]?.link ??
      (await foundCampaign({ title: now.title, ruleset, founder: seatName, requestId }));
    await moveIn(link, seat.id, seat.token);
    forget(seat);
    location.replace(`${addressAs(`t/${seat.id}`, link)}#${link}`);
  }
  const gain = "A campaign has a library, and one link for each person that opens all of its tables. The players' present links go on working here.";
  openDialog("Put in a campaign", form("Move this table", move, el("p", gain), field(choice, { name: "", label: "Campaign" })));
}
