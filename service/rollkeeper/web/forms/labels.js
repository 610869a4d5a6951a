// A field's key, in a person's words.

import { spaced } from "../common/words.js";

const SHORT_WORDS = ["add", "at", "cap", "set"];

/** "maxHp" as "Max HP". A word with no vowel, and by default any of three letters, is an abbreviation. @param {string} key */
export function labelOf(key, abbreviates = true) {
  if (key === "notation") return "Dice";
  const short = abbreviates && key.length <= 3 && !SHORT_WORDS.includes(key);
  const words = spaced(key).replace(/\b([^aeiouy\s]{2,3}|ap)\b/g, (/** @type {string} */ word) =>
    word.toUpperCase(),
  );
  return short ? key.toUpperCase() : words.charAt(0).toUpperCase() + words.slice(1);
}
