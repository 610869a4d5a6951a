// A campaign's page: its tables, and for a GM its people and its library.

import { address } from "../common/api.js";
import { byId, el, fill, say, theirs } from "../common/dom.js";
import { onWaking, retried } from "../common/retry.js";
import { LINK } from "../common/tokens.js";
import { button, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";
import { TURN, tableRow, turnOf } from "../home/turns.js";
import { addressAs, forgetLink, heldLinks, holdLink, linkInAddress } from "../seats/campaigns.js";
import { Links } from "../table/links.js";
import { Library } from "./library.js";
import { People } from "./people.js";
import { change, readCampaign } from "./requests.js";
import { reminderToSave, waysToKeep } from "./saving.js";

/** @typedef {import("../seats/campaigns.js").Held} Held */

const NO_LINK = "This browser has no link to this campaign. Open yours, or paste it on the home page.";
const CUT_SHORT = "This link is cut short or altered. Ask the GM to send it again.";
const KEEPING =
  "This page's address now holds your link. Use the browser's menu to bookmark it or to add it to your home screen, and do not share it.";

const id = (location.pathname.split("/").pop() ?? "").toLowerCase();
const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (byId(name));
/** @param {Error | null} error */
const trouble = (error) => say(part("trouble"), error?.message);

async function open() {
  const sent = LINK.exec(location.hash);
  if (location.hash.includes("rkp_") && sent?.[1] !== id) throw new Error(CUT_SHORT);
  const link = sent?.[0] ?? linkInAddress() ?? heldLinks().find((held) => held.id === id)?.link;
  if (!link) throw new Error(NO_LINK);
  // An app on a home screen has storage of its own, so its address must hold the link.
  const keeping = new URLSearchParams(location.search).has("keep");
  history.replaceState(null, "", keeping ? `${location.pathname}#${link}` : location.pathname);

  const campaign = await retried(() => readCampaign(link, `encounters { ${TURN} }`), trouble);
  const held = holdLink(link, campaign);
  const [only, ...more] = campaign.encounters;
  if (!keeping) history.replaceState(null, "", addressAs(`c/${id}`, link));
  if (sent && !keeping && !held.gm && only && !more.length)
    return location.replace(`${addressAs(`t/${only.id}`, link)}#${link}`);

  showTitle(held);
  fill(part("reminder"), keeping ? el("p.note.gm", KEEPING) : reminderToSave(link));
  fill(
    part("tools"),
    button("My link", () => openDialog("Your link", waysToKeep(link))),
  );
  showTables(part("tables"), held, campaign.encounters);
  /** @param {string} list @param {boolean} past */
  const renew = (list, past) =>
    readCampaign(link, `encounters(past: ${past}) { ${TURN} }`).then(
      ({ encounters }) => showTables(part(list), held, encounters),
      trouble,
    );
  onWaking(() => renew("tables", false), new AbortController().signal);
  part("earlier").addEventListener("toggle", () => renew("past", true));
  if (held.gm) showGmsParts(held);
  part("campaign").hidden = false;
}

/** @param {Held} held */
function showTitle({ title, name }) {
  document.title = `${title} · Rollkeeper`;
  fill(part("title"), theirs(title));
  fill(part("about"), "A campaign · ", theirs(name));
}

/** @param {HTMLElement} list @param {Held} held @param {Turn[]} tables */
function showTables(list, { link, gm }, tables) {
  const row = (/** @type {Turn} */ turn) =>
    tableRow(addressAs(`t/${turn.id}`, link), turn.title, { name: turn.viewerSeat, gm }, turnOf(turn));
  fill(list, tables.length ? tables.map(row) : el("li.fine", "There are none."));
}

/** @param {Held} held */
function showGmsParts(held) {
  const { link, ruleset } = held;
  const links = new Links();
  const library = new Library(held, (item) => button("Remove", () => remove(item), `Remove ${item.name}`));
  /** @param {LibraryItem} item */
  function remove({ name, kind }) {
    async function act() {
      await change(link, "removeFromLibrary", { name, kind });
      dialog.close();
      await library.search();
    }
    const dialog = openDialog(name, form("Remove it", act, el("p", "What is already at a table stays there.")));
  }
  part("tools").append(
    el("a.button.small", { href: addressAs("new", link, { system: ruleset }) }, "New table"),
    button("Rename or delete", () => showSettings(held)),
  );
  part("people").append(links.note, new People(link, links).element);
  part("library").append(library.element);
  part("people").hidden = part("library").hidden = false;
}

/** @param {Held} held */
function showSettings(held) {
  const title = el("input", { value: held.title, required: "", autocomplete: "off" });
  async function retitle() {
    await change(held.link, "retitleCampaign", { title: title.value.trim() });
    showTitle(Object.assign(held, holdLink(held.link, await readCampaign(held.link))));
    dialog.close();
  }
  async function remove() {
    await change(held.link, "deleteCampaign", {});
    forgetLink(held.link);
    location.replace(address(""));
  }
  const warning = el("p", "Its library and its links go for good. Its tables must have been erased first.");
  const dialog = openDialog(
    held.title,
    form("Rename it", retitle, field(title, { name: "title", label: "Title" })),
    el("details.fold", el("summary", "Delete the campaign"), form("Delete it for good", remove, warning)),
  );
}

addEventListener("hashchange", () => location.hash.includes("rkp_") && location.reload());
open().catch((error) => {
  fill(part("title"), "This campaign cannot be shown");
  trouble(error);
});
