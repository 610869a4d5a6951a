"""The party as it stands, as an encounter file that opens the next quest."""

from collections.abc import Iterator
from typing import Any

from rollkeeper.base.model import Json, Model
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.perks.perk import Perk
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.game import Combatant, Phase, Status, allied


def saved_party(sight: Sight, receipt: str) -> Json:
    """The player characters, and the NPCs still with them, as far as the reader may see their sheets."""
    ruleset, register, game = sight.encounter.ruleset, sight.encounter.register, sight.encounter.game
    everyone = [c.but(status=Status.ACTIVE) if c.sits_out else c for c in game.combatants]
    players = [c for c in everyone if not c.npc]
    friends = [c for c in everyone if not c.npc or any(allied(c, player) for player in players)]
    party = [c for c in friends if not c.npc or c.status not in (Status.DEAD, Status.OUT)]
    saved = [c for c in party if sight.sees_sheet(c.name)]
    left = [*_not_saved(friends, party, saved), *_not_on_a_sheet(sight, saved)]
    options = written(game.options_to_carry(), ruleset)
    return {
        "title": register.title,
        # Without its version, so that it opens the newest.
        "ruleset": ruleset.name,
        "savedFrom": receipt,
        **({"leftBehind": left} if left else {}),
        **({"private": True} if register.private else {}),
        **({"options": options} if options else {}),
        "combatants": [_joining(c, ruleset, register.hides(c.id)) for c in saved],
    }


def _not_saved(friends: list[Combatant], party: list[Combatant], saved: list[Combatant]) -> Iterator[str]:
    for friend in friends:
        if friend not in party:
            yield f"{friend.name}, who is {friend.status}, with all that they carry."
        elif friend not in saved:
            yield f"{friend.name}, whose sheet is hidden."


def _not_on_a_sheet(sight: Sight, saved: list[Combatant]) -> Iterator[str]:
    game = sight.encounter.game
    if game.phase is Phase.FIGHTING:
        yield "The fight under way, with any experience that its end would bring."
    if game.ground:
        yield f"On the ground: {', '.join(f'{pile.name} ×{pile.count:,}' for pile in game.ground)}."
    for proposal in game.proposals:
        yield f"{proposal.name}'s proposal in entry {proposal.entry}, which has no answer."
    for combatant in saved:
        # The GM may share this file without its hidden sheets.
        passing = [effect.name for effect in combatant.effects if not effect.until_cured]
        if passing and not sight.encounter.register.hides(combatant.id):
            yield f"The effects on {combatant.name}: {', '.join(passing)}."
    yield from game.left_behind()


def _joining(combatant: Combatant, ruleset: Ruleset, hidden: bool) -> Json:
    # Other effects stay behind, and one may have raised the maximum.
    lasting = tuple(effect for effect in combatant.effects if effect.until_cured)
    most = combatant.but(effects=lasting).max_hp
    hp = min(combatant.hp, most)
    sheet = combatant.sheet.as_written().but(hp=None if hp == most > 0 else hp)
    implied = Status.ACTIVE if hp else combatant.status_at_zero()
    facts = {
        "npc": combatant.npc,
        "hiddenSheet": hidden,
        "status": combatant.status not in (Status.ACTIVE, implied) and combatant.status.value,
        "effects": [written(effect.but(until_cured=False), ruleset) for effect in lasting],
    }
    stated = {key: value for key, value in facts.items() if value}
    return {"name": combatant.name, "side": combatant.side, **stated, "sheet": written(sheet, ruleset)}


def written(value: Any, ruleset: Ruleset) -> Any:
    """As a person would write it: without defaults, and with a catalogue perk by its name."""
    if isinstance(value, tuple):
        return [written(inner, ruleset) for inner in value]
    if not isinstance(value, Model):
        return value
    dumped = value.model_dump(mode="json", exclude_defaults=True)
    if isinstance(value, Perk):
        short = {key: dumped[key] for key in ("name", "rank") if key in dumped}
        return short if catalogue(ruleset).read(Perk, short) == value else dumped
    for name, field in type(value).model_fields.items():
        inner, key = getattr(value, name), field.alias or name
        if key in dumped and isinstance(inner, tuple) and any(isinstance(part, Model) for part in inner):
            dumped[key] = written(inner, ruleset)
    return dumped
