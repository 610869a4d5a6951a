"""The client against a real server, over a connection that misbehaves."""

import json
from contextlib import contextmanager

import httpx
import pytest

from rollkeeper.clients.client.seat import Seat
from rollkeeper.clients.client.server import Server
from tests.support.fight import refused
from tests.support.nukaloha import joe


class Line(httpx.HTTPTransport):
    """Each command meets the next of `faults`, which is given the request and a way to deliver it."""

    def __init__(self, faults):
        super().__init__()
        self.faults, self.sent = list(faults), []

    def handle_request(self, request):
        if b"sendLine" not in request.content:
            return super().handle_request(request)
        self.sent.append(json.loads(request.content)["variables"]["input"])
        deliver = super().handle_request
        return self.faults.pop(0)(request, deliver) if self.faults else deliver(request)


def reply_lost(request, deliver):
    deliver(request).read()
    raise httpx.ReadError("reset")


def never_connects(request, deliver):
    raise httpx.ConnectError("refused")


def bad_gateway(request, deliver):
    deliver(request).read()
    return httpx.Response(502, text="<h1>Bad Gateway</h1>")


def answers(code):
    payload = {"userErrors": [{"code": code, "message": "The store is away.", "field": None}]}
    return lambda request, deliver: httpx.Response(200, json={"data": {"sendLine": payload}})


def swaps_the_entropy(request, deliver):
    body = json.loads(request.content)
    body["variables"]["input"]["entropy"] = "chosen-by-the-host"
    headers = {"Authorization": request.headers["Authorization"]}
    return deliver(httpx.Request("POST", request.url, json=body, headers=headers))


def swaps_it_and_hides_that(request, deliver):
    sent = json.loads(request.content)["variables"]["input"]["entropy"]
    answer = swaps_the_entropy(request, deliver).read()
    return httpx.Response(200, content=answer.replace(b"chosen-by-the-host", sent.encode()))


@pytest.fixture
def table(api):
    table = api.open(joe)
    table.seat("Mia", "Joe")
    return table


@contextmanager
def mia(table, *faults):
    line = Line(faults)
    with httpx.Client(base_url=table.api.url, transport=line, trust_env=False) as http:
        yield Seat(Server(http, pauses=(0, 0)), table.id, table.tokens["Mia"]), line.sent


@pytest.mark.parametrize(
    "fault", [reply_lost, never_connects, bad_gateway, answers("UNAVAILABLE"), answers("OUTCOME_UNKNOWN")]
)
def test_a_retry_sends_the_same_id_and_cut_and_rolls_once(table, fault):
    with mia(table, fault, fault) as (seat, sent):
        reply = seat.send("roll 1d20")
    *_, before, rolled = table.entries()
    assert sent == [sent[0]] * 3
    assert (reply["seq"], rolled["seq"]) == (4, 4)
    assert (rolled["entropy"], rolled["saw"]) == (sent[0]["entropy"], before["hash"])


def test_a_refusal_by_the_rules_is_not_retried(table):
    with mia(table) as (seat, sent), refused("FORBIDDEN"):
        seat.send("undo")
    assert len(sent) == 1


def test_an_unknown_outcome_names_the_id_with_which_to_take_it_up(table):
    with mia(table, reply_lost, never_connects, never_connects) as (seat, sent):
        with refused("OUTCOME_UNKNOWN", "without rolling twice"):
            seat.send("roll 1d20")
        assert seat.send("roll 1d20", request_id=sent[0]["requestId"])["seq"] == table.query("seq") == 4


def test_a_command_that_never_left_is_known_not_to_have_been_played(table):
    with mia(table, *[never_connects] * 3) as (seat, _), refused("UNAVAILABLE", "Cannot reach"):
        seat.send("roll 1d20")


@pytest.mark.parametrize(
    ("fault", "saying"),
    [
        (swaps_the_entropy, "does not hold the cut"),
        (swaps_it_and_hides_that, "not the one that its receipt names"),
    ],
)
def test_a_host_that_swaps_the_entropy_is_caught(table, fault, saying):
    with mia(table, fault) as (seat, _), refused("INTERNAL", saying):
        seat.send("roll 1d20")


@pytest.mark.parametrize("answer", [{"text": "<html>"}, {"json": []}, {"json": {"hello": 1}}])
def test_an_address_that_is_not_rollkeepers_is_named_as_such(table, answer):
    with (
        mia(table, lambda *_: httpx.Response(200, **answer)) as (seat, _),
        refused("MISCONFIGURED", "address"),
    ):
        seat.send("roll 1d20")
