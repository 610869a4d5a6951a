"""The second check, which needs no rules: cards are used in order, match their seals and deal those dice."""

import re
from collections import deque

from rollkeeper.base import limits
from rollkeeper.base.model import ONE_LINE, Json
from rollkeeper.ledger import deck
from rollkeeper.ledger.entry import NO_HASH, deal_of, kind_of
from rollkeeper.ledger.report import Flaw, Flawed, Grade


class Cards:
    def __init__(self) -> None:
        # For each seat that cut, how many seals had been published by the latest entry that it had seen.
        self.cutters: dict[str, int] = {}
        # Whether each seat is a player's. The replay knows too, but a secret can stop it.
        self._seats: dict[str, bool] = {}
        self._cut = NO_HASH
        self._index = 0
        self._sealed: deque[str] = deque()
        self._published = 0
        self._published_by: dict[str, int] = {}

    def add(self, entry: Json) -> tuple[Grade, tuple[str, ...]] | None:
        """The grade of the entry's dice and the seats that earned it, if it rolled."""
        if "entropy" in entry:
            if not self._seats.get(entry["seat"]):
                raise Flawed(Flaw.BAD_CARD, "It cuts the deck, but does not come from a player's seat.")
            self._cut = deck.cut_with(self._cut, entry["entropy"])
            seen = self._published_by.get(entry["saw"], 0)
            self.cutters[entry["seat"]] = max(seen, self.cutters.get(entry["seat"], 0))
        reseals, rolls = kind_of(entry) in ("open", "reseal"), "card" in entry
        seals, due = entry.get("seals", []), deck.SEALED_AHEAD if reseals else int(rolls)
        if len(seals) != due:
            raise Flawed(Flaw.BAD_CARD, f"It seals {len(seals)} cards, and should seal {due}.")
        if (reseals and rolls) or (not rolls and deal_of(entry)):
            raise Flawed(Flaw.BAD_CARD, "It rolls dice without a card that was sealed before it.")
        graded = self._graded(entry) if rolls else None
        if rolls:
            self._check_deal(entry)
        if reseals:
            self._sealed.clear()
        self._sealed.extend(seals)
        self._published += len(seals)
        self._published_by[entry["hash"]] = self._published
        for event in entry["events"]:
            if event.get("type") == "seatAdded":
                self._seat(event.get("seat"), player=event.get("gm") is False)
            elif (
                event.get("type") == "seatRenamed"
                and isinstance(old := event.get("seat"), str)
                and old in self._seats
            ):
                self._seat(event.get("newName"), player=self._seats.pop(old))
        return graded

    def _seat(self, name: object, player: bool) -> None:
        possible = isinstance(name, str) and len(name) <= limits.NAME and re.fullmatch(ONE_LINE, name)
        if possible and len(self._seats) < limits.SEATS:
            self._seats.setdefault(str(name), player)

    def _check_deal(self, entry: Json) -> None:
        if entry["card"] != self._index:
            raise Flawed(Flaw.BAD_CARD, f"It uses card {entry['card']}, but card {self._index} was next.")
        seal, index = self._sealed.popleft(), self._index
        self._index += 1
        dealt = deal_of(entry)
        if dealt is None:
            if "secret" in entry and "body" not in entry:
                return
            raise Flawed(Flaw.BAD_CARD, f"It spends card {index} without showing it.")
        card = bytes.fromhex(dealt["card"])
        if deck.seal_of(card) != seal:
            raise Flawed(Flaw.BAD_CARD, f"The card that it shows is not the one sealed as card {index}.")
        dice = deck.deal(card, index, self._cut)
        for number, draw in enumerate(dealt["draws"], start=1):
            if (face := dice.roll(draw["sides"])) != draw["face"]:
                message = (
                    f"Die {number}, a d{draw['sides']}, shows {draw['face']}, but the card deals {face}."
                )
                raise Flawed(Flaw.BAD_DICE, message)

    def _graded(self, entry: Json) -> tuple[Grade, tuple[str, ...]]:
        seats: tuple[str, ...]
        if "entropy" in entry and entry["saw"] == entry["prev"]:
            grade, seats = Grade.CUT_BY_SENDER, (entry["seat"],)
        else:
            sealed_before = self._published - len(self._sealed)
            seats = tuple(seat for seat, seen in self.cutters.items() if seen > sealed_before)
            grade = Grade.CUT_BY_TABLE if seats else Grade.UNCUT
        return grade, seats
