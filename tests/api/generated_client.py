"""Playing through what `openapi-python-client` makes of our OpenAPI document. `make check-client` runs it."""

import uuid
from io import BytesIO
from itertools import islice

import pytest
from generated import AuthenticatedClient, Client, models
from generated.api.default import create_encounter, export_ledger, get_state, import_sheets, send_command
from generated.types import File

import rollkeeper
from rollkeeper.rules.registry import newest_rulesets
from tests.bench.fights import commands, encounter_file

DIRECT = {"httpx_args": {"trust_env": False}, "raise_on_unexpected_status": True}


def opened(api, file):
    created = create_encounter.sync(client=Client(api.url, **DIRECT), body=file)
    assert isinstance(created, models.Created), created
    return created.id, AuthenticatedClient(api.url, token=created.token, **DIRECT)


@pytest.mark.parametrize("ruleset", newest_rulesets(), ids=lambda ruleset: ruleset.name)
def test_it_plays_a_fight_and_exports_a_ledger_that_verifies(api, ruleset):
    file = encounter_file(ruleset.name, 4) | {"options": {"turnSeconds": "off"}}
    encounter, gm = opened(api, getattr(models, f"{ruleset.prefix}EncounterFile").from_dict(file))
    command = getattr(models, f"{ruleset.prefix}Command").from_dict

    def send(sent):
        written = send_command.sync(encounter, client=gm, body=command(sent))
        assert isinstance(written, models.Written), written
        assert all(event.text for event in written.events)
        return written

    send({"start": {}})
    state = get_state.sync(encounter, client=gm)
    assert type(state).__name__ == f"{ruleset.prefix}State"
    for attack, then in islice(commands(ruleset.name, state.order or state.waiting_for), 8):
        written = send(attack)
        if then:
            send(then)
    ledger = export_ledger.sync(encounter, client=gm)
    assert rollkeeper.verify(ledger.encode(), receipts=[written.receipt]).ok


def test_it_retries_a_typed_command_and_reads_a_refusal(api):
    encounter, gm = opened(api, models.NukalohaEncounterFile.from_dict({"ruleset": "nukaloha"}))
    roll, key = models.NukalohaCommand(roll=models.RollInput(notation="2d6")), str(uuid.uuid4())
    first, again = (send_command.sync(encounter, client=gm, body=roll, idempotency_key=key) for _ in range(2))
    assert first.receipt == again.receipt
    roll.roll.notation = "2d"
    assert send_command.sync(encounter, client=gm, body=roll).code == "INVALID_NOTATION"


def test_it_imports_sheets(api):
    sheets = File(BytesIO(b"Name,STR,PER,END,CHA,INT,AGL,LCK,Level,HP\nJoe,5,6,5,5,5,7,4,3,90\n"))
    found = import_sheets.sync(client=Client(api.url, **DIRECT), body=sheets, ruleset="nukaloha")
    assert [(joe.name, joe.sheet.agl) for joe in found.combatants] == [("Joe", 7)]
