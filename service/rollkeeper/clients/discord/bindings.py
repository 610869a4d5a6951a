"""A channel's encounter and its users' seats. Whatever asks the server blocks, and so needs a thread."""

import json
from dataclasses import dataclass
from typing import NamedTuple, Self

import discord

from rollkeeper.base.model import Json
from rollkeeper.base.names import lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.client.owner import Owner
from rollkeeper.clients.client.seat import Seat
from rollkeeper.clients.discord.directory import Binding, Directory

User = discord.User | discord.Member

SEATS = "seats { name gm combatants plays revoked externalId }"


class SeatView(NamedTuple):
    """A seat, as the state lists it."""

    name: str
    gm: bool
    combatants: list[str]
    plays: list[str]
    revoked: bool
    user: str | None

    @classmethod
    def all_in(cls, state: Json) -> list[Self]:
        return [
            cls(s["name"], s["gm"], s["combatants"], s["plays"], s["revoked"], s["externalId"])
            for s in state["seats"]
        ]


@dataclass(frozen=True)
class BoundEncounter:
    owner: Owner
    binding: Binding
    id: str
    ruleset: str
    seats: list[SeatView]
    # The names of the combatants in sight, by the entries in which they joined.
    combatants: dict[str, str]

    @classmethod
    def find(cls, directory: Directory, binding: Binding) -> Self | None:
        found = directory.find(binding, f"id ruleset state {{ {SEATS} combatants {{ id name }} }}")
        if found is None:
            return None
        names = {each["id"].rpartition("/")[2]: each["name"] for each in found["state"]["combatants"]}
        seats = SeatView.all_in(found["state"])
        return cls(directory.owner, binding, found["id"], found["ruleset"], seats, names)

    @classmethod
    def at(cls, directory: Directory, binding: Binding) -> Self:
        if bound := cls.find(directory, binding):
            return bound
        raise Refusal(Code.UNKNOWN_ENCOUNTER, "No fight is open here. A GM opens one with /fight open.")

    def find_seat(self, user: User) -> SeatView | None:
        seat = next((seat for seat in self.seats if seat.user == str(user.id)), None)
        if seat and seat.revoked:
            raise Refusal(Code.BAD_TOKEN, f'The seat "{seat.name}" was revoked. Ask the GM to reissue it.')
        return seat

    def is_gm(self, user: User) -> bool:
        return any(seat.gm and not seat.revoked and seat.user == str(user.id) for seat in self.seats)

    def require_gm(self, user: User, what: str) -> None:
        if not self.is_gm(user):
            raise Refusal(Code.FORBIDDEN, f"Only the GM may {what}.")

    def seat_of(self, user: User) -> Seat:
        if self.find_seat(user) is None:
            raise Refusal(Code.UNKNOWN_NAME, "You have no seat here yet. Bring a character with /sheet.")
        return self.owner.seat(self.id, asUser=str(user.id))

    def reader_for(self, user: User) -> Seat:
        """Their seat, or else a spectator's."""
        return self.seat_of(user) if self.find_seat(user) else self.owner.seat(self.id)

    @property
    def gm_seat(self) -> Seat:
        """The seat from which the bot lets players in, which only a GM may do. At first it is nobody's."""
        seat = next(seat for seat in self.seats if seat.gm and not seat.revoked)
        return self.owner.seat(self.id, asSeat=seat.name)

    def sit(self, user: User, gm: bool = False, combatants: tuple[str, ...] = ()) -> str:
        """Seat a user, unless they have a seat, and give that seat's token."""
        shown = "".join(filter(str.isprintable, user.display_name)).strip() or user.name
        # With a number, a player called GM would pass for a second one.
        names = (shown, f"{shown} ({user.name})", f"{shown} ({user.id})")
        name = next((name for name in names if not lookup(self.seats, name)), names[-1])
        line = json.dumps({"addSeat": {"name": name, "gm": gm, "combatants": combatants}})
        return str(self.gm_seat.relay(line, {"externalId": str(user.id)})["token"])

    def assign(self, user: User, combatants: tuple[str, ...], request_id: str) -> None:
        """Let a user play these too."""
        if (seat := self.find_seat(user)) is None:
            self.sit(user, combatants=combatants)
        elif combatants:
            given = {"name": seat.name, "combatants": [*seat.combatants, *combatants]}
            self.gm_seat.relay(json.dumps({"assignSeat": given}), {"requestId": request_id})
