"""An operator at the command line."""

import json
import os

from typer.testing import CliRunner

from rollkeeper.clients.cli.main import application
from tests.support.servers import SECRET, SIGNING_KEY

KEYS = {"secret": SECRET, "signing_keys": SIGNING_KEY}


class Operator:
    """Its settings reach each command as `ROLLKEEPER_*` variables, and no others do."""

    def __init__(self, **settings):
        self.settings = settings

    def but(self, **settings):
        return Operator(**self.settings | settings)

    def type(self, *arguments, answer=None):
        variables = dict.fromkeys(name for name in os.environ if name.upper().startswith("ROLLKEEPER_"))
        variables |= {f"ROLLKEEPER_{name.upper()}": str(value) for name, value in self.settings.items()}
        return CliRunner().invoke(
            application(arguments[:1]), list(map(str, arguments)), answer, variables, catch_exceptions=False
        )

    def run(self, *arguments, status=0):
        result = self.type(*arguments, "--json")
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    def refusal(self, *arguments, status=2):
        """Its message."""
        return self.run(*arguments, status=status)["refused"]["message"]
