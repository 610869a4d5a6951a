"""A Fallout fight of ten as people play it: what it costs the server, and what the players wait for."""

import re
from contextlib import contextmanager
from itertools import islice
from statistics import median

from playwright.sync_api import expect

from tests.bench.cpu import Cpu
from tests.bench.fights import Fight
from tests.support import waits
from tests.support.browsing import PHONE, chromium, expect_idle, sit
from tests.support.latency import slow_network

COMBATANTS, PLAYERS = 10, 4
LATENCY_SECONDS = 0.15
# As Lighthouse slows a desktop to stand for a phone.
PHONE_SLOWDOWN = 4


def seated_fight(api):
    """The GM plays six, and four players one each."""
    fight = Fight(api, "fallout2d20", COMBATANTS)
    for number in range(1, PLAYERS + 1):
        fight.table.seat(f"Red {number}", f"Red {number}")
    return fight


def seat_for(table, command):
    (fields,) = command.values()
    return fields["actor"] if fields["actor"] in table.tokens else "GM"


def a_round(fight):
    """Everyone attacks, and ends their turn."""
    return [command for turn in islice(fight.commands, COMBATANTS) for command in turn]


def send_bare(cpu, table, command):
    with cpu.timing():
        table.send(command, seat_for(table, command))


@contextmanager
def _browser(stage):
    expect.set_options(timeout=60_000)
    stage.api.http.post("/graphql", json={"query": '{ odds(notation: "1d2") { notation } }'}, timeout=120)
    with chromium() as browser:
        yield browser


class _Pages(dict):
    """By seat."""

    def __init__(self, browser, table, server):
        super().__init__()
        self._unanswered, self.requests = set(), 0
        for seat in table.tokens:
            page = self[seat] = browser.new_page(**{} if seat == "GM" else PHONE)
            page.on("request", self._asked)
            page.on("requestfinished", lambda request: self._unanswered.discard(request))
            sit(page, table, seat, server)

    def _asked(self, request):
        self._unanswered.add(request)
        self.requests += 1

    def settle(self, seq):
        """Until all show that entry, and have no more to ask."""
        for page in self.values():
            expect(page.locator(f"#entry-{seq}")).to_be_attached()
            expect_idle(page)
        seen = None
        while self._unanswered or seen != self.requests:
            seen = self.requests
            self["GM"].wait_for_timeout(50)


def _tap(page, command):
    if "attack" in command:
        page.locator(waits.ATTACK).click()
    else:
        page.locator("#acting").get_by_role("button", name=re.compile("^End turn")).click()


def five_pages(stage):
    watched, bare = seated_fight(stage.api), seated_fight(stage.api)
    ours, theirs, rounds = Cpu(stage.server), Cpu(stage.server), []
    with _browser(stage) as browser:
        pages, seq = _Pages(browser, watched.table, stage.url), watched.table.query("seq")
        pages.settle(seq)
        ours.discount_rest(lambda: pages["GM"].wait_for_timeout(3_000))
        first, pages.requests = seq, 0
        for _ in range(stage.rounds):
            for command, twin in zip(a_round(watched), a_round(bare), strict=True):
                with ours.timing():
                    _tap(pages[seat_for(watched.table, command)], command)
                    pages.settle(seq := seq + 1)
                send_bare(theirs, bare.table, twin)
            rounds.append((ours.take(), theirs.take()))
    stage.compare(
        "a command with five pages open, against none", *zip(*rounds, strict=True), "ms", at_most=20
    )
    stage.report("the server at rest, which is left out", ours.at_rest, "ms a second")
    stage.report("requests from those pages", pages.requests / (seq - first), "a command")


def _slow_down(page, rate):
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": rate})


def _waits(stage, browser, network, slowdown):
    """From an invitation to acting, and from a tap to another's screen."""
    table = seated_fight(stage.api).table
    assert table.state()["waitingFor"] == ["Red 1"]
    with browser.new_page(**PHONE) as tapper, browser.new_page(**PHONE) as watcher:
        _slow_down(tapper, slowdown)
        opening = waits.from_invitation_to_acting(network, tapper, table, "Red 1")
        sit(watcher, table, "Red 2", network.url).wait_for_load_state("networkidle")
        expect(tapper.locator(".odds")).to_contain_text("to hit")
        # Only now, because Chromium slows a page by spinning, which takes a core from the other.
        _slow_down(watcher, slowdown)
        return opening, waits.from_tap_to_result(network, tapper, watcher, table.query("seq") + 1)


def waiting(stage):
    with _browser(stage) as browser:
        with slow_network(stage.url, waits.LATENCY_FOR_COUNTING) as network:
            counted = _waits(stage, browser, network, slowdown=1)
        with slow_network(stage.url, LATENCY_SECONDS) as network:
            timed = [_waits(stage, browser, network, PHONE_SLOWDOWN) for _ in range(stage.rounds)]
    rows = {"from an invitation to acting": 4, "from a tap to another's screen": 1}
    for (what, most), count, times in zip(rows.items(), counted, zip(*timed, strict=True), strict=True):
        stage.report(what, count.round_trips, "round trips", at_most=most)
        stage.report(what, median(each.seconds for each in times) * 1000, "ms")
