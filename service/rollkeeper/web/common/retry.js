// Trying again after a failure that will pass.

const PASSING = new Set(["UNAVAILABLE", "OUTCOME_UNKNOWN", "RATE_LIMITED"]);
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;

/** @param {number} ms @param {AbortSignal} [signal] It ends the pause early. */
export const pause = (ms, signal) =>
  new Promise((resolve) => {
    setTimeout(resolve, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", resolve);
  });

/** Calls `woken` when the page is seen again, or the network comes or goes. @param {() => void} woken @param {AbortSignal} until */
export function onWaking(woken, until) {
  for (const name of ["visibilitychange", "pageshow", "online", "offline"])
    addEventListener(name, () => document.hidden || woken(), { signal: until, capture: true });
}

/** @param {{code?: string}} refusal */
export const willPass = ({ code = "" }) => PASSING.has(code);

/**
 * @template T
 * @param {() => Promise<T>} attempt It must be safe to repeat.
 * @param {(error: Error | null) => void} [onDelay] Told of each failure, and with null that they are over.
 * @param {AbortSignal} [signal] With it, the next attempt is made at once.
 * @returns {Promise<T>}
 */
export async function retried(attempt, onDelay = () => {}, signal = undefined) {
  let delayed = false;
  try {
    for (let wait = FIRST_PAUSE_MS; ; wait = Math.min(wait * 2, LONGEST_PAUSE_MS)) {
      try {
        return await attempt();
      } catch (/** @type {any} */ error) {
        if (!willPass(error)) throw error;
        delayed = true;
        onDelay(error);
      }
      await pause(wait * (0.5 + Math.random() / 2), signal);
    }
  } finally {
    if (delayed) onDelay(null);
  }
}
