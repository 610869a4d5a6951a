// Trying again after a failure that will pass.

const PASSING = new Set(["UNAVAILABLE", "OUTCOME_UNKNOWN", "RATE_LIMITED"]);
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {{code?: string}} refusal */
export const willPass = ({ code = "" }) => PASSING.has(code);

/**
 * @template T
 * @param {() => Promise<T>} attempt It must be safe to repeat.
 * @param {(error: Error | null) => void} [onDelay] Told of each failure, and with null that they are over.
 * @returns {Promise<T>}
 */
export async function retried(attempt, onDelay = () => {}) {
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
      await pause(wait * (0.5 + Math.random() / 2));
    }
  } finally {
    if (delayed) onDelay(null);
  }
}
