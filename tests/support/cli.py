"""The command line, run in this process."""

from typer.testing import CliRunner

from rollkeeper.clients.cli.main import application


def rollkeeper(name, *arguments):
    """Its exit status, and all that it printed."""
    result = CliRunner().invoke(application((name,)), [name, *map(str, arguments)], catch_exceptions=False)
    return result.exit_code, result.output
