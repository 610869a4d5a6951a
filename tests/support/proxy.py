"""A TCP proxy on loopback that can lose a reply."""

import socket
import threading
from contextlib import suppress

from tests.support.redises import HOST


class Proxy:
    def __init__(self, port, alter=bytes, alter_request=bytes):
        self._upstream, self._alter, self._alter_request = (HOST, port), alter, alter_request
        self._listening = socket.create_server((HOST, 0))
        self.port = self._listening.getsockname()[1]
        self._lock = threading.Lock()
        self._marker, self._then, self._answering = b"", None, b""
        self.to_drop = 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _hang_up(self._listening)
        self._listening.close()

    def drop(self, marker, count=1, then=None, answering=b""):
        """Hang up in place of the next replies that hold `marker`, having first called `then`.

        With `answering`, only a reply to a request that held that counts.
        """
        with self._lock:
            self._marker, self.to_drop, self._then, self._answering = marker, count, then, answering

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listening.accept()
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client):
        with suppress(OSError), client, socket.create_connection(self._upstream) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            last = bytearray()

            def request(data):
                last[:] = data
                return self._alter_request(data)

            requests = threading.Thread(target=_relay, args=(client, server, request), daemon=True)
            requests.start()
            _relay(server, client, lambda data: self._reply(data, last))
            requests.join()

    def _reply(self, data, request):
        with self._lock:
            if not (self.to_drop and self._marker in data and self._answering in request):
                return self._alter(data)
            if self._then:
                self._then()
            self.to_drop -= 1
            return None


def _relay(source, sink, passed_on):
    with suppress(OSError):
        while (data := source.recv(1 << 16)) and (data := passed_on(data)):
            sink.sendall(data)
    _hang_up(source)
    _hang_up(sink)


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
