"""One action, found by trying its command: the defaults that are allowed, and how far each can vary."""

import dataclasses
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.secrecy.sight import Sight, Verdict
from rollkeeper.views.display import label_of
from rollkeeper.views.offers.fields import WRITTEN, Field
from rollkeeper.views.offers.hints import Candidate, Scene
from rollkeeper.views.offers.shapes import Parameter, ParameterKind

# Unless such a refusal blames a parameter, no other values would do better.
_HOPELESS = {Code.FORBIDDEN, Code.WRONG_PHASE, Code.NOT_YOUR_TURN, Code.CANNOT_ACT, Code.NO_ACTIONS_LEFT}
_ZONES_LISTED = 9

# Awaited before each try, since one action in a crowd can take thousands.
Pause = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Form:
    sight: Sight
    now: int
    command: type[Command]
    fields: Sequence[Field]
    # Combatants who differ only in name share a number, and one try answers for all of them.
    likeness: Callable[[str], object]
    pause: Pause
    _tried: dict[str, Verdict | Refusal] = dataclasses.field(default_factory=dict)

    def read(self, scene: Scene) -> Command:
        return catalogue(scene.encounter.ruleset).read(self.command, scene.values)

    async def judge(self, scene: Scene) -> Verdict:
        await self.pause()
        key = self._key(scene.values)
        if key not in self._tried:
            try:
                self._tried[key] = self.sight.judge(self.read(scene), scene.seat, self.now)
            except Refusal as refusal:
                self._tried[key] = _without_frames(refusal)
        if isinstance(found := self._tried[key], Refusal):
            raise _without_frames(found)
        return found

    def _key(self, values: Json) -> str:
        whole, alike = repr(values), {}
        for field in self.fields:
            if field.key in values and field.kind is ParameterKind.COMBATANT:
                names = values[field.key] if field.many else [values[field.key]]
                # Someone who is named twice, as actor and as target, is like nobody else.
                alike[field.key] = [self.likeness(str(n)) if whole.count(repr(n)) == 1 else n for n in names]
        return repr(values | alike)

    async def complete(self, scene: Scene, guessing: bool = False) -> Scene:
        """With the first allowed values of the required fields that it lacks. Raises the first refusal."""
        missing = [field for field in self.fields if field.required and field.key not in scene.values]
        refusals = []
        for attempt in islice(_every_way(scene, missing), limits.TRIES_AN_ACTION):
            try:
                if (await self.judge(attempt)).sure or guessing:
                    return attempt
            except Refusal as refusal:
                refusals.append(refusal)
                if refusal.code in _HOPELESS and refusal.field in (None, "actor"):
                    break
        raise next(iter(refusals), Refusal(Code.NOTHING_TO_DO, "There is nothing to do that with now."))

    async def parameters(self, scene: Scene, given: Json) -> list[Parameter]:
        """`scene` is complete. A field with nothing to choose is left out."""
        found = [await self._parameter(field, scene, field.key in given) for field in self.fields]
        return sorted(filter(None, found), key=lambda each: (each.secondary, each.name == "reason"))

    async def _parameter(self, field: Field, scene: Scene, given: bool) -> Parameter | None:
        chosen = field.key in scene.values
        default = scene.values.get(field.key, field.declared.default)
        allowed = await (self._range(field, scene, default) if field.ranges else self._options(field, scene))
        if allowed is None and not chosen:
            return None
        # Nobody should send a stand-in for text, or an example of an object, without having chosen it.
        shown = default is not None and (given or not (field.kind in WRITTEN or field.many))
        around, within = field.ask.reach(scene) or (None, None)
        return Parameter(
            name=field.key,
            label=field.ask.label or label_of(field.key),
            help=field.declared.help,
            kind=field.kind,
            required=field.required,
            secondary=not (field.required or field.ask.main),
            many=field.many,
            default=field.text(default) if shown else None,
            current=field.text(field.ask.current(scene)) if field.ask.current else None,
            max_length=field.declared.most_characters if field.kind is ParameterKind.TEXT else None,
            around=around,
            within=within,
            json_schema=field.schema,
            **allowed or {},
        )

    async def _allows(self, field: Field, scene: Scene, value: object) -> bool | None:
        """None if that depends on a hidden sheet."""
        with suppress(Refusal):
            return (await self.judge(scene.given(**{field.key: value}))).sure or None
        return False

    async def _options(self, field: Field, scene: Scene) -> Json | None:
        most = field.declared.most_items if field.many else None
        if field.kind in WRITTEN and not field.ask.among:
            usable = field.required or all([await self._allows(field, scene, v) for v in field.tries(scene)])
            return {"most": most} if usable else None
        sure, guesses = [], []
        for candidate in field.candidates(scene):
            allowed = field.ask.trusted or await self._allows(field, scene, field.sent(candidate.value))
            if allowed:
                sure.append(candidate)
            elif allowed is None:
                guesses.append(candidate)
        if not field.required and all(c.value == field.declared.default for c in (*sure, *guesses)):
            return None
        if field.many and not field.ask.trusted:
            values = [candidate.value for candidate in sure[:most]]
            most = await _furthest(1, max(1, len(values)), lambda n: self._allows(field, scene, values[:n]))
        return {
            "options": tuple(map(field.option, sure)),
            "guesses": tuple(map(field.option, guesses)),
            "most": most,
        }

    async def _range(self, field: Field, scene: Scene, default: Any) -> Json | None:
        """The rules allow a number from one bound to another, so two searches find them."""

        def allows(number: int) -> Awaitable[bool | None]:
            return self._allows(field, scene, number)

        for start in field.tries(scene) if default is None else [int(default)]:
            if await allows(start):
                break
        else:
            return None
        low, high = [await _furthest(start, end, allows) for end in field.between(scene)]
        if low == high == field.declared.default and not field.required:
            return None
        listed = (
            range(low, high + 1) if field.kind is ParameterKind.ZONE and high - low < _ZONES_LISTED else ()
        )
        zones = sorted(listed, key=lambda zone: zone != start)
        return {
            "min": low,
            "max": high,
            "options": tuple(field.option(Candidate(z, f"Zone {z}")) for z in zones),
        }


def _without_frames(refusal: Refusal) -> Refusal:
    """One that has been raised holds on to the whole try. Thousands of those stall the garbage collector."""
    return Refusal(refusal.code, refusal.message, refusal.field, others=refusal.others)


def _every_way(scene: Scene, missing: Sequence[Field]) -> Iterator[Scene]:
    if not missing:
        yield scene
        return
    first, *rest = missing
    for value in first.tries(scene):
        yield from _every_way(scene.given(**{first.key: value}), rest)


async def _furthest(start: int, end: int, allows: Callable[[int], Awaitable[object]]) -> int:
    """The allowed number that is nearest to `end`, given that `start` is allowed."""
    if start == end or await allows(end):
        return end
    # Most bounds are a step or two away, so the stride starts small.
    stride = 1
    while (gap := abs(end - start)) > 1:
        middle = start + min(stride, gap // 2) * (1 if end > start else -1)
        start, end = (middle, end) if await allows(middle) else (start, middle)
        stride *= 2
    return start
