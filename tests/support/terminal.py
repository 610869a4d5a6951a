"""`rollkeeper table`, run in the test's own process."""

import json
from pathlib import Path

from typer.testing import CliRunner

from rollkeeper.clients.cli.main import application

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


class Terminal:
    def __init__(self, memory):
        self.memory = memory
        self._app = application(("table", "verify"))

    def rollkeeper(self, *words, typed=None):
        return CliRunner().invoke(self._app, list(map(str, words)), input=typed, catch_exceptions=False)

    def run(self, *words, typed=None):
        result = self.rollkeeper("table", *words, typed=typed)
        assert result.exit_code == 0, result.output
        return result

    def json(self, *words):
        return json.loads(self.run(*words, "--json").stdout)

    def refusal(self, *words):
        """Its exit status, code and message."""
        result = self.rollkeeper("table", *words, "--json")
        refused = json.loads(result.stdout)["refused"]
        return result.exit_code, refused["code"], refused["message"]

    def tokens(self):
        return [table["token"] for table in self.json("list", "--tokens")["tables"]]


def terminal_at(url, tmp_path, monkeypatch):
    """In a folder that holds the manual's sheets."""
    for name in ("TABLES_FILE", "TABLE", "TOKEN", "CLIENT_KEY"):
        monkeypatch.delenv(f"ROLLKEEPER_{name}", raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("ROLLKEEPER_SERVER", url)
    monkeypatch.chdir(tmp_path)
    for name in ("party.txt", "ghoul.txt"):
        (tmp_path / name).write_bytes((EXAMPLES / name).read_bytes())
    return Terminal(tmp_path / "state" / "rollkeeper" / "tables.json")
