"""One action, found by trying its command: the defaults that are allowed, and how far each can vary."""

import dataclasses
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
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
    # Whether the user must choose each required value, with none suggested.
    careful: bool
    _tried: dict[str, Verdict | Refusal] = dataclasses.field(default_factory=dict)

    def read(self, scene: Scene) -> Command:
        return catalogue(scene.encounter.ruleset).read(self.command, scene.values)

    async def judge(self, scene: Scene) -> Verdict:
        if isinstance(found := await self._try(scene), Refusal):
            raise found
        return found

    async def _try(self, scene: Scene) -> Verdict | Refusal:
        await self.pause()
        key = self._key(scene.values)
        if key not in self._tried:
            try:
                self._tried[key] = self.sight.judge(self.read(scene), scene.seat, self.now)
            except Refusal as refusal:
                self._tried[key] = _without_frames(refusal)
        return self._tried[key]

    def _key(self, values: Json) -> str:
        whole, alike = repr(values), {}
        for field in self.fields:
            if field.kind is ParameterKind.COMBATANT and field.key in values:
                names = values[field.key] if field.many else [values[field.key]]
                # Someone who is named twice, as actor and as target, is like nobody else.
                alike[field.key] = [self.likeness(str(n)) if whole.count(repr(n)) == 1 else n for n in names]
        return repr(values | alike) if alike else whole

    async def complete(self, scene: Scene, guessing: bool = False) -> Scene:
        """With the first allowed values of the required fields that it lacks. Raises the likeliest cause."""
        missing = [field for field in self.fields if field.required and field.key not in scene.values]
        refusals = []
        for attempt in islice(_every_way(scene, missing), limits.TRIES_AN_ACTION):
            found = await self._try(attempt)
            if isinstance(found, Refusal):
                refusals.append(found)
                if found.code in _HOPELESS and found.field in (None, "actor"):
                    break
            elif found.sure or guessing:
                return attempt
            else:
                refusals.insert(0, Refusal(Code.HIDDEN, "That depends on a sheet which the GM keeps hidden."))
        raise (
            refusals[0] if refusals else Refusal(Code.NOTHING_TO_DO, "There is nothing to do that with now.")
        )

    async def asks_any(self, scene: Scene, fields: Sequence[Field]) -> bool:
        """Whether `parameters` would give any."""
        if any(field.key in scene.values for field in fields):
            return True
        for field in fields:
            if await self._offers_a_choice(field, scene):
                return True
        return False

    async def parameters(
        self, scene: Scene, given: Json, fields: Sequence[Field], whole: bool
    ) -> tuple[Parameter, ...]:
        """`scene` is complete. A field with nothing to choose is left out. `whole` adds what each allows."""
        found = []
        for field in fields:
            if field.key in scene.values or await self._offers_a_choice(field, scene):
                values = await self._values(field, scene) if whole else {}
                found.append(self._parameter(field, scene, field.key in given, values))
        return tuple(sorted(found, key=lambda each: (each.secondary, each.name == "reason")))

    def _parameter(self, field: Field, scene: Scene, given: bool, values: Json) -> Parameter:
        default = _default(field, scene)
        # Nobody should send a stand-in for text, or an example of an object, without having chosen it.
        stands_in = field.kind in WRITTEN or field.many or (self.careful and field.required)
        shown = default is not None and (given or not stands_in)
        return Parameter(
            name=field.key,
            label=field.ask.label or label_of(field.key),
            help=field.declared.help,
            kind=field.kind,
            required=field.required,
            secondary=not field.main,
            many=field.many,
            counted=field.ask.counted,
            default=field.text(default) if shown else None,
            **values,
        )

    async def _values(self, field: Field, scene: Scene) -> Json:
        around, within = field.ask.reach(scene) or (None, None)
        allowed: Json = {}
        if await self._offers_a_choice(field, scene):
            allowed = await (self._range(field, scene) if field.ranges else self._options(field, scene))
        current = field.ask.current(scene) if field.ask.current else None
        return allowed | {
            "current": None if current is None else field.text(current),
            "max_length": field.declared.most_characters if field.kind is ParameterKind.TEXT else None,
            "around": around,
            "within": within,
            "json_schema": field.schema,
        }

    async def _allows(self, field: Field, scene: Scene, value: object) -> bool | None:
        """None if that depends on a hidden sheet."""
        found = await self._try(scene.given(**{field.key: value}))
        return False if isinstance(found, Refusal) else found.sure or None

    async def _offers_a_choice(self, field: Field, scene: Scene) -> bool:
        """Whether it is required, or allows more than its default. It tries no more than it must."""
        if field.ranges:
            return await self._offers_a_number(field, scene)
        if field.required:
            return True
        if field.kind in WRITTEN and not field.ask.among:
            return all([await self._allows(field, scene, value) for value in field.tries(scene)])
        for value in (c.value for c in field.candidates(scene) if c.value != field.declared.default):
            if field.ask.trusted or await self._allows(field, scene, field.sent(value)) is not False:
                return True
        return False

    async def _offers_a_number(self, field: Field, scene: Scene) -> bool:
        if (start := await self._first_number(field, scene)) is None:
            return False
        if field.required or start != field.declared.default:
            return True
        for end in (end for end in field.between(scene) if end != start):
            for number in (start + (1 if end > start else -1), end):
                if await self._allows(field, scene, number):
                    return True
        return False

    async def _first_number(self, field: Field, scene: Scene) -> int | None:
        default = _default(field, scene)
        for number in field.tries(scene) if default is None else [int(default)]:
            if await self._allows(field, scene, number):
                return int(number)
        return None

    async def _options(self, field: Field, scene: Scene) -> Json:
        most = field.declared.most_items if field.many else None
        if field.kind in WRITTEN and not field.ask.among:
            return {"most": most}
        sure, guesses = [], []
        for candidate in field.candidates(scene):
            allowed = field.ask.trusted or await self._allows(field, scene, field.sent(candidate.value))
            if allowed:
                sure.append(candidate)
            elif allowed is None:
                guesses.append(candidate)
        if field.many and not field.ask.trusted:
            values = [candidate.value for candidate in sure[:most]]
            most = await _furthest(1, max(1, len(values)), lambda n: self._allows(field, scene, values[:n]))
        return {
            "options": tuple(map(field.option, sure)),
            "guesses": tuple(map(field.option, guesses)),
            "most": most,
        }

    async def _range(self, field: Field, scene: Scene) -> Json:
        """The rules allow a number from one bound to another, so two searches find them."""
        start = await self._first_number(field, scene)
        assert start is not None
        allows = partial(self._allows, field, scene)
        low, high = [await _furthest(start, end, allows) for end in field.between(scene)]
        listed = (
            range(low, high + 1) if field.kind is ParameterKind.ZONE and high - low < _ZONES_LISTED else ()
        )
        zones = sorted(listed, key=lambda zone: zone != start)
        return {
            "min": low,
            "max": high,
            "options": tuple(field.option(Candidate(z, f"Zone {z}" if z else "Middle zone")) for z in zones),
        }


def _default(field: Field, scene: Scene) -> Any:
    return scene.values.get(field.key, field.declared.default)


def _without_frames(refusal: Refusal) -> Refusal:
    """One that has been raised holds on to the whole try. Thousands of those stall the garbage collector."""
    refusal.__context__ = refusal.__cause__ = None
    return refusal.with_traceback(None)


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
