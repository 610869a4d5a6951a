// A seat's requests that are no commands.

import { accepted, ask } from "../common/api.js";

/** @param {HeldSeat} seat @param {string} name @param {object} given @param {string} [fields] */
export async function mutate({ id, token }, name, given = {}, fields = "") {
  const input = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input`;
  const document = `mutation($input: ${input}!) { ${name}(input: $input) { userErrors { code message field } ${fields} } }`;
  return accepted(await ask(document, { input: { encounterId: id, ...given } }, token));
}
