// Taking a seat in this tab, moving it to another device, and the GM's invitations.

import { People } from "../campaign/people.js";
import { readCampaign } from "../campaign/requests.js";
import { waysToKeep } from "../campaign/saving.js";
import { ask } from "../common/api.js";
import { badge, el, fill, theirs } from "../common/dom.js";
import { retried } from "../common/retry.js";
import { inBrowser } from "../common/storage.js";
import { holdTaps } from "../common/taps.js";
import { LINK, TOKEN, isLink, keepToken, tokenFor } from "../common/tokens.js";
import { listed } from "../common/words.js";
import { button, download, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";
import { heldLinks, holdLink, linkInAddress, linkThatOpens } from "../seats/campaigns.js";
import { invitationPath, remember, remembered, seatNumber, tableAddress } from "../seats/remembered.js";
import { Links } from "./links.js";
import { mentionForm } from "./webhooks.js";

/** From an invitation, or the seat that the address names, or this tab's, or the last one used. @param {string} id */
export async function findToken(id) {
  const invited = /rk[sp]_/.test(location.hash) ? location.hash : "";
  const link = invited ? LINK.exec(invited)?.[0] : linkInAddress();
  if (invited) history.replaceState(null, "", location.pathname);
  if (link) return link;
  if (invited && TOKEN.exec(invited)?.[1] !== id) {
    throw Object.assign(new Error("This invitation is cut short or altered. Ask the GM to send it again."), {
      code: "BAD_TOKEN",
    });
  }
  const held = remembered().filter((seat) => seat.id === id);
  const named = held.find(({ seat }) => seat === new URLSearchParams(location.search).get("seat"));
  return TOKEN.exec(invited)?.[0] ?? named?.token ?? tokenFor(id) ?? held[0]?.token ?? linkThatOpens(id);
}

/** So that the audit page and the receipts open as this seat too. @param {HeldSeat} seat */
export function settleIn(seat) {
  history.replaceState(history.state, "", tableAddress(seat) + location.hash);
  try {
    keepToken(seat.token, seat.id);
  } catch {
    // With storage off the seat lasts until the page is left, which the page says.
  }
}

/** Returns whether it will outlast the page. A person's link is kept once, for all its tables. @param {Table} table */
export async function keepSeat({ seat, now }) {
  if (!isLink(seat.token)) return remember({ ...seat, title: now.title });
  if (!heldLinks().some(({ link }) => link === seat.token)) holdLink(seat.token, await readCampaign(seat.token));
  return inBrowser.set("campaigns", heldLinks());
}

/** @param {Table} table */
export function showMySeat({ seat, seatName, receipts }) {
  const others = remembered().filter((other) => other.id === seat.id && other.seat !== seat.seat);
  const mine = receipts.kept.receipts;
  openDialog(
    `${seatName}'s seat`,
    waysToKeep(seat.token),
    el(
      "div.tools",
      mine.length > 0 &&
        button(`Save my receipts (${mine.length})`, () =>
          download(`receipts-${seat.id}.txt`, `${mine.join("\n")}\n`),
        ),
      others.map((other) =>
        el("a.button.small", { href: tableAddress(other) }, "Play as\u00a0", theirs(other.seat)),
      ),
    ),
    mentionForm(seat),
  );
}

/** The server tells a token once, so the GM's browser keeps it. @param {HeldSeat} gm @param {string} token */
export function keepInvitation(gm, token) {
  const tokens = invitations(gm).set(seatNumber(token), token);
  inBrowser.set(`invitations ${gm.id} ${gm.seat}`, [...tokens]);
}

/** @param {string} seatId */
const numberOf = (seatId) => Number(seatId.split("/").pop());

/** By the numbers of their seats. @param {HeldSeat} gm */
function invitations(gm) {
  /** @type {[unknown, string][]} */
  const kept = inBrowser.get(`invitations ${gm.id} ${gm.seat}`) ?? [];
  return new Map(kept.map(([, token]) => [seatNumber(token), token]));
}

/** Its seat may have been reissued on another device. @param {string} id @param {string} token */
const stillWorks = (id, token) =>
  retried(() => ask("query Works($id: ID!) { encounter(id: $id) { id } }", { id }, token)).then(
    () => true,
    (error) => error.code !== "BAD_TOKEN",
  );

/** @param {Standing["state"]} state */
export const unseated = ({ combatants, seats }) =>
  combatants.filter(
    ({ name, npc }) => !npc && !seats.some((seat) => !seat.revoked && seat.combatants.includes(name)),
  );

/** @param {Table} table @param {string | null} fresh A token that was just issued. */
export function showInvitations(table, fresh = null) {
  const [seated, waiting, links] = [el("ul.stack"), el("div.stack"), new Links()];
  const { id, token: own } = table.seat;
  const seatCalled = (/** @type {string} */ name) => table.now.state.seats.find((seat) => seat.name === name);
  const people = isLink(own) ? new People(own, links, table) : null;
  /** @type {Map<string, boolean>} */
  const works = new Map(fresh ? [[fresh, true]] : []);

  /** @param {string} command @param {object} fields */
  async function send(command, fields) {
    const line = JSON.stringify({ [command]: fields });
    fresh = (await table.send(line, table.now.seq, { command, fields: [] })).token;
    works.set(fresh ?? "", true);
    drawSeats();
  }

  /** @param {string} name @param {string | undefined} token */
  function wayIn(name, token) {
    if (token && !works.has(token)) return el("p.fine", "Checking its link…");
    if (token && works.get(token)) return links.to(`${name}'s link`, invitationPath(token), { unfolded: token === fresh });
    const why = token ? "Its link was replaced on another device." : "This browser does not hold its link.";
    const warning = el("p.fine", `${why} With a new one, any older link stops working.`);
    return form(`New link for ${name}`, () => send("reissueSeat", { name }), warning);
  }

  /** @param {Seat} seat */
  function seatRow({ id, name, gm, combatants, revoked }) {
    const token = revoked ? undefined : invitations(table.seat).get(numberOf(id));
    const about = el(
      "p",
      el("strong", theirs(name)),
      combatants.length > 0 && [" plays ", listed(combatants)],
      " ",
      gm && badge("gm", "GM"),
      revoked && badge("bad", "Revoked"),
    );
    return el("li.invitation.stack.close", about, wayIn(name, token));
  }

  function drawSeats() {
    const held = invitations(table.seat);
    // A person's link is all that their seat needs.
    const needsOwnLink = (/** @type {Seat} */ { id, name }) => !people?.has(name) || held.get(numberOf(id)) === fresh;
    const others = table.now.state.seats.filter(({ name }) => ![table.seatName, table.custody.witness?.seat].includes(name));
    fill(seated, others.filter(needsOwnLink).map(seatRow));
    holdTaps(seated);
  }

  /** @param {People} people @param {string} person @param {string} character */
  async function seatPerson(people, person, character) {
    const { name } = await people.add(person);
    await table.refresh();
    await send("assignSeat", { name, combatants: [...(seatCalled(name)?.combatants ?? []), character] });
    people.draw();
  }

  /** @param {Combatant} combatant */
  function inviter({ name }) {
    const player = el("input", { placeholder: name, autocomplete: "off" });
    async function invite() {
      const theirName = player.value.trim() || name;
      await (people ? seatPerson(people, theirName, name) : send("addSeat", { name: theirName, combatants: [name] }));
      row.remove();
      [...(people?.element ?? seated).querySelectorAll(".invitation")].pop()?.querySelector("button")?.focus();
    }
    const row = form("Invite", invite, field(player, { name: "name", label: `Who plays ${name}?` }));
    row.classList.add("inline");
    return row;
  }

  if (people) people.ready.then(drawSeats);
  else drawSeats();
  const kept = [...invitations(table.seat).values()].filter((token) => token !== fresh);
  if (kept.length) Promise.all(kept.map(async (token) => works.set(token, await stillWorks(id, token)))).then(drawSeats);
  fill(waiting, unseated(table.now.state).map(inviter));
  openDialog(
    "Invite players",
    el("p.fine", "Send each player their own link in private, or let them scan its code. It needs no account."),
    links.note,
    waiting,
    people?.element,
    seated,
    !table.now.private && links.to("A link for spectators", `e/${id}`),
  );
}
