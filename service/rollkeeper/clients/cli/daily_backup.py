"""The backup that a server with a private Redis takes each day. It runs in a process of its own."""

import json
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from rollkeeper.base.model import Json
from rollkeeper.referee.settings import Settings

KEPT = 7

# A server that is only being tried out takes none.
_FIRST_LOOK_SECONDS = 60
_LOOK_SECONDS = 3_600
# For the last one, as the server stops.
_LAST_SECONDS = 10

log = logging.getLogger(__name__)


class DailyBackup:
    def __init__(self, settings: Settings, key: str) -> None:
        self._data, self._folder = settings.data_dir, settings.backup_folder
        # So that a server with new keys never removes the backups from before its data was lost.
        self._prefix = f"rollkeeper-{key[:8]}-"
        self._process: subprocess.Popen[bytes] | None = None
        self._stopping, self._giving_up = threading.Event(), False

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._watch, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join(_LAST_SECONDS)
            self._giving_up = True
            while thread.is_alive():
                if self._process:
                    self._process.terminate()
                thread.join(0.1)

    def _watch(self) -> None:
        pause = _FIRST_LOOK_SECONDS
        while not self._stopping.wait(pause):
            pause = _LOOK_SECONDS
            self.take(datetime.now(UTC))
        # A server that runs only on game night would otherwise never back up that night's play.
        if pause == _LOOK_SECONDS:
            self.take(datetime.now(UTC), again=True)

    def take(self, now: datetime, again: bool = False) -> None:
        """That day's, unless it has been taken."""
        file = self._folder / f"{self._prefix}{now:%Y-%m-%d}.jsonl.gz"
        try:
            if not self._giving_up and (again or not file.exists()):
                self._take(file)
        except OSError as error:
            log.error("The daily backup failed: %s", error)

    def _take(self, file: Path) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for partial in self._folder.glob(f"new-{self._prefix}*"):
            partial.unlink()
        new = file.with_name(f"new-{file.name}")
        result = self._back_up(new)
        if self._giving_up:
            return
        if "encounters" not in result:
            log.error(
                "The daily backup failed: %s", result.get("refused", {}).get("message", "It was killed.")
            )
        elif result["failed"]:
            log.error("The daily backup leaves out damaged ledgers. `rollkeeper backup` names them.")
            if not file.exists():
                new.rename(file)
        elif not (result["encounters"] or result["campaigns"]):
            # Redis may have lost its files, and the older backups are then all that is left.
            new.unlink()
        else:
            new.replace(file)
            log.info("The daily backup is %s", file)
            for old in sorted(self._folder.glob(f"{self._prefix}*.jsonl.gz"))[:-KEPT]:
                old.unlink()

    def _back_up(self, file: Path) -> Json:
        command = [
            sys.executable,
            "-m",
            "rollkeeper",
            "backup",
            "--json",
            "--data-dir",
            str(self._data),
            str(file),
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as self._process:
            os.setpriority(os.PRIO_PROCESS, self._process.pid, 19)
            result: Json = json.loads(self._process.communicate()[0] or "{}")
        return result
