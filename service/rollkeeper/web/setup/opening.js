// Opening an encounter, and going to its table as the GM.

import { Refused, address, ask } from "../common/api.js";
import { retried } from "../common/retry.js";
import { inTab } from "../common/storage.js";
import { invitationPath, randomHex } from "../seats/remembered.js";

const CREATE = `mutation Create($file: String!, $requestId: String!) {
  createEncounterFromFile(input: {file: $file, requestId: $requestId}) {
    token userErrors { code message field }
  }
}`;

/** The payload, unless it holds a refusal. @template {{userErrors: Refusal[]}} T @param {T} payload */
export function accepted(payload) {
  const [refusal] = payload.userErrors;
  if (refusal) throw Object.assign(new Refused(refusal.code, refusal.message), { field: refusal.field });
  return payload;
}

/** @param {string} file An encounter file's text. @param {(error: Error | null) => void} onDelay */
export async function openTable(file, onDelay) {
  // The same file keeps its request id until it has been answered, so a reload opens no second table.
  const earlier = inTab.get("opening");
  const request = earlier?.file === file ? earlier : { file, requestId: randomHex() };
  inTab.set("opening", request);
  const { token } = await retried(async () => accepted(await ask(CREATE, request)), onDelay);
  inTab.set("opening", null);
  return address(invitationPath(token));
}
