"""One greedy visitor beside one ordinary table, for each thing that tables share. By counts, not by time."""

import asyncio
import time
from contextlib import closing, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import Places, Visitor, in_a_thread_if, visitor
from rollkeeper.referee import Caller, Pace, visitors_pace
from rollkeeper.referee.workers import Workers
from tests.support.api import Api, bearer
from tests.support.hosted import Rolls, hosted, in_a_loop
from tests.support.nukaloha import joe
from tests.support.servers import new_client_key, serving
from tests.support.visitors import by


def codes(answers):
    return [getattr(each, "code", each) for each in answers]


@settings(max_examples=40)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=30), st.integers(1, 2))
def test_nobody_waits_for_more_than_one_turn_of_each_other_visitor(askers, total):
    async def ask():
        places, served = Places(total), []

        async def work(name):
            async with places.taken():
                served.append(name)
                await asyncio.sleep(0)

        await asyncio.gather(*(by(str(name), work(name)) for name in askers))
        return served

    served = asyncio.run(ask())
    assert sorted(served) == sorted(askers)
    assert set(served[: len(set(askers))]) == set(askers)


@in_a_loop
async def test_a_cheap_question_is_answered_before_two_greedy_visitors_second_ones():
    with closing(Workers()) as workers:
        answered = []

        async def ask(name, seconds):
            await by(name, workers.run(time.sleep, seconds))
            answered.append(name)

        greedy = [ask(name, 0.1) for name in "ab" for _ in range(20)]
        answers = await asyncio.gather(*greedy, ask("other", 0), return_exceptions=True)
        assert codes(answers) == ([None] * 16 + [Code.RATE_LIMITED] * 4) * 2 + [None]
        assert answered.index("other") <= 4


@in_a_loop
async def test_hanging_up_frees_no_worker_for_the_same_visitor():
    with closing(Workers()) as workers:
        await workers.run(abs, 1)
        first = by("greedy", workers.run(time.sleep, 1))
        await asyncio.sleep(0.1)
        first.cancel()
        second = by("greedy", workers.run(abs, -1))
        await asyncio.wait([first, second], return_when=asyncio.FIRST_COMPLETED)
        assert (first.cancelled(), second.done()) == (True, False)
        assert await second == 1


@pytest.mark.parametrize("pace_of", [Pace, visitors_pace])
@in_a_loop
async def test_many_pieces_of_one_visitors_work_get_one_share_of_the_event_loop(pace_of):
    slices = []

    async def work(name):
        pace = pace_of()
        for _ in range(6):
            pace.due()
            slices.append(name)
            time.sleep(0.026 if pace_of is visitors_pace else 0.006)  # noqa: ASYNC251
            await pace.pause()

    greedy = [by("greedy", work("greedy")) for _ in range(20)]
    await asyncio.sleep(0)
    slices.clear()
    await by("other", work("other"))
    assert slices.count("greedy") <= 15
    for task in greedy:
        task.cancel()


@in_a_loop
async def test_one_visitor_has_one_thread():
    order = []

    def work(name):
        order.append(name)
        time.sleep(0.02)

    await asyncio.gather(*(by(name, in_a_thread_if(True, lambda n=name: work(n))) for name in "gggggggo"))
    assert "o" in order[:2]


@in_a_loop
async def test_a_greedy_spectator_does_not_get_the_tables_own_explanations_refused(redis_url):
    async with hosted(redis_url) as referee:
        table = await Rolls.open(referee)
        await table.roll()
        reader = await referee.read(table.id, Caller())
        asked = [by(name, referee.explain(reader, 2)) for name in ["greedy"] * 100 + ["player"]]
        *greedy, players = await asyncio.gather(*asked, return_exceptions=True)
        assert Code.RATE_LIMITED in codes(greedy)
        assert players.verdict == "verified"


@in_a_loop
async def test_one_visitors_subscriptions_are_counted_apart_and_given_back(redis_url, monkeypatch):
    monkeypatch.setattr(limits, "FOLLOWERS_FROM_ONE", 2)
    async with hosted(redis_url, rate_limit=True) as referee:
        table = await Rolls.open(referee)

        async def first_entry(name):
            visitor.set(Visitor(name))
            following = referee.follow(table.id, Caller(), 0)
            with suppress(Refusal):
                await anext(following)
                return following

        held = [await first_entry(name) for name in ("greedy", "greedy", "greedy", "other")]
        assert list(map(bool, held)) == [True, True, False, True]
        await held[0].aclose()
        assert await first_entry("greedy")


def test_a_client_keys_costly_reads_are_counted_by_its_user(redis_url, tmp_path):
    key = new_client_key(redis_url, "many-users")
    with serving(tmp_path, redis_url, rate_limit="on") as (url, _):
        api = Api(url)
        opened = api.http.post(
            "/v1/encounters", json={"ruleset": "nukaloha", "combatants": [joe]}, headers=bearer(key)
        )
        encounter = opened.json()["id"]
        for user in ("ann", "bob"):
            seat = {"addSeat": {"name": user}, "asSeat": "GM", "externalId": user}
            api.http.post(
                f"/v1/encounters/{encounter}/commands", json=seat, headers=bearer(key)
            ).raise_for_status()

        def refused(selection, token=key, user=None):
            headers = bearer(token) | ({"Rollkeeper-User": user} if user else {})
            return (
                "RATE_LIMITED" in api.http.post("/graphql", json={"query": selection}, headers=headers).text
            )

        def fairness(user, times=1):
            fields = " ".join(f"f{n}: fairness {{ text }}" for n in range(times))
            return f'{{ encounter(id: "{encounter}", asUser: "{user}") {{ {fields} }} }}'.replace(
                "dice", "text"
            )

        odds = '{ odds(notation: "1d6") { __typename } }'
        assert any(refused(fairness("ann", 15)) for _ in range(22))
        assert (refused(fairness("ann")), refused(odds, user="ann")) == (True, True)
        assert not any((refused(fairness("bob")), refused(odds, user="bob"), refused(odds)))
        # The header is believed only from a client key.
        assert not refused(odds, token="rkc_" + "0" * 48, user="ann")
