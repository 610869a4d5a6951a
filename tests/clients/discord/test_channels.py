"""Channels that the bot cannot post in, edits that Discord throttles, and encounters that are archived."""

import asyncio
from datetime import timedelta

import pytest

from rollkeeper.referee.backup import archiving
from tests.support.discord.people import VOICE
from tests.support.discord.running import Room
from tests.support.discord.stand_in import PRIVATE_THREAD, Throttled
from tests.support.hosted import hosted
from tests.support.nukaloha import ghoul, joe
from tests.support.operator import KEYS, Operator
from tests.support.servers import eventually


def test_in_a_private_thread_nothing_is_played_until_the_bot_is_added(room):
    room = Room(room.bot, thread=True)
    room.payload["type"] = PRIVATE_THREAD
    assert "mention <@900>" in room.kai.slash("roll", dice="1d6").text
    assert "mention <@900>" in room.gm.slash("fight open", system="d100").text
    room.bot_is_member = True
    assert room.kai.slash("roll", dice="1d6").text == "Done, as entry #3."
    room.settle(room.find("/rolls"))

    room.open("nukaloha", joe, ghoul).table.send("start Joe", asSeat="GM")
    room.settle()
    room.bot_is_member, seq = False, room.table.query("seq")
    for reply in (
        room.kai.slash("do", line="pass"),
        room.kai.slash("turn").press("Attack").press("Attack"),
        room.mia.slash("sheet", file=b"Name: Mia"),
        room.gm.slash("fight seat", user=room.mia),
    ):
        assert "private thread" in reply.text
    assert room.table.query("seq") == seq
    room.bot_may.manage_threads = True
    assert "Done" in room.kai.slash("do", line="pass").text
    room.settle()


def test_nothing_is_rolled_in_a_locked_thread_or_a_voice_channel_that_it_cannot_read(room):
    thread = Room(room.bot, thread=True)
    thread.payload["thread_metadata"]["locked"] = True
    assert "Unlock it" in thread.kai.slash("roll", dice="1d6").text
    room.payload |= {"type": VOICE, "bitrate": 64_000, "user_limit": 0}
    assert "permissions here: Connect." in room.kai.slash("roll", dice="1d6").text
    room.bot_may.connect = True
    room.kai.slash("roll", dice="1d6")
    room.settle(room.find("/rolls"))


def test_a_status_message_over_an_hour_old_is_replaced_and_not_edited(room):
    room.discord.backdated = timedelta(minutes=61)
    room.open("nukaloha", joe, ghoul).settle()
    room.discord.backdated = timedelta()
    room.gm.slash("do", line="start")
    room.settle()
    (status,) = room.statuses
    assert status == room.messages[-1]
    room.gm.slash("do", line="damage Joe 7 a coconut")
    room.settle()
    assert room.statuses == [status]
    assert f"HP {joe['sheet']['maxHp'] - 7}/" in status["content"]


def throttle_one_edit(room, seconds):
    def hook(method, path, _):
        if method == "PATCH" and path.startswith(f"/channels/{room.id}"):
            room.discord.hooks.remove(hook)
            raise Throttled(0, seconds)

    room.discord.hooks.append(hook)
    room.kai.slash("roll", dice="1d6")
    eventually(lambda: hook not in room.discord.hooks)


def test_a_throttled_edit_holds_up_no_dice_and_no_closing(room):
    room.open("nukaloha", joe, ghoul).settle()
    throttle_one_edit(room, 3_600)
    assert "Done" in room.kai.slash("roll", dice="1d6").text
    eventually(lambda: room.posted[-1] == room.table.query("seq"))
    assert "Closed" in room.gm.slash("fight close").text


def test_a_throttled_edit_does_not_land_on_top_of_a_later_one(room):
    room.open("nukaloha", joe, ghoul).settle()
    (status,) = room.statuses
    throttle_one_edit(room, 1)
    since = len(room.discord.requests)
    room.gm.slash("fight close")
    eventually(lambda: sum(path.endswith(status["id"]) for _, path, _ in room.discord.requests[since:]) == 2)
    eventually(lambda: status["content"].startswith("**Closed:**"))


@pytest.fixture
def archive(redis_url, tmp_path):
    """It archives one encounter of the shared Redis, and gives a way to restore that."""

    async def moved(table):
        file = tmp_path / f"{table.id}.jsonl.gz"
        async with hosted(redis_url) as referee:
            snapshot = await referee.deps.maintenance.snapshot(table.id)
            assert await archiving._archive(referee.deps, table.id, snapshot, file) is None
        return lambda: Operator(redis_url=redis_url, **KEYS).run("restore", file)

    return lambda table: asyncio.run(moved(table))


def test_an_archived_ledger_of_rolls_gives_way_to_a_new_one(room, archive):
    for suffix in ("/rolls", "/rolls/1"):
        assert room.kai.slash("roll", dice="1d6").text == "Done, as entry #3."
        room.settle(room.find(suffix))
        archive(room.find(suffix))


def test_an_archived_fight_frees_its_channel_and_is_back_once_restored(room, archive):
    room.open("nukaloha", joe, ghoul).settle()
    restore_first = archive(room.table)
    assert "You are the GM" in room.kai.slash("fight open", system="d100").text
    room.settle(second := room.find("/1"))
    room.bot.kill()
    room.bot.start()
    assert room.kai.slash("do", line="roll 1d6").text == "Done, as entry #3."
    room.settle(second)

    restore_second = archive(second)
    room.bot.kill()
    room.bot.start()
    restore_second()
    assert "open here already" in room.mia.slash("fight open", system="d100").text
    restore_first()
    assert "Closed" in room.kai.slash("fight close").text
    assert "Done" in room.gm.slash("do", line="start Joe").text
    assert room.table.state()["waitingFor"] == ["Joe"]
