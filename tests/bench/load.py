"""A load generator that costs little beside the server: ready-made requests over kept connections."""

import asyncio
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

import orjson
import uvloop

from rollkeeper.rules.registry import find_ruleset
from tests.bench.fights import request_id

AS_TEXT = "type text"
_LONGEST_BURST_SECONDS = 120


def http(path, body=None, token=None):
    data = b"" if body is None else orjson.dumps(body)
    head = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.1", "Host: localhost"]
    head += ["Content-Type: application/json", f"Content-Length: {len(data)}"]
    return (
        "\r\n".join([*head, *([f"Authorization: Bearer {token}"] if token else []), "", ""]).encode() + data
    )


def over_graphql(system, table, command, seat="GM", events=AS_TEXT):
    selection = f"userErrors {{ code message }} seq receipt events {{ {events} }}"
    name = f"{find_ruleset(system).prefix}Command"
    query = f"mutation($input: Send{name}Input!) {{ send{name}(input: $input) {{ {selection} }} }}"
    given = {"encounterId": table.id, "command": command, "requestId": request_id()}
    return http("/graphql", {"query": query, "variables": {"input": given}}, table.tokens[seat])


def over_send_line(table, line, selection):
    query = f"mutation($input: SendLineInput!) {{ sendLine(input: $input) {{ {selection} }} }}"
    given = {"encounterId": table.id, "line": line, "requestId": request_id()}
    return http("/graphql", {"query": query, "variables": {"input": given}}, table.tokens["GM"])


def over_rest(_, table, command, seat="GM"):
    return http(
        f"/v1/encounters/{table.id}/commands", command | {"requestId": request_id()}, table.tokens[seat]
    )


@dataclass
class Burst:
    seconds: float
    latencies: list

    def __add__(self, other):
        return Burst(self.seconds + other.seconds, self.latencies + other.latencies)

    @property
    def rate(self):
        return len(self.latencies) / self.seconds


def burst(url, requests, connections, pause=0):
    """Send each request once, as fast as this many connections can. Any refusal or error fails the run."""
    return uvloop.run(
        asyncio.wait_for(_burst(urlsplit(url), iter(requests), connections, pause), _LONGEST_BURST_SECONDS)
    )


async def _burst(address, requests, connections, pause):
    assert address.hostname == "127.0.0.1"
    latencies = []

    async def send(reader, writer):
        for request in requests:
            sent = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
            latencies.append(time.perf_counter() - sent)
            assert head[9:12] == b"200", body
            assert b'"message":' not in body, body
            if pause:
                await asyncio.sleep(pause)
        writer.close()

    streams = [await asyncio.open_connection(address.hostname, address.port) for _ in range(connections)]
    started = time.perf_counter()
    await asyncio.gather(*(send(*stream) for stream in streams))
    return Burst(time.perf_counter() - started, latencies)
