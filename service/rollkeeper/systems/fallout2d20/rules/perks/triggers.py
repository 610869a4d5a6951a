"""What a rule makes happen at a moment. Nothing that happens here sets off another."""

from rollkeeper.rules.dice import combat
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.situation import Situation, Trigger
from rollkeeper.rules.perks.triggers import Triggered, add_effect
from rollkeeper.rules.state.game import allied
from rollkeeper.rules.state.modifiers import Term, working
from rollkeeper.systems.fallout2d20.rules.care.healing import regain
from rollkeeper.systems.fallout2d20.rules.character.anatomy import location_at
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter, StunCause
from rollkeeper.systems.fallout2d20.rules.character.sheet import Injury
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType
from rollkeeper.systems.fallout2d20.rules.checks import points
from rollkeeper.systems.fallout2d20.rules.combat import damage, injuries
from rollkeeper.systems.fallout2d20.rules.combat.damage import Blow, Harm
from rollkeeper.systems.fallout2d20.rules.fight import Fight, Pool, pool_of
from rollkeeper.systems.fallout2d20.rules.perks import paying
from rollkeeper.systems.fallout2d20.rules.perks.paying import Payer
from rollkeeper.systems.fallout2d20.rules.perks.vocabulary import VOCABULARY
from rollkeeper.systems.fallout2d20.rules.turn import movement


def set_off(play: Play[Fight], situation: Situation, *moments: str, payer: Payer | None = None) -> None:
    name, foe = situation.holder.name, situation.foe
    for trigger in situation.triggers(*moments):
        if _pointless(play.game[name], trigger) or (
            payer and not paying.pay_for(play, payer, trigger.source)
        ):
            continue
        faces = tuple([play.roll(combat.SIDES, name) for _ in range(trigger.rule.roll or 0)])
        amount = trigger.amount * sum(map(combat.is_effect, faces)) if faces else trigger.amount
        play.record(
            Triggered(name=name, perk=trigger.source, trigger_dice=faces or None, takes_effect=amount > 0)
        )
        if amount:
            trigger = trigger._replace(amount=min(amount, VOCABULARY.most[trigger.rule.stat]))
            _happen(play, trigger, play.game[name], play.game[foe.name if foe else name])


def most_dice(situation: Situation, *moments: str) -> int:
    """The most that these moments could draw, whatever their conditions."""
    rules = (ranked.rule for ranked in situation.waiting_for(*moments))
    rolling = ("injury", "damage", "selfDamage", "splashDamage")
    return sum(
        (rule.roll or 0)
        + (VOCABULARY.most[rule.stat] if rule.per or rule.roll else rule.add or 0) * (rule.stat in rolling)
        for rule in rules
    )


def _pointless(holder: Fighter, trigger: Trigger) -> bool:
    return trigger.rule.stat == "hp" and (not holder.active or holder.hp == holder.max_hp)


def _happen(play: Play[Fight], trigger: Trigger, holder: Fighter, foe: Fighter) -> None:
    match trigger.rule.stat:
        case "ap" | "gmAp" as stat:
            pool = pool_of(holder) if stat == "ap" else Pool.GM
            points.gain_ap(play, pool, trigger.amount, points.ApSource.PERK)
        case "hp":
            regain(play, holder.name, trigger.amount)
        case "effect":
            add_effect(play, trigger, holder, holder)
        case "selfDamage" | "damage" | "zoneDamage" | "splashDamage":
            _deal_damage(play, trigger, holder, foe)
        case _ if not foe.present:
            pass
        case "foeEffect":
            add_effect(play, trigger, holder, foe)
        case "stun":
            injuries.stun(play, foe.name, StunCause.WEAPON)
        case "prone":
            movement.fall(play, foe.name)
        case "injury":
            for _ in range(trigger.amount):
                location = location_at(foe.sheet.anatomy, play.roll(20, holder.name))
                injuries.injure(play, foe.name, Injury(location=location), injuries.InjuryCause.PERK)


def _deal_damage(play: Play[Fight], trigger: Trigger, holder: Fighter, foe: Fighter) -> None:
    stat, kind = trigger.rule.stat, trigger.rule.damage_type
    dice = working(Term(code="damageDice", value=trigger.amount, source=trigger.source))
    rolled = damage.roll_dice(play, holder.name, Harm.PERK, dice)
    centre = foe if stat in ("damage", "splashDamage") else holder
    around = [other for other in play.game.beside(centre) if other.active]
    if stat == "splashDamage" and play.ruleset.has("splash_spares_friends"):
        around.sort(key=lambda other: (allied(other, holder), other.id == holder.id))
    for victim in {"zoneDamage": around, "splashDamage": around[: rolled.effects]}.get(stat, [centre]):
        if victim.present:
            types = (DamageType(kind),) if kind else ()
            damage.strike(
                play,
                Blow(
                    target=victim.name, harm=Harm.PERK, amount=rolled.total, types=types, attacker=holder.name
                ),
            )
