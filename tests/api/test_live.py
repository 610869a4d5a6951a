import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import redis
from websockets.frames import Frame, Opcode

from tests.support.api import Api
from tests.support.following import exchange, over_sse, over_websocket, websocket
from tests.support.servers import eventually, serving

SHEET = {"str": 5, "per": 7, "agl": 5, "lck": 4, "level": 1, "maxHp": 900}
JOE = {"name": "Joe", "side": "players", "sheet": SHEET}
BOSS = {
    "name": "Boss",
    "side": "foes",
    "npc": True,
    "hiddenSheet": True,
    "sheet": SHEET | {"weapons": [{"name": "Heirloom", "kind": "melee", "wpn": 6}]},
}
ENTRIES = """subscription($id: ID!, $after: Int) {
  entries(encounterId: $id, after: $after) { seq hash sealed line json events { type text } }
}"""


@pytest.fixture(params=[over_websocket, over_sse])
def follow(request):
    def follow(table, seat=None, after=0):
        return request.param(table.api, ENTRIES, table.tokens.get(seat), id=table.id, after=after)

    return follow


def seqs(entries):
    return [entry["seq"] for entry in entries]


def test_a_follower_gets_the_past_and_then_each_new_entry(api, follow):
    table = api.open(JOE)
    with follow(table) as entries:
        assert seqs(entries.take(2)) == [1, 2]
        assert table.send("roll d20")["hash"] == entries.next()["hash"]


def test_with_no_seq_to_resume_from_it_starts_from_now(watched, follow):
    table = watched.open(JOE)
    eventually(lambda: watched.followers == 0)
    with follow(table, after=None) as entries:
        eventually(lambda: watched.followers == 1)
        written = [table.send("roll d20")["seq"] for _ in range(5)]
        assert entries.next()["seq"] in written


def test_resuming_on_either_replica_leaves_no_gap_or_repeat_while_both_write(api, replica, follow):
    table, rolls, seen = api.open(), 60, []

    def write(server):
        for _ in range(rolls):
            table.on(server).send("roll d6")

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write, server) for server in (api, replica)]
        for server in (api, replica) * 5 + (api,):
            with follow(table.on(server), after=len(seen)) as entries:
                seen += entries.take(11)
        for writer in writers:
            writer.result()
    assert [json.loads(entry["json"]) for entry in seen] == table.entries()
    with follow(table) as entries:
        assert entries.take(len(seen)) == seen


def test_a_hidden_sheets_entries_arrive_sealed_for_all_but_the_gm(api, follow):
    table = api.open(JOE, BOSS)
    table.seat("Kai", "Joe")
    head = table.send("start")["seq"]
    with ExitStack() as stack:
        followers = [stack.enter_context(follow(table, seat)) for seat in ("GM", "Kai", None)]
        past = [entries.take(head) for entries in followers]
        table.send("attack Boss Joe Heirloom")
        gm, player, spectator = (
            [*before, entries.next()] for before, entries in zip(past, followers, strict=True)
        )
    assert not any(entry["sealed"] for entry in gm)
    assert gm[-1]["line"] == "attack Boss Joe Heirloom"
    assert player == spectator
    assert seqs(entry for entry in player if entry["sealed"]) == [3, head + 1]
    assert "Heirloom" not in json.dumps(player)


@pytest.mark.parametrize("command", ["revokeSeat Kai", "reissueSeat Kai"])
def test_a_token_that_stops_working_is_cut_off_before_the_next_entry(api, replica, follow, command):
    table = api.open(JOE, private=True)
    table.seat("Kai", "Joe")
    with follow(table, "Kai") as entries:
        entries.take(3)
        table.on(replica).send(command)
        table.on(replica).send("roll d20")
        assert entries.ending() == "BAD_TOKEN"


@pytest.mark.parametrize(
    ("private", "after", "code"),
    [(True, 0, "BAD_TOKEN"), (False, 9, "STATE_CHANGED"), (False, -1, "INVALID_INPUT")],
)
def test_what_cannot_be_followed_ends_at_once_with_a_code(api, follow, private, after, code):
    with follow(api.open(private=private), after=after) as entries:
        assert entries.ending() == code


