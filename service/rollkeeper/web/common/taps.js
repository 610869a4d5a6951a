// A tap that was aimed at one thing must not land on whatever has just taken its place.

export const DOUBLE_TAP_MS = 400;

/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/** For a moment it takes no tap. The keyboard still works. @param {Element | null} element */
export function holdTaps(element) {
  if (!element) return;
  element.classList.add("arriving");
  clearTimeout(timers.get(element));
  timers.set(
    element,
    setTimeout(() => element.classList.remove("arriving"), DOUBLE_TAP_MS),
  );
}
