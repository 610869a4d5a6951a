"""One object of an export, the actor or an item, which may lack anything or hold anything."""

import re
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.state.goods import weight_in
from rollkeeper.sheets.remarks import Remarks, doubt

_WHOLE = re.compile(r" *[-+]?\d{1,9}(?:\.0)? *")
# Where older versions of the system kept a value.
_FORMERLY = {
    "apparelType": "appareltype",
    "powerArmor.powered": "powered",
    "category": "powerLevel",
    "creatureSkill": "skill",
    "creatureAttribute": "attribute",
}


class Export:
    def __init__(self, document: Json, remarks: Remarks, owner: "Export | None" = None) -> None:
        self.document = document
        self.remarks = remarks
        # Before Foundry 10, `system` was called `data`.
        self.system = document.get("system", document.get("data"))
        self.name = one_line(document.get("name"))
        # The Babele module translates names, and keeps the English one.
        self.english_name = one_line(dig(document, "flags.babele.originalName")) or self.name
        self.type = one_line(document.get("type")).lower()
        self.where = f"in {shown(self.name)}" + (f" of {shown(owner.name)}" if owner else "")
        # Whether it is on the sheet, or a warning has said why not.
        self.accounted_for = False

    def stored(self, path: str) -> Any:
        """What lies at a dotted path under `system`."""
        value = dig(self.system, path)
        return dig(self.system, _FORMERLY[path]) if value is None and path in _FORMERLY else value

    def get(self, path: str) -> Any:
        return self.stored(path)

    def text(self, path: str) -> str:
        return one_line(self.get(path), limits.LABEL)

    def names_in(self, path: str) -> list[str]:
        keys = list(value) if isinstance(value := self.get(path), dict) else []
        self.remarks.count(len(keys) // 4)
        return [key for key in keys if isinstance(key, str) and len(key) <= limits.NAME]

    def is_on(self, path: str) -> bool:
        """Each mod that grants a quality adds 1 to it."""
        value = self.get(path)
        return value in (True, "true") or (whole(value) or 0) > 0

    def maybe(self, path: str) -> int | None:
        value = self.get(path)
        if value is None or value == "":
            return None
        if (number := whole(value)) is None:
            raise doubt(self.where, f"system.{path} should be a whole number, not {shown(value)}.")
        return number

    def number(self, path: str) -> int:
        return self.maybe(path) or 0

    def goods(self) -> Json:
        """Its price and its weight, as a sheet's things have them."""
        price, written = self.get("cost"), self.get("weight")
        weight = weight_in(str(round(written, 3) if isinstance(written, float) else written))
        goods = {"price": whole(price), "weight": weight}
        if (goods["price"] or 0) not in range(limits.POINTS):
            goods["price"] = None
        for key, value in (("price", price), ("weight", written)):
            if goods[key] is None and value not in (None, ""):
                self.warn(f"Its {key}, {shown(value)}, was not understood, and was left out.")
        return {key: value for key, value in goods.items() if value not in (None, "0")}

    def required(self, path: str) -> int:
        if (number := self.maybe(path)) is None:
            raise doubt(self.where, f"system.{path} is missing. Fill it in, and export the actor again.")
        return number

    def objects(self, path: str, of: Json | None = None) -> list[Json]:
        found = dig(self.document if of is None else of, path)
        listed = found if isinstance(found, list) else []
        self.remarks.count(len(listed))
        return [item for item in listed if isinstance(item, dict)]

    def warn(self, message: str) -> None:
        self.remarks.warn(self.where, message)

    def warn_of(self, heading: str, names: Iterable[str]) -> None:
        self.remarks.warn_of(self.where, heading, names)

    @contextmanager
    def left_out_if_faulty(self) -> Iterator[None]:
        """One odd item does not cost the whole actor."""
        try:
            yield
        except Refusal as fault:
            # If the fault was the whole import's size, this raises it again.
            self.remarks.count()
            self.accounted_for = True
            self.warn(f"It was left out: {fault.message.removeprefix(doubt(self.where, '').message)}")


def dig(value: Any, path: str) -> Any:
    for step in path.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value


def one_line(value: object, longest: int = limits.NAME) -> str:
    text = value[: limits.LABEL] if isinstance(value, str) else ""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:longest].strip()


def free_name(name: str, taken: Container[str]) -> str:
    numbered = (f"{name[: limits.NAME - 4]} {copy}" if copy > 1 else name for copy in count(1))
    return next(choice for choice in numbered if fold(choice) not in taken)


def whole(value: object) -> int | None:
    text = value if isinstance(value, str) else shown(value)
    return int(float(text)) if len(text) < 20 and _WHOLE.fullmatch(text) else None
