import json
import logging
import os

import pytest
from prometheus_client.parser import text_string_to_metric_families

from rollkeeper.api.logs import Log
from tests.support.api import Api
from tests.support.servers import eventually, serving

ID = "abcdefgh" + "z" * 16
COMMANDS = "/v1/encounters/{id}/commands"
ROLL = {"roll": {"notation": "1d6"}}


class Watched(Api):
    def __init__(self, url, log):
        super().__init__(url)
        self.log = log

    def line_of(self, response):
        request_id = response.headers["x-request-id"]
        (line,) = eventually(lambda: [line for line in self.lines() if line.get("requestId") == request_id])
        return line

    def lines(self):
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def samples(self):
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        return [sample for family in families for sample in family.samples]

    def count(self, name, **labels):
        wanted = (s for s in self.samples() if s.name == f"rollkeeper_{name}")
        return sum(sample.value for sample in wanted if labels.items() <= sample.labels.items())


@pytest.fixture(scope="module")
def watched(redis_url, tmp_path_factory):
    folder = tmp_path_factory.mktemp("watched")
    with (folder / "log").open("wb") as log, serving(folder, redis_url, log, log_level="INFO") as (url, _):
        yield Watched(url, folder / "log")


def test_a_request_is_one_line_under_the_id_that_its_reply_carries(watched):
    table = watched.open()
    line = watched.line_of(table.post(ROLL))
    expected = {"level": "info", "method": "POST", "route": COMMANDS, "status": 200, "address": "127.0.0.1"}
    assert line.items() >= (expected | {"encounter": table.id[:8], "seq": 2}).items()


def test_a_graphql_refusal_is_logged_by_its_code(watched):
    line = watched.line_of(
        watched.http.post("/graphql", json={"query": f'{{ encounter(id: "{ID}") {{ id }} }}'})
    )
    assert (line["status"], line["code"]) == (200, "UNKNOWN_ENCOUNTER")


def test_the_log_holds_no_token_receipt_or_whole_id(watched):
    table = watched.open()
    token, receipt = table.tokens["GM"], table.send("roll 1d6")["receipt"]
    for path in (f"/v1/encounters/{token}", f"/{receipt}", f"/v1/encounters/{table.id}?token={token}"):
        for given in (token, table.id):
            watched.line_of(watched.http.get(path, headers={"X-Request-Id": given}))
    assert [secret for secret in (token[-40:], table.id, "rks_") if secret in watched.log.read_text()] == []


@pytest.mark.parametrize(
    ("given", "kept"),
    [("trace-1.a_b", True), ("a b", False), ('a"b', False), ("a" * 65, False), ("rkc_1", False)],
)
def test_a_clients_request_id_is_kept_only_if_it_is_harmless(watched, given, kept):
    assert (
        watched.http.get("/v1/keys", headers={"X-Request-Id": given}).headers["x-request-id"] == given
    ) is kept


def test_an_id_that_would_fetch_a_gms_token_is_not_logged(watched):
    headers = dict.fromkeys(("X-Request-Id", "Idempotency-Key"), "0e6f1c2a-5d0b-4d7e-9a41-77aa00c1d2e3")
    watched.line_of(watched.http.post("/v1/encounters", json={"ruleset": "d100"}, headers=headers))
    assert "0e6f1c2a" not in watched.log.read_text()


def test_requests_commands_and_refusals_are_counted_through_either_door(watched):
    def counts():
        return [
            watched.count("requests_total", route=COMMANDS, method="POST", status="200"),
            watched.count("request_seconds_count", route=COMMANDS),
            watched.count("entries_total", command="roll"),
            watched.count("appends_total", outcome="appended"),
            watched.count("refusals_total", code="NOTHING_TO_DO"),
        ]

    table = watched.open()
    before = counts()
    table.post(ROLL), table.send(ROLL), table.post({"undo": {}}), table.attempt("undo")
    assert [after - was for after, was in zip(counts(), before, strict=True)] == [1, 2, 2, 2, 2]


def test_a_write_that_another_replica_overtook_is_counted(watched, api):
    table, before = watched.open(), watched.count("appends_total", outcome="moved")
    table.on(api).send(ROLL), table.send(ROLL)
    assert watched.count("appends_total", outcome="moved") == before + 1


def test_followers_are_counted_while_they_follow(watched):
    query = f'subscription {{ entries(encounterId: "{watched.open().id}") {{ seq }} }}'
    with watched.http.stream(
        "POST", "/graphql", json={"query": query}, headers={"Accept": "text/event-stream"}
    ):
        eventually(lambda: watched.count("followers") == 1)
    eventually(lambda: watched.count("followers") == 0)


def test_no_request_can_invent_a_label(watched):
    watched.http.request("PURGE", "/invented"), watched.http.get("/v1/encounters/invented")
    values = {value for sample in watched.samples() for value in sample.labels.values()}
    assert {"unknown", "OTHER"} <= values
    assert [value for value in values if "invented" in value or value == "PURGE"] == []


def test_a_failure_is_one_line_with_its_secrets_taken_out(capfd, monkeypatch):
    # pytest's own copy of a lone surrogate could not be passed between its workers.
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    with Log("info").kept():
        try:
            raise ValueError(f"rks_{ID}_1_{'0' * 40} rk:{{{ID}}}:state redis://me:p@ss@store \ud800")
        except ValueError:
            logging.getLogger("rollkeeper.test").exception("Two\nlines", extra={"encounter": ID})
    (line,) = map(json.loads, capfd.readouterr().err.splitlines())
    assert (line["message"], line["encounter"]) == ("Two\nlines", "abcdefgh")
    assert line["error"].endswith("rks_... rk:{abcdefgh...}:state redis://...@store ?")


def test_a_log_that_nobody_reads_does_not_stall_the_server(redis_url, tmp_path):
    unread, log = os.pipe()
    os.set_blocking(log, False)
    os.write(log, bytes(1 << 20))
    os.set_blocking(log, True)
    with serving(tmp_path, redis_url, log, log_level="info") as (url, process):
        Api(url).open().send(ROLL)
    assert process.returncode == 0
    os.close(unread), os.close(log)
