// Opening an encounter, and going to its table as the GM.

import { foundCampaign, moveIn } from "../campaign/requests.js";
import { accepted, address, ask } from "../common/api.js";
import { retried } from "../common/retry.js";
import { inTab } from "../common/storage.js";
import { addressAs } from "../seats/campaigns.js";
import { invitationPath, randomHex } from "../seats/remembered.js";

const CREATE = `mutation Create($file: String!, $requestId: String!) {
  createEncounterFromFile(input: {file: $file, requestId: $requestId}) {
    token encounter { id title ruleset } userErrors { code message field }
  }
}`;

/**
 * It gets a campaign of its own, unless it is opened in the one that `link` is for, or is only a `trial`.
 * @param {string} file An encounter file's text.
 * @param {(error: Error | null) => void} onDelay
 * @param {{link?: string, trial?: boolean}} [where]
 */
export async function openTable(file, onDelay, { link, trial } = {}) {
  // The same file keeps its request id until it has been answered, so a reload opens no second table.
  const earlier = inTab.get("opening");
  const request = earlier?.file === file ? earlier : { file, requestId: randomHex() };
  inTab.set("opening", request);
  const { token, encounter } = await retried(async () => accepted(await ask(CREATE, request, link)), onDelay);
  if (!link && !trial) {
    const [ruleset] = encounter.ruleset.split("/");
    link = await foundCampaign({ title: encounter.title, ruleset, requestId: request.requestId }, onDelay);
    await moveIn(/** @type {string} */ (link), encounter.id, token);
  }
  inTab.set("opening", null);
  return link ? `${addressAs(`t/${encounter.id}`, link)}#${link}` : address(invitationPath(token));
}
