// The public API over HTTP. Addresses are relative to this file's, so a proxy may serve it all under a path.

export const address = (path) => new URL(`../../${path}`, import.meta.url).href;

export class Refused extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }

  static from([error]) {
    return Object.assign(new Refused(error.extensions?.code, error.message), {
      field: error.extensions?.field,
    });
  }
}

export const unreachable = () =>
  new Refused("UNAVAILABLE", "The server cannot be reached. Try again shortly.");

export const bearer = (token) => (token ? { Authorization: `Bearer ${token}` } : {});

let clockError = 0;

/** The time by the server's clock, which is the one that turns lapse by. */
export const now = () => Date.now() + clockError;

async function request(path, options) {
  const response = await fetch(address(path), options).catch(() => Promise.reject(unreachable()));
  // The header counts whole seconds, so a small difference means nothing.
  const difference = Date.parse(response.headers.get("Date")) - Date.now();
  clockError = Math.abs(difference) > 3000 ? difference : 0;
  return response;
}

const jsonOf = (response) => response.json().catch(() => Promise.reject(unreachable()));

/** The whole answer to a GraphQL operation, errors and all. */
export async function post(operation, token, signal) {
  const headers = { "Content-Type": "application/json", Accept: "application/json", ...bearer(token) };
  return jsonOf(
    await request("graphql", { method: "POST", headers, body: JSON.stringify(operation), signal }),
  );
}

/** The one root field of an answer that has no errors. */
export async function ask(query, variables, token, options = {}) {
  const { data, errors } = await post({ query, variables }, token, options.signal);
  if (errors) throw Refused.from(errors);
  if (!data) throw unreachable();
  return Object.values(data)[0];
}

/** A mutation's payload, unless it holds a refusal. */
export function accepted(payload) {
  const [refusal] = payload.userErrors;
  if (refusal) throw Object.assign(new Refused(refusal.code, refusal.message), { field: refusal.field });
  return payload;
}

export const get = (path, token) => rest(path, { headers: bearer(token) });

export async function postTo(path, body, token) {
  const headers = { "Content-Type": "application/json", ...bearer(token) };
  return jsonOf(await rest(path, { method: "POST", headers, body: JSON.stringify(body) }));
}

async function rest(path, options) {
  const response = await request(path, options);
  if (response.ok) return response;
  const { code, detail } = await jsonOf(response);
  throw new Refused(code, detail);
}

export const fetchLedger = (encounter, token) => get(`v1/encounters/${encounter}/ledger`, token);
