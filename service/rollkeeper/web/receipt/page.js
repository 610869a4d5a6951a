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
import { Custody } from "../encounter/custody.js";
import { Source } from "../encounter/source.js";
import { compare, explain, showExplanation } from "./explanation.js";
import { showPost } from "./post.js";

// With these the server has no ledger to give, or none for this reader.
const NO_LEDGER = new Set(["BAD_TOKEN", "UNKNOWN_ENCOUNTER", "ARCHIVED", "INVALID_RECEIPT"]);

/** The home page hands it over once. It then belongs to this step of the browser's history, and to no later visit. */
function takePaste(receipt) {
  const handed = inTab.get("pasted");
  inTab.set("pasted", null);
  if (handed?.receipt === receipt.text) history.replaceState({ pasted: handed.text }, "");
  return history.state?.pasted;
}

async function open() {
  const receipt = readReceipt(location.pathname.split("/").pop().replaceAll("%20", ""));
  const { encounter, seq } = receipt;
  const token = tokenFor(encounter);
  const pasted = takePaste(receipt);
  const source = new Source(encounter, token);
  const custody = new Custody(source, `r/${receipt.text}`);
  const copyKey = custody.read().then(() => custody.testimony && custody.key);
  let fileGiven = false;
  document.title = `Entry ${seq} · Rollkeeper`;
  fill(byId("title"), `Entry ${seq}`);
  const inLog = el("a.button.small", { href: entryAddress(encounter, seq) }, "See it in the log");
  fill(byId("tools"), copyButton("Copy receipt", receipt.text), inLog);
  wireTokenForm(encounter);
  takeFiles(byId("drop"), "Check this receipt against a ledger file of your own", (file) => {
    fileGiven = true;
    proveFile(file, receipt, custody.testimony && custody.key);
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
  if (pasted && said?.entry) {
    showPost(pasted, receipt, source).catch((error) =>
      say(byId("trouble"), `The ledger's own words for the post cannot be shown. ${error.message}`),
    );
  }
  const key = await copyKey;
  if (said?.problem) custody.disown(seq);
  if (fileGiven) return;
  const ledger = async () => (await retried(() => fetchLedger(encounter, token))).body;
  const report = await prove(ledger, key ? "From this witness's copy" : "From the ledger that the server holds now", receipt, key);
  if (said?.entry && report?.held) compare(said.entry, report.held);
}

open().catch((error) => say(byId("trouble"), error.message));