def test_what_was_written_while_pub_sub_was_away_still_arrives(api, redis_url, follow):
    table = api.open()
    with follow(table) as entries, redis.Redis.from_url(redis_url) as store:
        entries.next()
        eventually(lambda: store.client_kill_filter(_type="pubsub"))
        assert table.send("roll d20")["hash"] == entries.next()["hash"]
        assert table.send("roll d20")["hash"] == entries.next()["hash"]


def test_nothing_is_left_of_followers_that_hang_up(watched, follow):
    table = watched.open()
    with ExitStack() as stack:
        for _ in range(10):
            stack.enter_context(follow(table)).next()
        eventually(lambda: watched.followers == 10)
    eventually(lambda: watched.followers == 0)
    assert watched.faults() == []


def test_one_operation_on_a_socket_fails_or_stops_without_the_others(watched):
    table = watched.open()
    payload = {"query": ENTRIES, "variables": {"id": table.id, "after": 0}}
    with websocket(watched) as connection:
        exchange(connection, {"type": "connection_init", "payload": None})
        for name in ("kept", "stopped"):
            exchange(connection, {"type": "subscribe", "id": name, "payload": payload})
        broken = exchange(connection, {"type": "subscribe", "id": "broken", "payload": {"query": "{"}})
        connection.send(json.dumps({"type": "complete", "id": "stopped"}))
        eventually(lambda: watched.followers == 1)
        table.send("roll d20")
        assert json.loads(connection.recv(10))["id"] == "kept"
    assert (broken["type"], broken["payload"][0]["extensions"]["code"]) == ("error", "INVALID_INPUT")


def test_a_socket_is_limited_to_a_hundred_operations(api):
    payload = {"query": ENTRIES, "variables": {"id": api.open().id, "after": 0}}
    with websocket(api) as connection:
        exchange(connection, {"type": "connection_init"})
        *within, beyond = (
            exchange(connection, {"type": "subscribe", "id": str(number), "payload": payload})
            for number in range(101)
        )
    assert {message["type"] for message in within} == {"next"}
    assert beyond["payload"][0]["extensions"]["code"] == "LIMIT_EXCEEDED"


def ask_by_sse(connection, request):
    body = json.dumps(request)
    headers = f"Accept: text/event-stream\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    connection.sendall(f"POST /graphql HTTP/1.1\r\nHost: test\r\n{headers}\r\n\r\n{body}".encode())


def ask_by_websocket(connection, request):
    """By hand, because a client library would go on reading."""
    connection.sendall(
        b"GET /graphql HTTP/1.1\r\nHost: test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
        b"Sec-WebSocket-Protocol: graphql-transport-ws\r\n\r\n"
    )
    assert connection.recv(1000).startswith(b"HTTP/1.1 101")
    for message in ({"type": "connection_init"}, {"type": "subscribe", "id": "1", "payload": request}):
        connection.sendall(Frame(Opcode.TEXT, json.dumps(message).encode()).serialize(mask=True))


@pytest.mark.parametrize("ask", [ask_by_sse, ask_by_websocket])
def test_a_reader_that_takes_nothing_is_dropped_and_holds_nobody_up(watched, ask):
    table = watched.open()
    copies = " ".join(f"copy{number}: json" for number in range(30))
    greedy = f'subscription {{ entries(encounterId: "{table.id}", after: 0) {{ {copies} }} }}'
    eventually(lambda: watched.followers == 0)
    with socket.socket() as stalled, over_sse(watched, ENTRIES, id=table.id, after=1) as healthy:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect(("127.0.0.1", watched.http.base_url.port))
        ask(stalled, {"query": greedy})
        eventually(lambda: watched.followers == 2)
        for _ in range(20):
            assert table.send("roll 1000d6")["hash"] == healthy.next()["hash"]
        eventually(lambda: watched.followers == 1)
        eventually(lambda: stalled.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR))
    assert watched.faults() == []


def test_a_server_that_stops_tells_its_followers_to_resume(tmp_path, redis_url):
    with serving(tmp_path, redis_url) as (url, process):
        server = Api(url)
        with over_sse(server, ENTRIES, id=server.open().id, after=0) as entries:
            entries.next()
            process.terminate()
            assert entries.ending() == "UNAVAILABLE"
