"""A copy of the project in which mutants are tried, and notes of what is known of it so far."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress


def _is_test_file(name):
    return name.startswith("tests/") and name.rpartition("/")[2].startswith("test_")


class Snapshot:
    """Its notes last until the source changes. A change to a test file voids only what rests on that file."""

    def __init__(self, project, folder, number):
        self.folder, self.root = folder / f"worker-{number}", folder / f"worker-{number}" / "project"
        shutil.rmtree(self.root, ignore_errors=True)
        listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        digests = {}
        for name in sorted(subprocess.check_output(listing, cwd=project, text=True).split("\0")):
            if (project / name).is_file():
                (self.root / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(project / name, self.root / name)
                digests[name] = hashlib.sha256((self.root / name).read_bytes()).hexdigest()
        self.test_files = {name: digest for name, digest in digests.items() if _is_test_file(name)}
        source = [item for item in digests.items() if item[0].startswith("service/")]
        self._notes = folder / f"notes-{hashlib.sha256(repr(source).encode()).hexdigest()[:12]}"
        self._notes.mkdir(exist_ok=True)

    def recall(self, subject):
        file = self._file_of(subject)
        return json.loads(file.read_text()) if file.exists() else {}

    def note(self, subject, known):
        (self.folder / "draft").write_text(json.dumps(known))
        (self.folder / "draft").replace(self._file_of(subject))

    def _file_of(self, subject):
        return self._notes / f"{hashlib.sha256(subject.encode()).hexdigest()[:20]}.json"

    @contextmanager
    def mutated(self, mutant):
        file = self.root / mutant.file
        source = file.read_text("utf-8")
        try:
            _rewrite(file, mutant.applied_to(source))
            yield
        finally:
            _rewrite(file, source)

    def run(self, job, patience=None, **request):
        """What a job in running.py returns. It raises `SubprocessError` if that gives no answer in time."""
        asked, answer = self.folder / "request.json", self.folder / "answer.json"
        asked.write_text(json.dumps(request))
        command = [sys.executable, "-m", "tests.mutants.running", job, asked, answer]
        settings = {
            "PYTHONPATH": str(self.root / "service"),
            "PYTHONHASHSEED": "0",
            "PYTHONDONTWRITEBYTECODE": "",
        }
        with (self.folder / "log").open("w") as log:
            process = subprocess.Popen(
                command, cwd=self.root, env=os.environ | settings, stdout=log, stderr=log, process_group=0
            )
        try:
            if process.wait(patience):
                raise subprocess.CalledProcessError(process.returncode, command)
        finally:
            # With it go any servers that its tests have left.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        return json.loads(answer.read_text())


def _rewrite(file, source):
    """Python takes a file of the same size, written in the same second, for the one that it compiled."""
    file.write_text(source, "utf-8")
    for compiled in file.parent.glob(f"__pycache__/{file.stem}.*"):
        compiled.unlink()
