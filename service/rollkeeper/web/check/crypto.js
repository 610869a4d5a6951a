// The browser's own SHA-256, HMAC and Ed25519. Hashes, keys and signatures travel as lower-case hex.

const subtle = globalThis.crypto?.subtle;
// The curve's base point, which any browser that knows Ed25519 accepts as a key.
const ANY_KEY = "58" + "66".repeat(31);

export const utf8 = (text) => new TextEncoder().encode(text);
export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));

const publicKey = (hex) => subtle.importKey("raw", fromHex(hex), "Ed25519", false, ["verify"]);

/** What this browser can check. Over plain HTTP it offers nothing, and an older one lacks Ed25519. */
export async function abilities() {
  if (!subtle) return { hashes: false, signatures: false };
  return { hashes: true, signatures: await publicKey(ANY_KEY).then(Boolean, () => false) };
}

export async function sha256(bytes) {
  return toHex(new Uint8Array(await subtle.digest("SHA-256", bytes)));
}

/** A function from a message to its HMAC-SHA256 under this key. */
export async function hmacUnder(hex) {
  const key = await subtle.importKey("raw", fromHex(hex), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return (message) => subtle.sign("HMAC", key, message);
}

/** `purpose` is "entry" or "closing". */
export const isSigned = (key, purpose, { encounter, seq, hash, signature }) =>
  signs(key, `rollkeeper/1 ${purpose} ${encounter} ${seq} ${hash}`, signature);

export async function signs(key, statement, signature) {
  try {
    return await subtle.verify("Ed25519", await publicKey(key), fromHex(signature), utf8(statement));
  } catch (error) {
    if (error.name === "DataError") return false;
    throw error;
  }
}
