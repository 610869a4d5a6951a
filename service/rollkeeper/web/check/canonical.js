// RFC 8785, which is defined by how JavaScript writes strings and sorts keys.

import { sha256, utf8 } from "./crypto.js";

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`);
  return `{${members.join(",")}}`;
}

export const digest = (value) => sha256(utf8(canonical(value)));
