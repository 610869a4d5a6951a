// The front page: start a table, go to whatever was pasted, or check a file.

import { findReceipts, readReceipt } from "../check/receipt.js";
import { takeFiles } from "../proof/drop.js";
import { proveFile } from "../proof/proof.js";
import { address } from "../common/api.js";
import { byId, el, fill, say } from "../common/dom.js";
import { inTab } from "../common/storage.js";
import { LINK, TOKEN, keepToken } from "../common/tokens.js";
import { showMine } from "./mine.js";
import { offerTables } from "./tables.js";

const ENCOUNTER = /(?:^|\/[et]\/|\/encounters\/)([a-z2-7]{24})(?![a-z0-9])(#entry-[0-9]+)?/;

/** The receipt's page compares whatever words came with it. */
function receiptPath(receipt, text) {
  inTab.set("pasted", { receipt, text });
  return `r/${receipt}`;
}

function offerReceipts(found, pasted) {
  const links = [...found].map(([receipt, [, , seq]]) =>
    el("a.button.small", { href: address(`r/${receipt}`), click: () => receiptPath(receipt, pasted) }, `Entry ${seq}`),
  );
  fill(byId("receipts"), el("span", `That holds ${found.size} receipts. Check which?`), links);
}

function pathFor(pasted) {
  const [link, campaign] = LINK.exec(pasted.replace(/\s/g, "")) ?? [];
  if (link) return `c/${campaign}#${link}`;
  if (pasted.includes("rkp_")) throw new Error("That link is cut short or altered. Check that it is whole.");
  if (TOKEN.test(pasted.replace(/\s/g, "")) || /^\s*rks_/.test(pasted)) return `t/${keepToken(pasted)}`;
  if (/rk1-/i.test(pasted)) return receiptPath(readReceipt(pasted).text, pasted);
  const [, id, anchor = ""] = ENCOUNTER.exec(pasted.trim().toLowerCase()) ?? [];
  if (id) return `e/${id}${anchor}`;
  throw new Error(
    "That holds no receipt, which starts rk1-, and no encounter's id, which has 24 letters and digits.",
  );
}

byId("open").addEventListener("submit", (event) => {
  event.preventDefault();
  say(byId("open-error"), null);
  fill(byId("receipts"));
  const found = findReceipts(byId("pasted").value);
  if (found.size > 1) return offerReceipts(found, byId("pasted").value);
  try {
    const path = pathFor(byId("pasted").value);
    // It may be a token, which the browser would otherwise put back on the way back.
    byId("open").reset();
    location.assign(address(path));
  } catch (error) {
    say(byId("open-error"), error.message);
  }
});

byId("pasted").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  byId("open").requestSubmit();
});

showMine();
offerTables();
takeFiles(byId("drop"), "Or check a ledger file", proveFile);
