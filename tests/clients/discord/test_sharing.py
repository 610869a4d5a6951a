"""Each of the bot's users has a share of the server that is their own."""

import json

from rollkeeper.base import limits
from rollkeeper.referee.read.rates import SLOW_QUESTION
from tests.support.api import Api
from tests.support.discord.running import Room, running_bot
from tests.support.nukaloha import ghoul, joe, leilani
from tests.support.servers import serving

ODDS = "{" + " ".join(f'n{n}: odds(notation: "1d2") {{ __typename }}' for n in range(20)) + "}"


def use_up_costly_reads(api, headers):
    for _ in range(limits.READ_COST_A_MINUTE // SLOW_QUESTION // 20 + 1):
        answer = api.http.post("/graphql", json={"query": ODDS}, headers=headers)
    assert "RATE_LIMITED" in answer.text


def test_a_greedy_user_is_refused_and_another_at_the_same_table_is_not(redis_url, tmp_path):
    with (
        serving(tmp_path, redis_url, rate_limit="on") as (url, _),
        running_bot(api := Api(url), redis_url, tmp_path) as bot,
    ):
        room = Room(bot).open("nukaloha", joe, leilani, ghoul)
        room.table.send("start", asSeat="GM")
        key = {"Authorization": f"Bearer {bot.key}"}
        # Kai's, and whatever a request would be counted against if it did not name its user.
        for headers in (key | {"Rollkeeper-User": room.kai.id}, key, {}):
            use_up_costly_reads(api, headers)
        sheet = json.dumps(joe | {"name": "Another"}).encode()
        assert "costly reads" in room.kai.slash("turn").text
        assert "costly reads" in room.kai.slash("sheet", file=sheet).text
        assert "to hit" in room.mia.slash("turn").press("Attack").text
        assert "Joined" in room.mia.slash("sheet", file=sheet).text
        assert "You are the GM" in Room(bot).mia.slash("fight open", system="d100").text
        room.settle()


def test_every_request_carries_the_key_and_the_user_or_channel_that_it_is_for(room):
    gm = room.gm
    gm.suggestions("fight open", system="")
    gm.slash("roll", dice="1d6")
    gm.slash("fight open", system="nukaloha")
    gm.slash("sheet", file=json.dumps(joe).encode())
    gm.slash("npc", hide="nothing").submit(sheet=json.dumps(ghoul))
    gm.slash("fight seat", user=room.kai)
    gm.suggestions("do", line="st")
    gm.slash("do", line="start Joe")
    assert "Done" in gm.slash("turn").press("Attack").press("Attack").text
    gm.slash("show", name="Joe")
    for command in ("link", "fight status", "fight close"):
        gm.slash(command)
    # Following the server is for nobody.
    passed = [
        (h, body)
        for h, body in room.discord.passed
        if b"clientEntries" not in body and b"encounters(" not in body
    ]
    assert {headers.get("Authorization") for headers, _ in passed} == {f"Bearer {room.bot.key}"}
    users = [(headers.get("Rollkeeper-User", ""), body) for headers, body in passed]
    assert {user for user, _ in users if not user.startswith("discord/")} == {gm.id}
    assert [body for user, body in users if user != gm.id and (b"sendLine" in body or b"odds" in body)] == []
