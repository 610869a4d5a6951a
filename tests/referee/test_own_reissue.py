"""A GM who replaces their own token, and loses the reply."""

from tests.support.hosted import Rolls, hosted, in_a_loop, refused

REQUEST = "5f0c9d2e71a4b386"


@in_a_loop
async def test_the_old_token_gets_the_reply_again_and_nothing_else(redis_url):
    async with hosted(redis_url) as referee:
        table = await Rolls.open(referee)
        first = await table.send("reissueSeat GM", request_id=REQUEST)
        await table.send("roll 1d6", first.token)
        again = await table.send("reissueSeat GM", request_id=REQUEST)
        assert (again.token, again.entries) == (first.token, first.entries)
        assert first.token != table.token
        for other in (None, REQUEST[::-1]):
            with refused("BAD_TOKEN"):
                await table.send("reissueSeat GM", request_id=other)
        with refused("REQUEST_ID_REUSED"):
            await table.send("roll 1d6", request_id=REQUEST)
        with refused("BAD_TOKEN"):
            await table.send("reissueSeat GM", table.token[:-40] + "0" * 40, REQUEST)
        assert await table.seq() == 3


@in_a_loop
async def test_a_later_reissue_or_a_revocation_ends_that(redis_url):
    async with hosted(redis_url) as referee:
        for line in ("reissueSeat GM", "revokeSeat GM"):
            table = await Rolls.open(referee)
            deputy = (await table.send("addSeat Deputy gm")).token
            await referee.hand_over(table.id, table.token, "Deputy")
            await table.send("reissueSeat GM", request_id=REQUEST)
            await table.send(line, deputy)
            with refused("BAD_TOKEN"):
                await table.send("reissueSeat GM", request_id=REQUEST)


@in_a_loop
async def test_a_request_id_that_a_thief_could_guess_does_not_return_the_new_token(redis_url):
    async with hosted(redis_url) as referee:
        table = await Rolls.open(referee)
        await table.send("reissueSeat GM", request_id="1")
        with refused("BAD_TOKEN"):
            await table.send("reissueSeat GM", request_id="1")
