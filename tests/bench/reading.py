"""What spectators and menus cost the server, in the fight that `played` has."""

from contextlib import ExitStack

from tests.bench.cpu import Cpu
from tests.bench.played import a_round, seated_fight, send_bare
from tests.support.following import over_websocket

SPECTATORS = 50
_GAUGES = "meters { label value max secret } conditions { label help secret }"
FOLLOW = f"""subscription($id: ID!, $after: Int!) {{ entries(encounterId: $id, after: $after) {{
    seq hash time seat round kind line receipt draws {{ sides face }} events {{ type headline text routine }}
    encounter {{ viewerSeat seq hash state {{
        phase round waitingFor order deadline {_GAUGES} seats {{ name gm }}
        combatants {{ name side status health hp maxHp {_GAUGES} place {{ label zone }} }} }} }} }} }}"""

_ACTION = "id command actor label help group cost primary line"
_OPTION = "{ value label face sides }"
MENUS = {
    "with every option": f"""actions {{ {_ACTION} parameters {{
        name label help kind required secondary many most default min max maxLength
        options {_OPTION} guesses {_OPTION} around {{ x y }} within }} }}""",
    "with its parameters' names": f"actions {{ {_ACTION} parameters {{ name kind }} }}",
    "without parameters": f"actions {{ {_ACTION} }}",
}


def spectators(stage):
    with ExitStack() as sockets:

        def watched_by(count):
            fight = seated_fight(stage.api)
            given = {"id": fight.table.id, "after": fight.table.query("seq") - 1}
            watching = [
                sockets.enter_context(over_websocket(stage.api, FOLLOW, **given)) for _ in range(count)
            ]
            assert all(each.next() for each in watching)
            return fight, watching, Cpu(stage.server)

        sides, rounds = (watched_by(SPECTATORS), watched_by(1)), []
        for _ in range(stage.rounds):
            for commands in zip(*(a_round(fight) for fight, *_ in sides), strict=True):
                for command, (fight, watching, cpu) in zip(commands, sides, strict=True):
                    with cpu.timing():
                        seq = fight.table.send(command)["seq"]
                        assert all(each.next()["seq"] == seq for each in watching)
            rounds.append([cpu.take() for *_, cpu in sides])
    stage.compare("a command with 50 spectators, against 1", *zip(*rounds, strict=True), "ms", at_most=4)


def menus(stage):
    """Each is asked once of a state, so no answer could have been kept."""
    for what, selection in MENUS.items():
        fight, menu, bare, rounds = seated_fight(stage.api), Cpu(stage.server), Cpu(stage.server), []
        fight.table.query(selection, "GM")
        for _ in range(stage.rounds):
            for command in a_round(fight):
                send_bare(bare, fight.table, command)
                with menu.timing():
                    assert fight.table.query(selection, "GM")
            rounds.append((menu.take(), bare.take()))
        stage.compare(f"a GM's menu {what}, against a command", *zip(*rounds, strict=True), "ms", at_most=15)
