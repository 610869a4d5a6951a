// What this browser remembers, as JSON. With storage off or full, it lasts only as long as the page.

/** @param {"localStorage" | "sessionStorage"} area */
function storage(area) {
  /** @type {Map<string, unknown>} */
  const unsaved = new Map();
  return {
    /** @param {string} key @returns {any} */
    get(key) {
      try {
        return unsaved.has(key)
          ? unsaved.get(key)
          : JSON.parse(window[area].getItem(`rollkeeper ${key}`) ?? "null");
      } catch {
        return null;
      }
    },
    /** Returns whether it will outlast the page. Null forgets it. @param {string} key @param {unknown} value */
    set(key, value) {
      try {
        if (value === null) window[area].removeItem(`rollkeeper ${key}`);
        else window[area].setItem(`rollkeeper ${key}`, JSON.stringify(value));
        unsaved.delete(key);
        return true;
      } catch {
        unsaved.set(key, value);
        return false;
      }
    },
  };
}

export const inBrowser = storage("localStorage");
export const inTab = storage("sessionStorage");
