"""A combatant's offers as whole commands, which a bot can draw as buttons without asking anything."""

from collections.abc import Iterator
from contextlib import suppress

from rollkeeper.base.names import fold
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.state.game import Combatant
from rollkeeper.rules.state.register import Seat
from rollkeeper.views.offers.fields import declared
from rollkeeper.views.offers.hints import Group, Scene
from rollkeeper.views.offers.menu import Variant, variants_of


def worth_trying(encounter: Encounter, seat: Seat, actor: Combatant, kind: str | None) -> Iterator[Command]:
    """One for each tool and target, the likeliest first. The rules may yet refuse any of them."""
    for variant in sorted(variants_of(encounter.ruleset), key=lambda variant: variant.group is Group.TURN):
        offer, command = variant.offer, variant.command
        if (
            variant.owner != "actor"
            or not offer.button
            or (kind is not None and fold(kind) != fold(command.key))
        ):
            continue
        scene = Scene(encounter, seat, actor, {"actor": actor.name} | offer.fixed)
        for whole in _filled_in(variant, scene) if offer.when(scene) else ():
            with suppress(Refusal):
                yield catalogue(encounter.ruleset).read(command, whole.values)


def _filled_in(variant: Variant, scene: Scene) -> Iterator[Scene]:
    """A field at a time, since one value can decide what a later field takes, or whether it is needed."""
    ruleset, offer = scene.encounter.ruleset, variant.offer
    wanted = {offer.each, *offer.varies, *offer.requires(scene)} - set(offer.without)
    for key, field in declared(ruleset, variant.command).items():
        if key not in scene.values and (field.slot.required or key in wanted):
            for value in variant.field(ruleset, key).ready_made(scene):
                yield from _filled_in(variant, scene.given(**{key: value}))
            return
    yield scene
