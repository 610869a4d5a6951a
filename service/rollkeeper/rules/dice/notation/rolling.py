"""Rolling one pool: the whole pool is drawn first, then its re-rolls, then its explosions."""

from dataclasses import dataclass
from functools import lru_cache

from rollkeeper.rules.dice import combat
from rollkeeper.rules.dice.notation.pool import REPEATS, Condition, Pool
from rollkeeper.rules.dice.notation.rolled import DieKind, RolledDie, RolledPool
from rollkeeper.rules.dice.source import Dice


@dataclass(slots=True)
class _Die:
    face: int
    value: int
    rerolled: tuple[int, ...] = ()
    exploded: bool = False
    added: tuple[int, ...] = ()
    clamped_from: int | None = None
    dropped: bool = False
    success: bool | None = None

    def record(self, kind: DieKind) -> RolledDie:
        return _record(
            self.face,
            None if self.value == self.face else self.value,
            self.rerolled or None,
            self.exploded or None,
            self.added or None,
            self.clamped_from,
            self.dropped or None,
            self.success,
            (kind is DieKind.COMBAT and combat.is_effect(self.face)) or None,
        )


@lru_cache(maxsize=4096)
def _record(*fields: object) -> RolledDie:
    """Most dice are alike, and a model is immutable and slow to build, so they are shared."""
    return RolledDie.model_validate(dict(zip(RolledDie.model_fields, fields, strict=True)))


@lru_cache(maxsize=1024)
def _plain_record(face: int) -> RolledDie:
    return RolledDie(face=face)


def roll_pool(pool: Pool, tag: str | None, dice: Dice) -> RolledPool:
    size, sides, kind = pool.size, pool.sides, pool.kind
    faces = [dice.roll(sides) for _ in range(size)]
    if pool.plain:
        total, records = sum(faces), tuple(map(_plain_record, faces))
    else:
        rolled = _modified(pool, faces, dice)
        kept = _keep(pool, rolled) if pool.picks else rolled
        total = _count(pool.success, kept) if pool.success else sum([die.value for die in kept])
        records = tuple([die.record(kind) for die in rolled])
    effects = sum(map(combat.is_effect, faces)) if kind is DieKind.COMBAT else None
    return RolledPool(
        notation=str(pool), tag=tag, kind=kind, sides=sides, dice=records, total=total, effects=effects
    )


def _modified(pool: Pool, faces: list[int], dice: Dice) -> list[_Die]:
    rolled = [_Die(face, pool.value_of(face)) for face in faces]
    if pool.reroll:
        _reroll(pool, pool.reroll, rolled, dice)
    if pool.explodes:
        rolled = _explode(pool, rolled, dice)
    if pool.compounds:
        _compound(pool, rolled, dice)
    if pool.minimum is not None or pool.maximum is not None:
        _clamp(pool, rolled)
    return rolled


def _reroll(pool: Pool, condition: Condition, rolled: list[_Die], dice: Dice) -> None:
    for die in rolled:
        while len(die.rerolled) < pool.most_rerolls and condition.matches(die.value):
            die.rerolled += (die.face,)
            die.face = dice.roll(pool.sides)
            die.value = pool.value_of(die.face)


def _explosions(pool: Pool, face: int, dice: Dice) -> list[int]:
    faces: list[int] = []
    while face == pool.sides and len(faces) < REPEATS:
        face = dice.roll(pool.sides)
        faces.append(face)
    return faces


def _explode(pool: Pool, rolled: list[_Die], dice: Dice) -> list[_Die]:
    grown = []
    for die in rolled:
        grown.append(die)
        for face in _explosions(pool, die.face, dice):
            grown[-1].exploded = True
            grown.append(_Die(face, pool.value_of(face)))
    return grown


def _compound(pool: Pool, rolled: list[_Die], dice: Dice) -> None:
    for die in rolled:
        die.added = tuple(_explosions(pool, die.face, dice))
        die.value += sum(map(pool.value_of, die.added))


def _clamp(pool: Pool, rolled: list[_Die]) -> None:
    for die in rolled:
        if (clamped := pool.clamp(die.value)) != die.value:
            die.clamped_from, die.value = die.value, clamped


def _keep(pool: Pool, rolled: list[_Die]) -> list[_Die]:
    """Of equal dice, the earlier ranks lower."""
    ranked = sorted(rolled, key=lambda die: die.value)
    places = pool.kept(len(ranked))
    for place, die in enumerate(ranked):
        die.dropped = place not in places
    return [ranked[place] for place in places]


def _count(condition: Condition, kept: list[_Die]) -> int:
    for die in kept:
        die.success = condition.matches(die.value)
    return sum([die.success is True for die in kept])
