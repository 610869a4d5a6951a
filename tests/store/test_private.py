"""`serve` with a Redis of its own."""

import fcntl
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from rollkeeper.clients.cli.launch import launched
from rollkeeper.store.private import private_redis, url_of
from tests.support.api import Api
from tests.support.hosted import refused
from tests.support.servers import answers, eventually

# It is told to stop at the worst moment: its Redis exists, and nothing yet knows of it.
INTERRUPTED = """
import pathlib, signal, subprocess, sys
from rollkeeper.store.private import private_redis

class Popen(subprocess.Popen):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        signal.raise_signal(int(sys.argv[2]))

signal.signal(int(sys.argv[2]), signal.SIG_DFL)
subprocess.Popen = Popen
with private_redis(pathlib.Path(sys.argv[1])):
    pass
"""


@pytest.fixture
def folder(tmp_path):
    yield tmp_path
    # This clears away any Redis that a failed test has left.
    if holds_a_redis(tmp_path):
        with private_redis(tmp_path):
            pass


def holds_a_redis(folder):
    with (folder / "redis.lock").open("a") as lock, suppress(BlockingIOError):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return False
    return True


def redis_pid(folder):
    return int((folder / "redis.pid").read_text())


def test_an_encounter_outlasts_a_killed_server_a_killed_redis_and_a_clean_stop(folder):
    with launched(folder, {}) as (url, process):
        table = Api(url).open()
        first = table.send("roll 1d20", requestId="a")["receipt"]
        process.kill()
    assert holds_a_redis(folder)

    with launched(folder, {}) as (url, process):
        table = table.on(Api(url))
        assert table.send("roll 1d20", requestId="a")["receipt"] == first
        os.kill(redis_pid(folder), signal.SIGKILL)
        eventually(lambda: table.attempt("roll 1d20", requestId="b")["receipt"])
        ledger = table.export()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert not holds_a_redis(folder)

    with launched(folder, {}) as (url, process):
        assert table.on(Api(url)).export() == ledger
    assert not holds_a_redis(folder)


def test_two_servers_never_share_a_folder(folder):
    with private_redis(folder) as url:
        with refused("MISCONFIGURED", "Another Rollkeeper is using"), launched(folder, {}):
            pass
        assert answers(url)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_start_up_leaves_no_redis(folder, stop):
    ended = subprocess.run([sys.executable, "-c", INTERRUPTED, folder, str(stop.value)], capture_output=True)
    assert (ended.returncode > 128, ended.stderr) == (True, b"")
    assert not holds_a_redis(folder)


def test_a_paused_redis_is_stopped_too(folder):
    with private_redis(folder):
        os.kill(redis_pid(folder), signal.SIGSTOP)
    assert not holds_a_redis(folder)


def test_a_folder_with_a_long_and_awkward_name_works(folder):
    awkward = folder / ('the "GM\'s" #1 folder? ' * 6)
    awkward.mkdir()
    with private_redis(awkward) as url:
        assert answers(url)
    assert url == url_of(awkward)
    assert (awkward / "appendonlydir").is_dir()


@pytest.mark.parametrize(
    ("files", "saying"), [("*.incr.aof", "damaged after byte 0"), ("*.base.rdb", r"redis\.log says why")]
)
def test_damaged_files_stop_it_with_a_word_on_why(folder, files, saying):
    with private_redis(folder):
        pass
    next((folder / "appendonlydir").glob(files)).write_bytes(b"not what Redis wrote\n" * 9)
    with refused("MISCONFIGURED", saying), private_redis(folder):
        pass
