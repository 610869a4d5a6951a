// The campaign links that this browser holds.

import { address, ask } from "../common/api.js";
import { inBrowser } from "../common/storage.js";
import { LINK } from "../common/tokens.js";

/** @typedef {{link: string, id: string, title: string, ruleset: string, name: string, gm: boolean, saved?: boolean}} Held */

export const ABOUT_A_CAMPAIGN = "id title ruleset viewer { name gm }";

/** Latest first. @returns {Held[]} */
export const heldLinks = () => inBrowser.get("campaigns") ?? [];

/** Whose link it is. It is no secret, and outlasts the link. @param {string} link */
export const personOf = (link) => link.split("_").slice(1, 3).join("_");

/** @param {string} link */
const allBut = (link) => heldLinks().filter((held) => personOf(held.link) !== personOf(link));

/** Only for one that the server has accepted, or an old link would take the place of a new. @param {string} link @param {Campaign} campaign */
export function holdLink(link, { id, title, ruleset, viewer }) {
  const saved = heldLinks().find((held) => held.link === link)?.saved;
  const held = { link, id, title, ruleset, name: viewer.name, gm: viewer.gm, saved };
  inBrowser.set("campaigns", [held, ...allBut(link)]);
  return /** @type {Held} */ (held);
}

/** @param {string} link */
export const markSaved = (link) =>
  inBrowser.set(
    "campaigns",
    heldLinks().map((held) => (held.link === link ? { ...held, saved: true } : held)),
  );

/** @param {string} link */
export const forgetLink = (link) => inBrowser.set("campaigns", allBut(link));

/** A page as that person. @param {string} path @param {string} link @param {Record<string, string>} [more] */
export const addressAs = (path, link, more) =>
  address(`${path}?${new URLSearchParams({ ...more, person: personOf(link) })}`);

/** @param {string} link */
export const campaignPath = (link) => `c/${LINK.exec(link)?.[1]}`;

/** The link of the person whom this page's address names. */
export function linkInAddress() {
  const named = new URLSearchParams(location.search).get("person");
  return heldLinks().find(({ link }) => personOf(link) === named)?.link;
}

/** A private encounter does not say which campaign it is in, so each link is tried. @param {string} id */
export function linkThatOpens(id) {
  const opens = (/** @type {Held} */ { link }) =>
    ask("query Opens($id: ID!) { encounter(id: $id) { id } }", { id }, link).then(
      () => link,
      () => null,
    );
  return Promise.all(heldLinks().map(opens)).then((links) => links.find(Boolean));
}
