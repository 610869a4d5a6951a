// Taking a seat in this tab, moving it to another device, and the GM's invitations.

import { address } from "../common/api.js";
import { badge, el, fill, theirs } from "../common/dom.js";
import { inBrowser } from "../common/storage.js";
import { TOKEN, keepToken, tokenFor } from "../common/tokens.js";
import { listed } from "../common/words.js";
import { button, copyable, download, openDialog } from "../forms/dialog.js";
import { field, form } from "../forms/field.js";
import { invitation, remembered, tableAddress } from "../seats/remembered.js";
import { mentionForm } from "./webhooks.js";

/** From an invitation, or the seat that the address names, or this tab's, or the last one used. @param {string} id */
export function findToken(id) {
  const invited = location.hash.includes("rks_") ? location.hash : null;
  if (invited) history.replaceState(null, "", location.pathname);
  if (invited && TOKEN.exec(invited)?.[1] !== id) {
    throw Object.assign(new Error("This invitation is cut short or altered. Ask the GM to send it again."), {
      code: "BAD_TOKEN",
    });
  }
  const held = remembered().filter((seat) => seat.id === id);
  const named = held.find(({ seat }) => seat === new URLSearchParams(location.search).get("seat"));
  return TOKEN.exec(invited ?? "")?.[0] ?? named?.token ?? tokenFor(id) ?? held[0]?.token ?? null;
}

/** So that the audit page and the receipts open as this seat too. @param {HeldSeat} seat */
export function settleIn(seat) {
  history.replaceState(history.state, "", tableAddress(seat) + location.hash);
  try {
    keepToken(seat.token);
  } catch {
    // With storage off the seat lasts until the page is left, which the page says.
  }
}

const onlyHere = () =>
  ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname) &&
  el(
    "p.note.warn",
    "Links from this address open only on this computer. For phones on your network, start the server with ",
    el("code", "ROLLKEEPER_HOST=0.0.0.0 make run"),
    ", and put this computer's network address in place of ",
    el("code", location.hostname),
    ".",
  );

/** @param {HeldSeat} seat @param {import("./receipts.js").Receipts} receipts */
export function showMySeat(seat, receipts) {
  const others = remembered().filter((other) => other.id === seat.id && other.seat !== seat.seat);
  const mine = receipts.kept.receipts;
  openDialog(
    `${seat.seat}'s seat`,
    copyable(
      "Your link, for another device",
      invitation(seat.token),
      "Whoever has it can act as you, so keep it private.",
    ),
    onlyHere(),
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

/** The server tells a token once, so the GM's browser keeps it. @param {HeldSeat} gm @param {string} seat @param {string} token */
export function keepInvitation(gm, seat, token) {
  inBrowser.set(`invitations ${gm.id} ${gm.seat}`, [...new Map(invitations(gm)).set(seat, token)]);
}

/** @param {HeldSeat} gm @returns {Map<string, string>} */
const invitations = (gm) => new Map(inBrowser.get(`invitations ${gm.id} ${gm.seat}`) ?? []);

/** @param {Standing["state"]} state */
export const unseated = ({ combatants, seats }) =>
  combatants.filter(
    ({ name, npc }) => !npc && !seats.some((seat) => !seat.revoked && seat.combatants.includes(name)),
  );

/** @param {Table} table */
export function showInvitations(table) {
  const [seated, waiting] = [el("ul.stack"), el("div.stack")];

  /** @param {string} command @param {object} fields */
  async function send(command, fields) {
    await table.send(JSON.stringify({ [command]: fields }), table.now.seq, { command, fields: [] });
    drawSeats();
  }

  /** @param {Seat} seat */
  function seatRow({ name, gm, combatants, revoked }) {
    const token = !revoked && invitations(table.seat).get(name);
    const about = el(
      "p",
      el("strong", theirs(name)),
      combatants.length > 0 && [" plays ", listed(combatants)],
      " ",
      gm && badge("gm", "GM"),
      revoked && badge("bad", "Revoked"),
    );
    return el(
      "li.invitation.stack.close",
      about,
      token
        ? copyable(`${name}'s link`, invitation(token))
        : form(
            `New link for ${name}`,
            () => send("reissueSeat", { name }),
            el("p.fine", "Any older link stops working."),
          ),
    );
  }

  function drawSeats() {
    fill(seated, table.now.state.seats.filter(({ name }) => name !== table.seat.seat).map(seatRow));
  }

  /** @param {Combatant} combatant */
  function inviter({ name }) {
    const player = el("input", { placeholder: name, autocomplete: "off" });
    async function invite() {
      await send("addSeat", { name: player.value.trim() || name, combatants: [name] });
      row.remove();
      seated.lastElementChild?.querySelector("button")?.focus();
    }
    const row = form("Invite", invite, field(player, { name: "name", label: `Who plays ${name}?` }));
    row.classList.add("inline");
    return row;
  }

  drawSeats();
  fill(waiting, unseated(table.now.state).map(inviter));
  const watching = !table.now.private && copyable("A link for spectators", address(`e/${table.seat.id}`));
  openDialog(
    "Invite players",
    el("p.fine", "Send each player their own link, in private. It needs no account."),
    onlyHere(),
    waiting,
    seated,
    watching,
  );
}
