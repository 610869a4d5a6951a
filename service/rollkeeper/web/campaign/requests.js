// What the pages ask of a campaign.

import { accepted, ask } from "../common/api.js";
import { retried } from "../common/retry.js";
import { ABOUT_A_CAMPAIGN, holdLink } from "../seats/campaigns.js";

/** @param {string} link @param {string} fields @returns {Promise<Campaign>} */
export const readCampaign = (link, fields = "") =>
  ask(`query Campaign { campaign { ${ABOUT_A_CAMPAIGN} ${fields} } }`, {}, link);

/** The payload of a mutation. @param {string | null} link @param {string} name @param {object} input @param {string} [fields] */
export async function change(link, name, input, fields = "") {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input`;
  const query = `mutation Change($input: ${type}!) { ${name}(input: $input) { userErrors { code message field } ${fields} } }`;
  return accepted(await ask(query, { input }, link));
}

/**
 * Returns its founder's link.
 * @param {{title: string, ruleset: string, founder?: string, requestId: string}} input
 * @param {(error: Error | null) => void} [onDelay]
 */
export async function foundCampaign(input, onDelay) {
  const fields = `link campaign { ${ABOUT_A_CAMPAIGN} }`;
  const { link, campaign } = await retried(() => change(null, "createCampaign", input, fields), onDelay);
  return holdLink(link, campaign).link;
}

/** @param {string} link @param {string} encounterId @param {string} token Its founder's. */
export const moveIn = (link, encounterId, token) =>
  retried(() => change(link, "moveEncounter", { encounterId, token }));
