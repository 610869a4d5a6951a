// The seats that this browser holds, and links that carry one to another browser.

import { address } from "../common/api.js";
import { inBrowser, inTab } from "../common/storage.js";
import { TOKEN, isLink } from "../common/tokens.js";
import { addressAs, campaignPath } from "./campaigns.js";

/** @typedef {{id: string, seat: string, token: string, title: string, gm: boolean, used: number}} Remembered */

const KEPT_BY_NAME = ["invitations", "pending"];

/** Latest first. @returns {Remembered[]} */
export const remembered = () => inBrowser.get("seats") ?? [];

/** The entry that added a seat, by which it is known whatever it is called. @param {string} token */
export const seatNumber = (token) => Number(token.split("_")[2]);

/** @param {HeldSeat} one @param {HeldSeat} other */
const isSame = (one, other) => one.id === other.id && seatNumber(one.token) === seatNumber(other.token);

/** @param {HeldSeat} seat */
const allBut = (seat) => remembered().filter((other) => !isSame(seat, other));

/** Returns whether it will outlast the page. @param {Omit<Remembered, "used">} seat */
export function remember(seat) {
  const renamed = remembered().find((other) => isSame(seat, other) && other.seat !== seat.seat);
  for (const kind of renamed ? KEPT_BY_NAME : []) {
    const old = `${kind} ${seat.id} ${renamed?.seat}`;
    inBrowser.set(`${kind} ${seat.id} ${seat.seat}`, inBrowser.get(old));
    inBrowser.set(old, null);
  }
  return inBrowser.set("seats", [{ ...seat, used: Date.now() }, ...allBut(seat)]);
}

/** Receipts stay: they give no rights, and may be needed as evidence. @param {HeldSeat} seat */
export function forget(seat) {
  inBrowser.set("seats", allBut(seat));
  for (const kind of KEPT_BY_NAME) inBrowser.set(`${kind} ${seat.id} ${seat.seat}`, null);
  inTab.set(`token ${seat.id}`, null);
}

/** @param {HeldSeat} seat */
export const tableAddress = ({ id, seat, token }) =>
  isLink(token) ? addressAs(`t/${id}`, token) : address(`t/${id}?${new URLSearchParams({ seat })}`);

/** A browser never sends the fragment to a server. @param {string} token */
export const invitationPath = (token) =>
  `${isLink(token) ? campaignPath(token) : `t/${TOKEN.exec(token)?.[1]}`}#${token}`;

/** 128 random bits. `randomUUID` is missing over plain HTTP. */
export const randomHex = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
