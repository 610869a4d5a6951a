// The front page: go to whatever was pasted, or check a file.

import { readReceipt } from "../check/receipt.js";
import { takeFiles } from "../proof/drop.js";
import { proveFile } from "../proof/proof.js";
import { address } from "../common/api.js";
import { byId, say } from "../common/dom.js";
import { keepToken } from "../common/tokens.js";

const ENCOUNTER = /(?:^|\/e\/|\/encounters\/)([a-z2-7]{24})(?![a-z0-9])(#entry-[0-9]+)?/;

function pathFor(pasted) {
  if (pasted.includes("rks_")) return `e/${keepToken(pasted)}`;
  if (/rk1-/i.test(pasted)) return `r/${readReceipt(pasted).text}`;
  const [, id, anchor = ""] = ENCOUNTER.exec(pasted.trim().toLowerCase()) ?? [];
  if (id) return `e/${id}${anchor}`;
  throw new Error(
    "That holds no receipt, which starts rk1-, and no encounter's id, which has 24 letters and digits.",
  );
}

byId("open").addEventListener("submit", (event) => {
  event.preventDefault();
  try {
    const path = pathFor(byId("pasted").value);
    // It may be a token, which the browser would otherwise put back on the way back.
    byId("open").reset();
    location.assign(address(path));
  } catch (error) {
    say(byId("open-error"), error.message);
  }
});

takeFiles(byId("drop"), "Or check a ledger file", proveFile);
