// Two texts, word against word, by their longest common subsequence.

const MOST_PAIRS = 20_000_000;

/** @typedef {{side: "both" | "ledger" | "paste", words: string[]}} Run */

/** Each of the ledger's lines as runs of words, with the paste's own among them. Null if that is too much work. @param {string[][]} lines @param {string[]} pasted */
export function aligned(lines, pasted) {
  const genuine = lines.flat();
  if (genuine.length * pasted.length > MOST_PAIRS) return null;
  // How many words the two have in common from each pair of places on.
  const common = Array.from({ length: genuine.length + 1 }, () => new Uint16Array(pasted.length + 1));
  for (let g = genuine.length - 1; g >= 0; g--)
    for (let p = pasted.length - 1; p >= 0; p--)
      common[g][p] = genuine[g] === pasted[p] ? common[g + 1][p + 1] + 1 : Math.max(common[g + 1][p], common[g][p + 1]);

  let [g, p] = [0, 0];
  const result = lines.map((line) => {
    /** @type {Run[]} */
    const runs = [];
    for (const end = g + line.length; g < end; ) {
      const same = genuine[g] === pasted[p];
      const side = same ? "both" : p < pasted.length && common[g][p + 1] >= common[g + 1][p] ? "paste" : "ledger";
      if (runs.at(-1)?.side !== side) runs.push({ side, words: [] });
      runs[runs.length - 1].words.push(side === "paste" ? pasted[p] : genuine[g]);
      if (side !== "paste") g++;
      if (side !== "ledger") p++;
    }
    return runs;
  });
  if (p < pasted.length) result.push([{ side: "paste", words: pasted.slice(p) }]);
  return result;
}
