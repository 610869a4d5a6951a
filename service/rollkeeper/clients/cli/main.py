"""The entry point, and the list of subcommands."""

import importlib
import io
import sys
from collections.abc import Container
from typing import Annotated

import typer

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.output import UNUSABLE, print_refusal

# Each names a module of this package, which holds a function or a `typer.Typer` of the same name.
# Its summary is repeated here, so that `--help` can list it without importing it.
SUBCOMMANDS = {
    "serve": "Run the service until Ctrl-C. Other settings come from ROLLKEEPER_* variables.",
    "demo": "Play a fight through the real API on a server of its own, then verify its ledger.",
    "resolve": "Play an encounter file's steps with the dice that it lists. No server or ledger is involved.",
    "verify": "Check a ledger's chain, signatures, cards and dice, and replay its rules.",
    "roll": "Roll dice notation and show the working. No ledger records it.",
    "odds": "Show the exact chance of every total of some dice notation.",
    "import": "Read character sheets, show what was understood, and list what was not.",
    "simulate": "Play thousands of seeded fights through the real rules, and report who wins.",
    "table": "Run a fight on a server, and print the text to paste.",
    "campaign": "Keep a campaign: its people, its library and its encounters.",
    "discord": "Run the Discord bot until Ctrl-C.",
    "clients": "Make, list and revoke the keys by which bots are known.",
    "admin": "Find, erase or archive encounters, give a GM a new token, or rotate keys.",
    "backup": "Save every encounter and client key to one file. The service may go on running.",
    "restore": "Verify a backup, and put back what the store lacks of it. It is safe to run again.",
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("rollkeeper"))
        raise typer.Exit


def application(names: Container[str] = SUBCOMMANDS) -> typer.Typer:
    """Only the subcommands in `names` can be run. The rest are just listed."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback()
    def rollkeeper(
        _: Annotated[
            bool, typer.Option("--version", help="Show the version.", callback=_show_version)
        ] = False,
    ) -> None:
        """An authoritative referee for tabletop combat, with a dice ledger that verifies offline."""

    for name, summary in SUBCOMMANDS.items():
        if name not in names:
            app.command(name, help=summary)(lambda: None)
            continue
        # `import` is a keyword, so its module and its function end in an underscore.
        python_name = "import_" if name == "import" else name
        module = importlib.import_module(f"rollkeeper.clients.cli.{python_name}")
        subcommand = getattr(module, python_name)
        if isinstance(subcommand, typer.Typer):
            app.add_typer(subcommand, name=name)
        else:
            app.command(name, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(subcommand)
    return app


def main() -> None:
    # By the time that a terminal proves unable to show a name, its command has been played.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    arguments = sys.argv[1:]
    # No option before the subcommand takes a value, so it is the first word that is not an option.
    app = application([word for word in arguments if not word.startswith("-")][:1])
    if "--json" not in arguments:
        app()
        return
    try:
        sys.exit(app(standalone_mode=False))
    except typer.TyperException as misuse:
        print_refusal(Refusal(Code.INVALID_INPUT, misuse.format_message()), as_json=True)
        sys.exit(UNUSABLE)
