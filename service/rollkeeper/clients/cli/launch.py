"""A server of one's own, in another process."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from rollkeeper.base.refusal import Code, Refusal


@contextmanager
def launched(
    data_dir: Path, settings: Mapping[str, str], log: IO[bytes] | None = None
) -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    """Its URL and its process. It gets `settings`, and none of this process's `ROLLKEEPER_*` variables."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.upper().startswith("ROLLKEEPER_")
    }
    command = [sys.executable, "-m", "rollkeeper", "serve", "--json", "--data-dir", str(data_dir)]
    given = {f"ROLLKEEPER_{name.upper()}": value for name, value in ({"port": "0"} | dict(settings)).items()}
    with subprocess.Popen(command, env=inherited | given, stdout=subprocess.PIPE, stderr=log) as process:
        try:
            assert process.stdout is not None
            announced = json.loads(process.stdout.readline() or "{}")
            if "url" not in announced:
                why = announced.get("refused", {}).get("message", "The server did not start.")
                raise Refusal(Code.MISCONFIGURED, why)
            yield announced["url"], process
        finally:
            process.terminate()
