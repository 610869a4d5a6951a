// A seat's token, kept for this tab only.

import { byId, say } from "./dom.js";

export const TOKEN = /rks_([a-z2-7]{24})_[0-9]{1,10}_[0-9a-f]{40}/;
export const LINK = /rkp_([a-z2-7]{24})_[0-9]{1,10}_[0-9a-f]{40}/;

/** Whether it is a person's link to a campaign, which serves as their token at each of its tables. */
export const isLink = (token) => LINK.test(token);

const slot = (encounter) => `rollkeeper token ${encounter}`;

export function tokenFor(encounter) {
  try {
    return sessionStorage.getItem(slot(encounter));
  } catch {
    // Storage is switched off, and a spectator needs none.
    return null;
  }
}

/** Keep the token in some text, and return the id of its encounter, which must be `expected` if given. */
export function keepToken(pasted, expected) {
  const text = pasted.replace(/\s/g, "");
  const [token, encounter] = TOKEN.exec(text) ?? [expected && LINK.exec(text)?.[0], expected];
  if (!token) throw new Error("That is not a seat's token or a person's link, which hold rks_ or rkp_. Check that it is whole.");
  if (expected && encounter !== expected) throw new Error("That token is for another encounter.");
  try {
    sessionStorage.setItem(slot(encounter), token);
  } catch {
    throw new Error("This browser lets the page keep nothing. Allow site data to use a token.");
  }
  return encounter;
}

export function forgetToken(encounter) {
  if (tokenFor(encounter)) sessionStorage.removeItem(slot(encounter));
}

export function wireTokenForm(encounter) {
  byId("token-form").addEventListener("submit", (event) => {
    event.preventDefault();
    try {
      keepToken(byId("token").value, encounter);
      location.reload();
    } catch (error) {
      say(byId("token-error"), error.message);
    }
  });
}

export function askForToken(encounter, why) {
  forgetToken(encounter);
  byId("token-form").hidden = false;
  say(byId("token-error"), why);
  byId("token").focus();
}
