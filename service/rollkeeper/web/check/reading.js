// Reading an exported ledger as a stream, however it has been saved since.

import { Flaw } from "./flaw.js";

const LONGEST_ENTRY = 32 << 20;
const DEEPEST = 200;
// Whatever lies between entries, in JSON Lines or in one JSON array.
const BETWEEN = /[\s,[\]]/;
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|[{}]/g;
const HALF_A_CHARACTER = /\p{Surrogate}/u;

const unreadable = (why) => new Flaw("chain", why);

/** Each JSON object in a stream of bytes, in turn. */
export async function* linesIn(stream) {
  const splitter = new Splitter();
  for await (const text of decoded(stream)) {
    for (const line of splitter.feed(text)) yield parsed(line);
  }
  if (splitter.depth) throw unreadable("The file breaks off in the middle of it. Export it again.");
}

async function* decoded(stream) {
  const reader = stream.getReader();
  let decoder = null;
  let start = new Uint8Array();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      let bytes = read.value;
      if (!decoder) {
        bytes = start = start.length ? Uint8Array.from([...start, ...bytes]) : bytes;
        if (start.length < 4) continue;
        decoder = new TextDecoder(encodingOf(start));
      }
      yield decoder.decode(bytes, { stream: true });
    }
    yield decoder ? decoder.decode() : new TextDecoder().decode(start);
  } finally {
    reader.cancel().catch(() => {});
  }
}

function encodingOf([first, second, third, fourth]) {
  if ((!first && !second) || (!third && !fourth)) throw unreadable("Its text is neither UTF-8 nor UTF-16.");
  if (first === 0xff || second === 0) return "utf-16le";
  return first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
}

/** Finds where each outermost object ends, in text that comes a piece at a time. */
class Splitter {
  depth = 0;
  #begun = "";
  #quoted = false;
  #escaped = false;

  *feed(text) {
    let from = 0;
    for (let at = 0; at < text.length; at++) {
      if (this.depth) {
        this.#step(text[at]);
        if (!this.depth) yield this.#begun + text.slice(from, at + 1);
      } else if (text[at] === "{") {
        [this.depth, this.#begun, from] = [1, "", at];
      } else if (!BETWEEN.test(text[at])) {
        throw unreadable("It is not a JSON object.");
      }
    }
    if (this.depth) this.#begun += text.slice(from);
    if (this.#begun.length > LONGEST_ENTRY) throw unreadable("It is longer than any entry can be.");
  }

  #step(character) {
    if (this.#escaped) this.#escaped = false;
    else if (character === '"') this.#quoted = !this.#quoted;
    else if (this.#quoted) {
      if (character === "\n") throw unreadable("It is not valid JSON: a line ends inside a string.");
      this.#escaped = character === "\\";
    } else if (character === "}" || character === "]") this.depth--;
    else if ((character === "{" || character === "[") && ++this.depth > DEEPEST) {
      throw unreadable("It is nested too deeply.");
    }
  }
}

function parsed(text) {
  let line;
  try {
    line = JSON.parse(text);
  } catch {
    throw unreadable("It is not valid JSON.");
  }
  requireOneReading(text);
  return line;
}

/** JSON.parse keeps the last of two equal keys and rounds numbers, where other readers do otherwise. */
function requireOneReading(text) {
  const objects = [];
  for (const [token, quoted, colon] of text.matchAll(TOKEN)) {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else if (quoted) {
      const string = JSON.parse(quoted);
      if (HALF_A_CHARACTER.test(string)) throw unreadable("It holds text that is not valid Unicode.");
      if (!colon) continue;
      if (objects.at(-1).has(string)) {
        throw unreadable(`The key ${JSON.stringify(string.slice(0, 40))} appears twice in one object.`);
      }
      objects.at(-1).add(string);
    } else if (/[.eE]/.test(token) || !Number.isSafeInteger(Number(token))) {
      throw unreadable(`${token.slice(0, 20)} is not a whole number that a ledger can hold.`);
    }
  }
}
