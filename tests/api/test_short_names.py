"""A question finds a combatant by the beginning of their name, as a command does."""

import pytest

from tests.support.nukaloha import ghoul, joe

QUESTIONS = [
    'combatant(name: "NAME") { name }',
    'choices(actor: "NAME") { line }',
    'actions(actor: "NAME") { line }',
    'action(line: "pass \\"NAME\\"") { line }',
    'ledger(combatant: "NAME") { nodes { seq } }',
    'fairness(combatant: "NAME") { counts { __typename } }',
]


@pytest.fixture
def table(api):
    return api.open(joe | {"name": "Augusta Byron"}, ghoul | {"count": 2})


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_short_name_gets_the_same_answer_as_the_full_one(table, question):
    table.send("start Augusta")
    short, full = (table.query(question.replace("NAME", name), "GM") for name in ("augusta", "Augusta Byron"))
    assert short == full
    assert full


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_beginning_of_two_names_is_refused_with_both(table, question):
    (error,) = table.ask(question.replace("NAME", "Gho"), "GM")["errors"]
    assert "Ghoul 1, Ghoul 2" in error["message"]


def test_one_sheet_is_displayed_by_a_short_name(table):
    (shown,) = table.get("/display?combatant=Augusta", "GM").json()["combatants"]
    assert shown["name"] == "Augusta Byron"


def test_the_log_of_someone_dismissed_is_not_that_of_a_longer_name(api):
    table = api.open(joe, ghoul, ghoul | {"name": "Ghoul King"})
    question = 'ledger(combatant: "Ghoul") { nodes { seq } }'
    before = table.query(question, "GM")["nodes"]
    table.send("dismiss Ghoul")
    assert table.query(question, "GM")["nodes"][: len(before)] == before != []
