"""A slow network between browsers and a server, which counts the round trips that follow one another."""

import asyncio
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass
class _Connection:
    # Of its latest request. What a server pushes unasked counts as the answer to the first.
    trip: int = 1


class SlowNetwork:
    """A request's trip is one more than that of the latest answer before it. Connecting is not counted."""

    def __init__(self, port, seconds):
        self._port, self._one_way = port, seconds / 2
        self._connections, self._answers = [], []
        self.url = None

    def count_afresh(self):
        self._answers = []
        for connection in self._connections:
            connection.trip = 1

    def trips_by(self, moment):
        return max((trip for when, trip in self._answers if when <= moment), default=0)

    async def serve(self, from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        self._connections.append(connection := _Connection())

        def ask(data):
            # Nothing waits for the icon, though the browser asks for it in the midst of the rest.
            connection.trip = 0 if b"/icon.svg " in data else self.trips_by(time.time()) + 1
            return lambda: to_server.write(data)

        def answer(data):
            trip = connection.trip
            return lambda: (self._answers.append((time.time(), trip)), to_browser.write(data))

        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                self._carry(from_browser, to_server, ask), self._carry(from_server, to_browser, answer)
            )

    async def _carry(self, reader, writer, delivery_of):
        later = asyncio.get_running_loop().call_later
        try:
            with suppress(ConnectionError):
                while data := await reader.read(1 << 20):
                    later(self._one_way, delivery_of(data))
            await asyncio.sleep(self._one_way)
        finally:
            writer.close()


@contextmanager
def slow_network(server_url, seconds):
    """It has a thread of its own, since Playwright's loop holds this one."""
    network, loop = SlowNetwork(urlsplit(server_url).port, seconds), asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    def run(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result(10)

    async def stop():
        listening.close()
        for task in (others := asyncio.all_tasks() - {asyncio.current_task()}):
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    listening = run(asyncio.start_server(network.serve, "127.0.0.1", 0))
    network.url = f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
    try:
        yield network
    finally:
        run(stop())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
