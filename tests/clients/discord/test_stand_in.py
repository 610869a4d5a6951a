"""The other tests rely on the stand-in to refuse what Discord would."""

import pytest

from tests.support.discord.limits import Invalid, check_message

QUIET = {"allowed_mentions": {"parse": []}}


def buttons(*ids, label="Go"):
    return {"type": 1, "components": [{"type": 2, "label": label, "custom_id": each} for each in ids]}


def select(count, **more):
    options = [{"label": str(n), "value": str(n)} for n in range(count)]
    return {"type": 1, "components": [{"type": 3, "custom_id": "s", "options": options} | more]}


@pytest.mark.parametrize(
    ("allowed", "refused"),
    [
        ({"content": "x" * 2000}, {"content": "x" * 2001}),
        (QUIET, {"allowed_mentions": {}}),
        ([buttons("x" * 100)], [buttons("x" * 101)]),
        ([buttons("a"), buttons("b")], [buttons("a"), buttons("a")]),
        ([buttons(*"abcde")], [buttons(*"abcdef")]),
        ([*map(buttons, "abcde")], [*map(buttons, "abcdef")]),
        ([buttons("a", label="x" * 80)], [buttons("a", label="x" * 81)]),
        ([select(25)], [select(26)]),
        ([select(2, min_values=0, required=False)], [select(2, min_values=0, required=True)]),
    ],
    ids=["content", "mentions", "id", "repeated id", "buttons", "rows", "label", "options", "minimum"],
)
def test_it_takes_a_message_at_each_limit_and_refuses_one_beyond(allowed, refused):
    def message(part):
        return QUIET | ({"components": part} if isinstance(part, list) else part)

    check_message(message(allowed))
    with pytest.raises(Invalid):
        check_message(message(refused))
