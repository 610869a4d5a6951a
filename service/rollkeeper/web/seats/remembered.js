// The seats that this browser holds, and links that carry one to another browser.

import { address } from "../common/api.js";
import { inBrowser, inTab } from "../common/storage.js";
import { TOKEN } from "../common/tokens.js";

/** @typedef {{id: string, seat: string, token: string, title: string, gm: boolean, used: number}} Remembered */

/** Latest first. @returns {Remembered[]} */
export const remembered = () => inBrowser.get("seats") ?? [];

/** @param {{id: string, seat: string}} one */
const allBut = ({ id, seat }) => remembered().filter((other) => other.id !== id || other.seat !== seat);

/** Returns whether it will outlast the page. @param {Omit<Remembered, "used">} seat */
export const remember = (seat) => inBrowser.set("seats", [{ ...seat, used: Date.now() }, ...allBut(seat)]);

/** Receipts stay: they give no rights, and may be needed as evidence. @param {{id: string, seat: string}} seat */
export function forget(seat) {
  inBrowser.set("seats", allBut(seat));
  for (const kind of ["invitations", "pending"]) inBrowser.set(`${kind} ${seat.id} ${seat.seat}`, null);
  inTab.set(`token ${seat.id}`, null);
}

/** @param {{id: string, seat: string}} seat */
export const tableAddress = ({ id, seat }) => address(`t/${id}?${new URLSearchParams({ seat })}`);

/** A browser never sends the fragment to a server. @param {string} token */
export const invitation = (token) => address(`t/${TOKEN.exec(token)?.[1]}#${token}`);

/** 128 random bits. `randomUUID` is missing over plain HTTP. */
export const randomHex = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
