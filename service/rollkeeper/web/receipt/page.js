// A receipt's page.

import { readReceipt } from "../check/receipt.js";
import { takeFiles } from "../proof/drop.js";
import { prove, proveFile } from "../proof/proof.js";
import { fetchLedger } from "../common/api.js";
import { byId, copyButton, el, fill, say, theirs } from "../common/dom.js";
import { entryAddress } from "../common/events.js";
import { retried } from "../common/retry.js";
import { inTab } from "../common/storage.js";
import { askForToken, tokenFor, wireTokenForm } from "../common/tokens.js";
import { compare, explain, showExplanation } from "./explanation.js";
import { comparePost } from "./post.js";

// With these the server has no ledger to give, or none for this reader.
const NO_LEDGER = new Set(["BAD_TOKEN", "UNKNOWN_ENCOUNTER", "ARCHIVED", "INVALID_RECEIPT"]);

async function open() {
  const receipt = readReceipt(location.pathname.split("/").pop().replaceAll("%20", ""));
  const { encounter, seq } = receipt;
  const token = tokenFor(encounter);
  let fileGiven = false;
  document.title = `Entry ${seq} · Rollkeeper`;
  fill(byId("title"), `Entry ${seq}`);
  const inLog = el("a.button.small", { href: entryAddress(encounter, seq) }, "See it in the log");
  fill(byId("tools"), copyButton("Copy receipt", receipt.text), inLog);
  wireTokenForm(encounter);
  takeFiles(byId("drop"), "Check this receipt against a ledger file of your own", (file) => {
    fileGiven = true;
    proveFile(file, receipt);
  });

  let said;
  try {
    said = await retried(
      () => explain(receipt, token),
      (error) => say(byId("trouble"), error?.message),
    );
    showExplanation(said, receipt);
    if (said.entry) fill(byId("about"), "Receipt · ", theirs(said.entry.encounter.title));
  } catch (error) {
    if (error.code === "BAD_TOKEN") askForToken(encounter, error.message);
    else say(byId("trouble"), `The server gives no explanation. ${error.message}`);
    if (NO_LEDGER.has(error.code)) return;
  }
  const pasted = inTab.get(`post ${receipt.text}`);
  if (pasted && said?.entry) {
    await comparePost(pasted, receipt, token).catch((error) =>
      say(byId("trouble"), `Only the receipt is checked, and not the post. ${error.message}`),
    );
  }
  if (fileGiven) return;
  const ledger = async () => (await retried(() => fetchLedger(encounter, token))).body;
  const report = await prove(ledger, "From the ledger that the server holds now", receipt);
  if (said?.entry && report?.held) compare(said.entry, report.held);
}

open().catch((error) => say(byId("trouble"), error.message));
