import pytest

from tests.support.terminal import terminal_at


@pytest.fixture
def terminal(api, tmp_path, monkeypatch):
    return terminal_at(api.url, tmp_path, monkeypatch)


@pytest.fixture
def fight(terminal):
    """Joe, Leilani and a ghoul, just after entry 5 began the fight."""
    terminal.run("new", "party.txt", "--ruleset", "nukaloha", "--title", "Cannery")
    terminal.run("add", "ghoul.txt", "--npc")
    terminal.run("do", "start")
    return terminal
