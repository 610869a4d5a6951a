"""The entry point, and the list of subcommands."""

import importlib
import io
import sys
from typing import Annotated

import typer

from rollkeeper.cli.output import UNUSABLE, print_refusal
from rollkeeper.refusal import Code, Refusal

# Each names a module of this package, which holds a function or a `typer.Typer` of the same name.
SUBCOMMANDS = (
    "serve",
    "demo",
    "resolve",
    "verify",
    "roll",
    "odds",
    "import",
    "simulate",
    "table",
    "clients",
    "admin",
    "backup",
    "restore",
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("rollkeeper"))
        raise typer.Exit


def application(names: tuple[str, ...] = SUBCOMMANDS) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback()
    def rollkeeper(
        _: Annotated[
            bool, typer.Option("--version", help="Show the version.", callback=_show_version)
        ] = False,
    ) -> None:
        """An authoritative referee for tabletop combat, with a dice ledger that verifies offline."""

    for name in names:
        # `import` is a keyword, so its module and its function end in an underscore.
        python_name = "import_" if name == "import" else name
        module = importlib.import_module(f"rollkeeper.cli.{python_name}")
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
    app = application((arguments[0],) if arguments and arguments[0] in SUBCOMMANDS else SUBCOMMANDS)
    if "--json" not in arguments:
        app()
        return
    try:
        sys.exit(app(standalone_mode=False))
    except typer.TyperException as misuse:
        print_refusal(Refusal(Code.INVALID_INPUT, misuse.format_message()), as_json=True)
        sys.exit(UNUSABLE)
