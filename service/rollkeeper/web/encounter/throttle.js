/** Run `work` at once if it has rested long enough, and otherwise once more when it has. Hidden tabs wait. */
export function throttled(work, restMs) {
  let wanted = false;
  let busy = false;

  async function run() {
    if (!wanted || busy || document.hidden) return;
    [wanted, busy] = [false, true];
    const began = performance.now();
    try {
      await work();
    } finally {
      // The dearer it was, the longer the rest.
      const rest = Math.max(restMs, 10 * (performance.now() - began));
      setTimeout(() => {
        busy = false;
        run();
      }, rest);
    }
  }

  document.addEventListener("visibilitychange", run);
  return () => {
    wanted = true;
    run();
  };
}
