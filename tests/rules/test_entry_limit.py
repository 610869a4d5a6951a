from dataclasses import replace

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code
from tests.support.fight import refused
from tests.support.nukaloha import ghoul, joe, nukaloha


def test_a_full_encounter_takes_no_more_play_but_can_be_ruled_on_revealed_and_ended():
    fight = nukaloha(joe, ghoul | {"hiddenSheet": True})
    fight.start()
    fight.dispute(entry=2, note="That is not my sheet.")
    dispute = fight.register.seq
    fight.run.encounter = replace(fight.run.encounter, register=fight.register.but(seq=limits.ENTRIES - 1))

    fight.roll(notation="1d6", dice=[4])
    with refused(Code.LIMIT_EXCEEDED, "200,000 entries"):
        fight.roll(notation="1d6", dice=[4])
    with refused(Code.LIMIT_EXCEEDED):
        fight.pass_(actor="Joe")

    fight.uphold(dispute=dispute, note="Quite right.")
    fight.reveal(all=True)
    fight.end(reason="The ledger is full.")
    assert (fight.register.seq, fight.game.phase) == (limits.ENTRIES + 3, "ended")
