import re
from pathlib import Path

from rollkeeper.api.problems import status_for
from rollkeeper.base.refusal import Code
from tests.support.following import over_sse

MANUAL = (Path(__file__).parents[2] / "docs/bot-authors/api.md").read_text("utf-8")


def test_the_manual_gives_every_error_code_with_its_status():
    rows = re.findall(r"^\| (\d{3}) \| (.*?) \|", MANUAL, re.M)
    listed = {code: int(status) for status, codes in rows for code in re.findall(r"`(\w+)`", codes)}
    assert listed == {code: status_for(code) for code in Code}


def test_its_operations_work(api):
    mutation, resolve, subscription = re.findall(r"```graphql\n(.*?)```", MANUAL, re.S)
    assert api.data(resolve, file="{ruleset: d100, steps: [undo: ]}")["steps"][0]["refused"]
    table = api.open()
    sent = api.data(mutation, table.tokens["GM"], id=table.id)
    with over_sse(api, subscription, id=table.id, after=1) as entries:
        assert entries.next()["events"] == sent["events"]
