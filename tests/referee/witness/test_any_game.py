"""An honest host is never accused, whatever is played."""

import pytest

from rollkeeper import verify
from rollkeeper.ledger.rebuilding import Rebuild
from rollkeeper.rules.registry import all_rulesets
from rollkeeper.rules.secrecy.sight import Sight
from tests.golden.playing import played
from tests.support.host import saved
from tests.support.witnesses import WITNESS_KEY, played_again_witnessed


@pytest.mark.parametrize(
    "ruleset", [each for each in all_rulesets() if each.version != 1], ids=lambda each: each.id
)
def test_each_roll_of_a_random_game_is_witnessed_and_its_public_ledger_can_be_followed(ruleset):
    witnessed = 0
    for host in filter(None, (played(ruleset, seed, 50) for seed in range(5))):
        *entries, _ = lines = played_again_witnessed(host)
        report = verify(saved(lines), witness=WITNESS_KEY)
        assert (report.problems, report.verdict) == ((), "verified")
        whole, public = Rebuild(), Rebuild(public=True)
        for entry in entries:
            truth = whole.add(entry).outcome.after
        for entry in map(Sight(truth, gm=False).entry, entries):
            known = public.add(entry).outcome.after
        assert (known.register.seats, known.register.disputes) == (
            truth.register.seats,
            truth.register.disputes,
        )
        answers = public.verifier.witnesses.by_key[WITNESS_KEY]
        assert (answers.problems, answers.used) == ((), report.grades.get("witnessed", 0))
        witnessed += answers.used
    assert witnessed > 10
