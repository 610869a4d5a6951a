// The systems that this server referees.

import { ask, get } from "../common/api.js";
import { retried } from "../common/retry.js";
import { Forms } from "../forms/schema.js";

/** @typedef {{name: string, title: string, sample: string | null}} System */

/** @param {(error: Error | null) => void} [onDelay] @returns {Promise<System[]>} */
export const systems = (onDelay) => retried(() => ask("{ rulesets { name title sample } }"), onDelay);

/** The forms of its encounter file. @param {string} name */
export async function formsOf(name) {
  return new Forms(await (await retried(() => get(`v1/rulesets/${name}/schema`))).json());
}
