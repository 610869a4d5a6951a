"""The two things that a player waits for, each as its seconds and its round trips."""

import time
from typing import NamedTuple

# A request that a busy browser sends late would pass for one that had waited for an answer.
LATENCY_FOR_COUNTING = 1.0
ATTACK = "#acting > form.expected .submit button"
_WATCH = """window.appeared = new Promise((resolve) => {
  const look = () => document.querySelector(%r) && resolve(Date.now() / 1000);
  new MutationObserver(look).observe(document, { subtree: true, childList: true, attributes: true });
}); 0"""


class Wait(NamedTuple):
    seconds: float
    round_trips: int


def from_invitation_to_acting(network, page, table, seat):
    """Until the attack's form has its targets. `page` has an empty cache."""
    page.add_init_script(_WATCH % "#acting > form.expected [data-name=target] :is(input, option)")
    network.count_afresh()
    began = time.time()
    page.goto(f"{network.url}/t/{table.id}#{table.tokens[seat]}", wait_until="commit")
    return _waited(network, page, began)


def from_tap_to_result(network, tapper, watcher, seq):
    """Until the other player's page has entry `seq` in its log, by when it shows the state too."""
    watcher.evaluate(_WATCH % f"#entry-{seq}")
    network.count_afresh()
    began = tapper.locator(ATTACK).evaluate(
        "(button) => { const now = Date.now(); button.click(); return now }"
    )
    return _waited(network, watcher, began / 1000)


def _waited(network, page, began):
    ended = page.evaluate("Promise.race([appeared, new Promise((_, fail) => setTimeout(fail, 60000))])")
    # The page's clock is cut to whole milliseconds.
    return Wait(ended - began, network.trips_by(ended + 0.001))
