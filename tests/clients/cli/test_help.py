"""`rollkeeper --help` lists the subcommands without importing them."""

import subprocess
import sys

import typer

from rollkeeper.clients.cli.main import SUBCOMMANDS, application

IMPORTED = """
import sys
from rollkeeper.clients.cli.main import main
try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""
LIGHT = {
    "rollkeeper",
    "rollkeeper.base",
    "rollkeeper.base.refusal",
    "rollkeeper.clients",
    "rollkeeper.clients.cli",
    "rollkeeper.clients.cli.main",
    "rollkeeper.clients.cli.output",
}
HEAVY = {"pydantic", "httpx", "yaml", "redis", "strawberry", "starlette", "cryptography", "icepool"}


def run(*arguments):
    return subprocess.run([sys.executable, "-c", IMPORTED, *arguments], capture_output=True, text=True)


def test_it_imports_no_subcommand():
    done = run("--help")
    assert all(name in done.stdout for name in SUBCOMMANDS)
    imported = set(done.stderr.splitlines()[-1].split())
    assert {name for name in imported if name.startswith("rollkeeper")} == LIGHT
    assert not imported & HEAVY


def test_each_summary_in_the_list_is_the_subcommands_own():
    commands = typer.main.get_command(application()).commands
    own = {name: " ".join(command.help.partition("\n\n")[0].split()) for name, command in commands.items()}
    assert own == SUBCOMMANDS


def test_a_subcommand_after_the_end_of_options_is_run():
    assert "17" in run("--", "roll", "d20", "--dice", "17").stdout
