"""The third check: an opened body is the one committed to, and no body outlasts its secrets."""

from rollkeeper.base.model import Json
from rollkeeper.ledger.entry import digest
from rollkeeper.ledger.report import Flaw, Flawed


class Bodies:
    def __init__(self) -> None:
        # The secrets that each unopened entry waits for.
        self.unopened: dict[int, list[int]] = {}
        self._unrevealed: set[int] = set()

    def add(self, entry: Json) -> None:
        for event in entry["events"]:
            if event.get("type") == "secretKept":
                self._unrevealed.add(entry["seq"])
            elif event.get("type") == "revealed" and isinstance(event.get("entry"), int):
                self._unrevealed.discard(event["entry"])
        secret = entry.get("secret")
        if secret is None:
            if "body" in entry:
                raise Flawed(Flaw.BAD_SECRET, "It has a body, but commits to none.")
        elif not self._unrevealed.issuperset(secret["needs"]):
            raise Flawed(
                Flaw.BAD_SECRET, "It is hidden behind a secret that does not exist, or was revealed."
            )
        elif "body" not in entry:
            self.unopened[entry["seq"]] = secret["needs"]
        elif not commits_to(secret["commitment"], entry["body"]):
            raise Flawed(Flaw.BAD_SECRET, "Its body is not the one committed to: the secret was changed.")

    def opened_by(self, revealed: set[int]) -> list[int]:
        """The unopened entries that would wait for no secret once these were revealed too."""
        left = self._unrevealed - revealed
        return [seq for seq, needs in self.unopened.items() if left.isdisjoint(needs)]

    def close(self) -> None:
        for seq, needs in self.unopened.items():
            if self._unrevealed.isdisjoint(needs):
                raise Flawed(
                    Flaw.BAD_SECRET, "Its secrets have been revealed, but its body is withheld.", seq
                )


def commits_to(commitment: str, body: Json) -> bool:
    try:
        return digest(body) == commitment
    except TypeError:
        return False
