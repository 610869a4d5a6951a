"""An edit that was made to `before`, carried onto the sheet as it is now."""

import pytest

from rollkeeper.rules.party.merging import Conflict, merge


def items(count, **more):
    return {"items": [{"name": "Cram", "count": count, **more}]}


RIFLE = {"weapons": [{"name": "Rifle", "damage": 6}]}


@pytest.mark.parametrize(
    ("before", "after", "now", "merged"),
    [
        ({"caps": 146}, {"caps": 126}, {"caps": 646}, {"caps": 626}),
        ({"level": 1}, {"level": 2}, {"level": 2}, {"level": 2}),
        ({"items": []}, items(2), items(3), items(5)),
        (items(2), {"items": []}, items(5), items(3)),
        (items(2), items(2, heal=3), items(1), items(1, heal=3)),
    ],
)
def test_changes_that_do_not_clash_add_up(before, after, now, merged):
    assert merge(before, after, now) == merged


@pytest.mark.parametrize(
    ("before", "after", "now", "why"),
    [
        ({"caps": 146}, {"caps": 126}, {"caps": 19}, "is down to 19, and it takes 20"),
        ({"level": 1}, {"level": 2}, {"level": 3}, "sheet.level has changed since"),
        ({"items": []}, items(2, heal=3), items(1), "adds another of that name"),
        ({"weapons": []}, RIFLE, RIFLE, "sheet.weapons.Rifle was added since"),
        (RIFLE, {"weapons": [{"name": "Rifle", "damage": 7}]}, {"weapons": []}, "is gone"),
    ],
)
def test_an_edit_that_would_undo_another_is_refused(before, after, now, why):
    with pytest.raises(Conflict, match=why):
        merge(before, after, now)
