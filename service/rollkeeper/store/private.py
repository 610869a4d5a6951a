"""The Redis server that Rollkeeper runs for itself, in the data folder, when it is given no other."""

import fcntl
import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO
from urllib.parse import quote

from redis import Redis
from redis.backoff import NoBackoff
from redis.exceptions import BusyLoadingError, RedisError
from redis.retry import Retry

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.store import aof
from rollkeeper.store.signals import StopSignals

DEFAULT_MEMORY = 1 << 30

_LONGEST_SOCKET_PATH = 100
_PATIENCE_SECONDS = 30
_WATCH_SECONDS = 0.5
_RETRY_SECONDS = 5

log = logging.getLogger(__name__)


class FolderInUse(Refusal):
    def __init__(self, folder: Path) -> None:
        message = f"Another Rollkeeper is using the data folder {folder}. Stop it, or choose another folder."
        super().__init__(Code.MISCONFIGURED, message)


def find_server() -> str:
    """On PATH, or beside this Python, where `make install` links one from conda-forge."""
    path = os.pathsep.join((os.environ.get("PATH", ""), str(Path(sys.executable).parent)))
    for name in ("redis-server", "valkey-server"):
        if found := shutil.which(name, path=path):
            return found
    installers = {"apt-get": "sudo apt-get install redis-server", "brew": "brew install redis"}
    command = next((c for tool, c in installers.items() if shutil.which(tool)), None)
    command = command or "micromamba install -c conda-forge redis-server"
    raise Refusal(
        Code.MISCONFIGURED, f"There is no redis-server on PATH. Run `{command}`, or give --redis-url."
    )


def socket_in(folder: Path) -> Path:
    socket = folder.resolve() / "redis.sock"
    if len(bytes(socket)) <= _LONGEST_SOCKET_PATH:
        return socket
    elsewhere = Path(tempfile.gettempdir(), f"rollkeeper-{sha256(bytes(socket)).hexdigest()[:16]}")
    elsewhere.mkdir(mode=0o700, exist_ok=True)
    if elsewhere.lstat().st_uid != os.getuid():
        raise Refusal(Code.MISCONFIGURED, f"{elsewhere} belongs to someone else. Use a shorter data folder.")
    return elsewhere / "redis.sock"


def url_of(folder: Path) -> str:
    return f"unix://{quote(str(socket_in(folder)))}"


@contextmanager
def private_redis(folder: Path, memory: int = DEFAULT_MEMORY) -> Iterator[str]:
    """Run one until the block ends, and start it again if it dies. Yields its URL."""
    with (folder / "serve.lock").open("a") as ours, (folder / "redis.lock").open("a") as its:
        if not _locked(ours):
            raise FolderInUse(folder)
        server = _Server(folder.resolve(), its, memory)
        with StopSignals() as signals:
            try:
                server.stop_orphan()
                server.repair()
                with signals.held():
                    server.spawn()
                server.await_ready()
                with signals.held():
                    server.watcher.start()
                yield url_of(folder)
            finally:
                with signals.held():
                    server.stop()


def _locked(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class _Server:
    def __init__(self, folder: Path, lock: IO[str], memory: int) -> None:
        self._memory = memory
        self._folder, self._lock, self._program = folder, lock, find_server()
        self._socket = socket_in(folder)
        self._client = Redis(
            unix_socket_path=str(self._socket), socket_timeout=2, retry=Retry(NoBackoff(), 0)
        )
        self._stopping = threading.Event()
        self.watcher = threading.Thread(target=self._watch, daemon=True)
        self._process: subprocess.Popen[bytes] | None = None

    def stop(self) -> None:
        self._stopping.set()
        if self.watcher.is_alive():
            self.watcher.join()
        self._client.close()
        if self._process is None:
            return
        self._process.terminate()
        self._process.send_signal(signal.SIGCONT)
        try:
            self._process.wait(_PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            # All that it acknowledged is on disk already.
            self._process.kill()
            self._process.wait()

    def stop_orphan(self) -> None:
        """A Redis holds the lock that it inherited while it lives, even if its `serve` was killed."""
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while not _locked(self._lock):
            if time.monotonic() > give_up:
                message = (
                    f"An earlier Redis still holds {self._folder}. Its process id is in redis.pid there."
                )
                raise Refusal(Code.MISCONFIGURED, message)
            with suppress(RedisError):
                self._client.shutdown()
            time.sleep(0.05)

    def repair(self) -> None:
        """Before every start, so that no write can follow a torn one."""
        self._check_files()
        try:
            for done in aof.repair(self._folder / "appendonlydir"):
                log.warning("%s", done)
        except (aof.Unrepairable, OSError) as error:
            message = f"Redis cannot be started. {error} See docs/hosts/recovery.md."
            raise Refusal(Code.MISCONFIGURED, message) from error

    def _check_files(self) -> None:
        files = self._folder / "appendonlydir"
        if any(files.glob("*.manifest")):
            return
        advice = 'See "When files are lost" in docs/hosts/recovery.md.'
        if any(file.stat().st_size for file in files.glob("*.incr.aof")):
            # Redis would start empty, and write over them.
            raise Refusal(
                Code.MISCONFIGURED, f"{files} has lost its manifest, and was left as it is. {advice}"
            )
        if (self._folder / "redis.log").exists():
            log.warning(
                "Redis has run here, but its data in %s is gone, so it starts empty. %s", files, advice
            )

    def spawn(self) -> None:
        options = {
            "port": 0,
            "unixsocket": self._socket,
            "unixsocketperm": 600,
            "dir": self._folder,
            "pidfile": self._folder / "redis.pid",
            "appendonly": "yes",
            "appendfsync": "always",
            "aof-load-truncated": "no",
            "maxmemory": self._memory,
            "maxmemory-policy": "noeviction",
            "save": "",
        }
        with (self._folder / "redis.log").open("ab") as output:
            self._process = subprocess.Popen(
                [
                    self._program,
                    *(part for name, value in options.items() for part in (f"--{name}", str(value))),
                ],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[self._lock.fileno()],
                umask=0o077,
                # Ctrl-C must not reach it before the service has finished its last writes.
                start_new_session=True,
            )

    def await_ready(self) -> None:
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while self._is_running() and time.monotonic() < give_up:
            try:
                self._client.ping()
                return
            except BusyLoadingError:
                give_up = time.monotonic() + _PATIENCE_SECONDS
            except RedisError:
                pass
            time.sleep(0.02)
        raise Refusal(Code.MISCONFIGURED, f"Redis did not start. {self._folder / 'redis.log'} says why.")

    def _watch(self) -> None:
        pause = _WATCH_SECONDS
        while not self._stopping.wait(pause):
            pause = _WATCH_SECONDS
            if not self._is_running():
                log.warning("The private Redis died, and is being started again. redis.log may say why.")
                try:
                    self.repair()
                    self.spawn()
                except (Refusal, OSError) as error:
                    log.error("%s", error)
                    pause = _RETRY_SECONDS

    def _is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None
