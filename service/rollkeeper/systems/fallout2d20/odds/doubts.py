"""Which triggers bear on an attack's damage, and when that cannot be worked out exactly.

The odds follow all that befalls the target. They do not follow the attacker's HP, the pools of AP, or anyone
else who is hit, so they give no figure that one of those could change.
"""

from collections.abc import Iterable, Iterator

from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.situation import Ranked, Situation
from rollkeeper.rules.perks.using import used_in
from rollkeeper.rules.state.modifiers import working
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.sheet import Size
from rollkeeper.systems.fallout2d20.rules.combat import hits
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight, Pool, pool_of
from rollkeeper.systems.fallout2d20.rules.perks import attacks, paying
from rollkeeper.views.words.sentence import listed

# What a rule may ask of its holder, or of their foe, that injuries change, and that any harm does.
_OWN_POSTURE, _FOES_POSTURE = {"self.prone", "injuredArms"}, {"foe.prone", "foe.injuredArms"}
_OWN_STATE, _FOES_STATE = {"hp", "maxHp", *_OWN_POSTURE}, {"foe.hp", "foe.maxHp", *_FOES_POSTURE}


class Perks:
    """The rules on both sides of an attack that hits."""

    def __init__(self, play: Play[Fight], attempt: Attempt) -> None:
        self._play, self._attempt = play, attempt
        game = play.game
        self._target = game[attempt.target]
        self._own = attacks.of_attacker(game, attempt)
        guard = attacks.of_victim(game, attempt.words, game[attempt.actor], self._target)
        self._guards = [r for stat in ("dr", "injuredAt", "regained") for r in guard.rules.get(stat, ())]
        landing = self._triggers(("hit", "critical"), "damage")
        if self._target.sheet.size is Size.LITTLE:
            landing += self._triggers(("hit", "critical"), "injury")
        if landing or attempt.effect("spread"):
            landing += self._triggers(("hit", "critical"), "foeEffect")
        self._posture = [*_asking(landing, _FOES_POSTURE), *_asking(self._guards, _OWN_POSTURE)]
        if self._posture:
            landing += self._triggers(("hit", "critical"), "injury", "prone")
        # The triggers that can change what the target takes.
        self.bearing = landing

    @property
    def ask_about_posture(self) -> bool:
        """Whether it matters where the target is injured, and whether they fall."""
        return bool(self._posture)

    def doubts(self) -> Iterator[str]:
        """Why the damage, the criticals and the drop have no exact figure."""
        earlier = ("complication", "hit", "critical") if self._attempt.effect("spread") else ("complication",)
        asking = _asking(self.bearing, _OWN_STATE) if self._triggers(earlier, "hp", "selfDamage") else []
        if self._triggers(("complication",), "hp", "selfDamage"):
            asking += _asking(self._guards, _FOES_STATE)
        if asking:
            yield f"a trigger may change the attacker's health before it counts for {_names(asking)}"
        if self._posture and any(injury.treated for injury in self._target.sheet.injuries):
            yield f"a treated injury may reopen, which counts for {_names(self._posture)}"
        if perks := self._sharing_ap():
            yield f"the roll decides how many AP are left for extra damage and for {listed(perks)}"

    def splash(self) -> str | None:
        """Why the damage and the drop have none, if killing someone else could hurt the target."""
        game, attempt = self._play.game, self._attempt
        others = hits.victims(game, attempt)[1:]
        if attempt.effect("burst") or attempt.perk_terms_for("arc", "extraTargets"):
            others += hits.next_in_line(game, attempt)
        splashes = self._triggers(("kill",), "splashDamage")
        if splashes and any(other.sheet.zone == self._target.sheet.zone for other in others):
            return f"{_names(splashes)} may splash the target if the attack kills someone beside them"
        return None

    def _sharing_ap(self) -> list[str]:
        """The perks that win or cost AP after the d20s, unless the pool is sure to be enough for all."""
        game, attempt = self._play.game, self._attempt
        pool, payer = pool_of(game[attempt.actor]), paying.attacker(game, attempt)
        terms = attempt.test.perk_terms_for("d20Rerolls", "complications")
        late = [
            term.source or "" for term in (*terms, *attempt.perk_terms_for("damageRerolls", "criticalAt"))
        ]
        late += [r.source for r in self._own.waiting_for("complication", "hit", "critical")]
        unpaid = [name for name in dict.fromkeys(late) if name not in used_in(self._play, attempt.actor)]
        held = game.ap.of(pool)
        if pool is Pool.PARTY:
            # Any gain brings a pool that is over its limit down to it.
            held = min(held, numbers.PARTY_AP_LIMIT + working(*game.ap_limit()).total)
        if held - payer.cost_of(unpaid).ap >= attempt.extra_damage:
            return []
        gains = self._triggers(("complication",), *(("ap", "gmAp") if pool is Pool.GM else ("ap",)))
        costly = (name for name in unpaid if payer.cost_of([name]).ap)
        return list(dict.fromkeys((*costly, *(r.source for r in gains if attempt.extra_damage))))

    def _triggers(self, moments: tuple[str, ...], *stats: str) -> list[Ranked]:
        return [
            r for r in self._own.waiting_for(*moments) if r.rule.stat in stats and _may_hold(self._own, r)
        ]


def _may_hold(perks: Situation, ranked: Ranked) -> bool:
    """False only if the kind of attack rules it out."""
    of_the_attack = (w for w in ranked.rule.when if not w.startswith(("self.", "foe.", "scene.")))
    return perks.words.issuperset(of_the_attack) and perks.words.isdisjoint(ranked.rule.unless)


def _asking(rules: Iterable[Ranked], about: set[str]) -> list[Ranked]:
    def asked(ranked: Ranked) -> Iterator[str | None]:
        rule = ranked.rule
        yield from (*rule.when, *rule.when_any, *rule.unless, *rule.per)
        yield from (name for bounds in rule.provided for name in (bounds.number, bounds.percent_of))

    return [ranked for ranked in rules if not about.isdisjoint(asked(ranked))]


def _names(rules: Iterable[Ranked]) -> str:
    return listed(dict.fromkeys(ranked.source for ranked in rules))
