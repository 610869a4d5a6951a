// Carrying what was edited in a form onto what has changed since the form was opened.

const same = (/** @type {unknown} */ one, /** @type {unknown} */ other) => JSON.stringify(one) === JSON.stringify(other);
const isObject = (/** @type {unknown} */ value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** A list's items by what each goes by. Namesakes go by their places among themselves. @param {any[]} items */
function byName(items = []) {
  const named = new Map();
  for (const item of items) {
    let key = JSON.stringify(item?.name ?? item?.kind ?? item);
    while (named.has(key)) key += "+";
    named.set(key, item);
  }
  return named;
}

/**
 * `latest`, changed as `opened` was to make `edited`. Where both changed one value, the edit stands.
 * @param {any} opened @param {any} edited @param {any} latest @param {string[]} path
 * @param {(path: string[], latest: unknown) => void} onClash Told of each such value.
 * @returns {any}
 */
export function rebased(opened, edited, latest, path, onClash) {
  if (same(opened, edited)) return latest;
  if (same(opened, latest)) return edited;
  const sides = [opened, edited, latest];
  if (sides.every((side) => side === undefined || Array.isArray(side))) {
    const [before, after, now] = sides.map(byName);
    return [...new Set([...after.keys(), ...now.keys()])]
      .map((key, place) => rebased(before.get(key), after.get(key), now.get(key), [...path, `${place}`], onClash))
      .filter((item) => item !== undefined);
  }
  if (sides.every(isObject)) {
    const keys = Object.keys({ ...latest, ...edited });
    return Object.fromEntries(keys.map((k) => [k, rebased(opened[k], edited[k], latest[k], [...path, k], onClash)]));
  }
  onClash(path, latest);
  return edited;
}
