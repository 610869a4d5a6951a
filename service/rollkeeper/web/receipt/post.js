// The ledger's own words for a pasted post, with what differs marked. It judges nothing: a receipt does not cover prose.

import { findReceipts } from "../check/receipt.js";
import { byId, el, fill, sentence } from "../common/dom.js";
import { aligned } from "./aligning.js";

const MOST_ENTRIES = 100;
const POST = `query Posted($id: ID!, $from: Int!, $to: Int!, $ownView: Boolean!) {
  encounter(id: $id) { seq post(fromSeq: $from, toSeq: $to, ownView: $ownView) }
}`;
const SECRETS = /GM's\s+view,\s+with\s+secrets/;
// What a forum or Discord adds, and the links, none of which says anything of the fight.
const MARKUP = /\[\/?(?:b|i|url|quote)(?:=[^\]]*)?\]|[*\\]|^(?:[ \t]*>)+|<?https?:\S*|\b(?:Receipt|Follow):/gim;
// An entry's number leads its line. A forum's own number for a post stands alone.
const ENTRY_NUMBER = /(?<!\b(?:in|of|from|after)\s+)#(\d+) +\S/g;

/** NFKC undoes the look-alikes that make a post harmless. @param {string} text */
const plain = (text) => text.replace(MARKUP, "").normalize("NFKC");

/** @param {string} text */
const wordsIn = (text) => text.split(/\s+/).filter(Boolean);

/** The words that came with one receipt, which ends its post. @param {string} pasted @param {string} receipt */
function postOf(pasted, receipt) {
  const [OWN, OTHER] = ["\ue000", "\ue001"];
  let text = pasted;
  for (const each of findReceipts(pasted).keys()) {
    const wrapped = new RegExp([...each].join("[\\s>\\u00ad\\u200b-\\u200d]*"), "gi");
    text = text.replace(wrapped, ` ${each === receipt ? OWN : OTHER}`);
  }
  const posts = text.split(OTHER);
  const own = posts.find((post) => post.includes(OWN)) ?? "";
  return plain((own === posts.at(-1) ? own : own.slice(0, own.lastIndexOf(OWN))).replace(/\ue000>?/g, ""));
}

/** @param {string} pasted @param {{text: string, seq: number}} receipt @param {import("../encounter/source.js").Source} source */
export async function showPost(pasted, { text, seq }, source) {
  const post = postOf(pasted, text);
  if (!post.trim()) return;
  const cited = Array.from(post.matchAll(ENTRY_NUMBER), ([, number]) => Number(number));
  const from = Math.min(seq, ...new Set(cited.filter((each) => each > Math.max(0, seq - MOST_ENTRIES))));
  const genuine = await source.read(POST, { from, to: seq, ownView: SECRETS.test(post) });
  // The server tells how things stand now, and not how they stood.
  const lines = plain(genuine.post.replaceAll(text, ""))
    .split("\n")
    .filter((line) => genuine.seq === seq || !/^(HP|Next) as of/.test(line))
    .map(wordsIn);
  const runs = aligned(lines, wordsIn(post));
  fill(
    byId("post"),
    el("h2", `The ledger's own words for ${from < seq ? `entries ${from} to ${seq}` : `entry ${seq}`}`),
    el(
      "p.fine",
      "A receipt does not cover the words around it, so go by these. ",
      runs ? [el("del", "Struck words"), " are only in your paste, and ", el("ins", "underlined words"), " are missing from it. "] : "Your paste is too long to compare. ",
      "An honest post differs too, if it was shortened, or if something has been undone or revealed since.",
      genuine.seq > seq && " Play has gone on, so the server cannot tell HP or who was next as they then stood.",
    ),
    SECRETS.test(genuine.post.split("\n")[0]) && el("p.note.secret", "This is a GM's view, with secrets."),
    el(
      "div.posted",
      (runs ?? lines.map((words) => [{ side: "both", words }])).map((line) => el("p", line.map(marked))),
    ),
  ).hidden = false;
}

/** @param {{side: string, words: string[]}} run */
function marked({ side, words }) {
  const text = sentence(words.join(" "));
  return [side === "both" ? text : el(side === "paste" ? "del" : "ins", text), " "];
}
