"""An encounter, and all that can be asked about it."""

from functools import partial
from typing import Annotated, Any

import orjson
import strawberry

from rollkeeper.api.graphql.actions import Action, action_of, wanted_by
from rollkeeper.api.graphql.audit import Explanation, FairnessReport
from rollkeeper.api.graphql.context import Info, about
from rollkeeper.api.graphql.derive import input_object, input_type, output_type
from rollkeeper.api.graphql.entries import Entry, EntryConnection, PageInfo, entries_of, seq_in
from rollkeeper.api.graphql.library import ITEMS, First, Kinds, Search
from rollkeeper.api.graphql.posts import Format, MaxLength, OwnView
from rollkeeper.api.graphql.webhooks import Webhook
from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.entry import canonical
from rollkeeper.ledger.facets import Facet
from rollkeeper.referee import Custody, EntryView, RawCommand, Reader, entries_between, post_of
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.lines import write_line
from rollkeeper.rules.lines.help import CommandHelp
from rollkeeper.rules.registry import find_ruleset, newest_rulesets
from rollkeeper.rules.secrecy.views import CombatantView, StateView
from rollkeeper.views.odds.attack import AttackOdds
from rollkeeper.views.words.markup import PostFormat
from rollkeeper.views.words.table import rules_in_words

_ATTACK = input_object(
    "AttackInput",
    "An attack, in the encounter's own system or as one line.",
    {r.name: (input_type(r.odds_of) | None, f"In {r.title}.") for r in newest_rulesets() if r.odds_of}
    | {"line": (str | None, "Such as `attack Joe Ghoul Pistol`.")},
    one_of=True,
)


@strawberry.type(description="Something that a combatant may do right now: a button for a bot to draw.")
class Choice:
    command: strawberry.Private[Command]

    @strawberry.field(description="The key of its command, such as `attack`.")
    def kind(self) -> str:
        return self.command.key

    @strawberry.field(description="The weapon or item that it uses, if any.")
    def using(self) -> str | None:
        return self._given("weapon") or self._given("item")

    @strawberry.field(description="Whom it is done to, if anyone.")
    def target(self) -> str | None:
        return self._given("target") or self._given("from")

    @strawberry.field(description="The command as one line, for `sendLine`.")
    def line(self) -> str:
        return write_line(self.command)

    @strawberry.field(description="The command as JSON, for REST.")
    def json(self) -> str:
        return canonical(self.command.as_sent()).decode()

    def _given(self, field: str) -> str | None:
        value: str | None = self.command.as_sent()[self.command.key].get(field)
        return value


@strawberry.type(description="One table's fights and rolls, as far as the reader may see them.")
class Encounter:
    reader: strawberry.Private[Reader]

    @strawberry.field(description="Its id. Unless it is private, whoever has this may read its public view.")
    def id(self) -> strawberry.ID:
        return strawberry.ID(self.reader.id)

    @strawberry.field(
        description="Its founder, its witness, and whether it is closed.", graphql_type=output_type(Custody)
    )
    def custody(self) -> Any:
        return self.reader.custody

    @strawberry.field(description="Whether the reader owes a turn, a test, or an answer to a proposal.")
    def waiting_on_you(self) -> bool:
        return self.reader.waits_on_its_seat

    @strawberry.field(description="Who has yet to take a test that the GM asked for.")
    def answers_due(self) -> list[str]:
        return list(self.reader.answers_due)

    @strawberry.field(description="For a GM: what its campaign's library holds.", graphql_type=ITEMS)
    async def library(
        self, info: Info, search: Search = "", kinds: Kinds = None, first: First = limits.PAGE
    ) -> Any:
        return await info.context.referee.search_library(self.reader, search, kinds or (), first)

    @strawberry.field(description="What it is called.")
    def title(self) -> str:
        return self.reader.title

    @strawberry.field(description="Its rules and their version, such as `nukaloha/1`.")
    def ruleset(self) -> str:
        return self.reader.ruleset

    @strawberry.field(description="The same in words.")
    def ruleset_title(self) -> str:
        return rules_in_words(self.reader.rules)

    @strawberry.field(description="Whether only its seats may read it.")
    def private(self) -> bool:
        return self.reader.private

    @strawberry.field(description="Its external id, which only the client that created it is told.")
    async def external_id(self) -> str | None:
        return await self.reader.external_id()

    @strawberry.field(description="What its client keeps on it with `setClientData`. Nobody else is told.")
    async def client_data(self) -> str | None:
        return await self.reader.client_data()

    @strawberry.field(description="The name of the reader's seat. Null for a spectator.")
    def viewer_seat(self) -> str | None:
        return self.reader.seat.name if self.reader.seat else None

    @strawberry.field(description="The Discord user's id that the reader's seat has given, if any.")
    async def viewer_discord_id(self, info: Info) -> str | None:
        return await info.context.referee.discord_id(self.reader)

    @strawberry.field(description="Its webhooks, for a GM or the client that opened it.")
    async def webhooks(self, info: Info) -> list[Webhook] | None:
        return list(map(Webhook.of, await info.context.referee.webhooks_of(self.reader).all()))

    @strawberry.field(description="The number of its latest entry.")
    def seq(self) -> int:
        return self.reader.seq

    @strawberry.field(description="The hash of its latest entry, which is what `saw` wants.")
    def hash(self) -> str:
        return self.reader.hash

    @strawberry.field(description="The Ed25519 public key that signs it, in hex.")
    def key(self) -> str:
        return self.reader.key

    @strawberry.field(description="Where the game stands.", graphql_type=output_type(StateView))
    def state(self) -> Any:
        return self.reader.state()

    @strawberry.field(description="One combatant.", graphql_type=output_type(CombatantView) | None)
    def combatant(self, name: Annotated[str, about("Its name.")]) -> Any:
        return self.reader.combatant(name)

    @strawberry.field(
        description="For a GM: a combatant who lies in wait, as it would join.",
        graphql_type=output_type(CombatantView) | None,
    )
    def hidden_combatant(self, entry: Annotated[int, about("The entry that hid it.")]) -> Any:
        return self.reader.hidden_combatant(entry)

    @strawberry.field(
        description="What the reader's seat can do now: for its combatants, or a GM's for those whom the "
        "fight awaits, and then at the table. A spectator has none.",
        graphql_type=list[Action],
    )
    async def actions(
        self,
        info: Info,
        actor: Annotated[str | None, about("Only this combatant's.")] = None,
        command: Annotated[str | None, about("Only those of this command, such as `attack`.")] = None,
        table: Annotated[bool, about("Only the table's, after those of any `actor`.")] = False,
        unavailable: Annotated[
            bool, about("Also those that a player would look for now, and that the rules refuse.")
        ] = False,
    ) -> Any:
        wanted = wanted_by(info)._replace(unavailable=unavailable)
        offered = await info.context.referee.actions(self.reader, actor, command, table, wanted)
        return [action_of(self.reader, each) for each in offered]

    @strawberry.field(
        description="One action again, with the values chosen so far as its defaults, or else their refusal.",
        graphql_type=Action | None,
    )
    async def action(
        self,
        info: Info,
        line: Annotated[str, about("Its line, followed by those values.")],
        id: Annotated[str | None, about("Its id, which tells apart two that have one line.")] = None,  # noqa: A002
    ) -> Any:
        return action_of(
            self.reader, await info.context.referee.action(self.reader, line, id, wanted_by(info))
        )

    @strawberry.field(description="The signed line that ends an export of the ledger up to `seq`.")
    def closing_line(self) -> str:
        return self.reader.closing_line().decode()

    @strawberry.field(description="The party as it stands, as the JSON of a file that opens a new encounter.")
    async def party(self) -> str:
        return orjson.dumps(await self.reader.party()).decode()

    @strawberry.field(
        description="The commands that the reader's seat may send.",
        graphql_type=list[output_type(CommandHelp)],  # type: ignore[misc]
    )
    def help(self) -> Any:
        return self.reader.help()

    @strawberry.field(description="One entry.")
    async def entry(self, seq: Annotated[int, about("Its number.")]) -> Entry:
        return Entry(view=EntryView(self.reader, await self.reader.entry(seq)))

    @strawberry.field(description="A page of the ledger: the first 100 entries, unless told otherwise.")
    async def ledger(
        self,
        first: Annotated[int | None, about("How many from the start, up to 100.")] = None,
        after: Annotated[str | None, about("Only entries after this cursor.")] = None,
        last: Annotated[int | None, about("How many from the end, up to 100.")] = None,
        before: Annotated[str | None, about("Only entries before this cursor.")] = None,
        seat: Annotated[str | None, about("Only those that this seat sent, under any of its names.")] = None,
        combatant: Annotated[str | None, about("Only those that involve this combatant.")] = None,
        round: Annotated[int | None, about("Only those of this round, in any fight.")] = None,  # noqa: A002
        kind: Annotated[str | None, about("Only those with this command, such as `attack`.")] = None,
    ) -> EntryConnection:
        if first is not None and last is not None:
            raise Refusal(Code.INVALID_INPUT, "Give `first` or `last`, not both.", "last")
        combatant = combatant and await self.reader.name_in_the_log(combatant)
        wanted = {Facet.COMBATANT: combatant, Facet.ROUND: round, Facet.KIND: kind}
        search = self.reader.page if seat is None else partial(self.reader.page_by_seat, seat)
        page = await search(
            [facet.of(value) for facet, value in wanted.items() if value is not None],
            first=1 if after is None else seq_in(after, "after") + 1,
            last=self.reader.seq if before is None else seq_in(before, "before") - 1,
            count=next(count for count in (first, last, limits.PAGE) if count is not None),
            backwards=last is not None,
        )
        cursors = [str(entry["seq"]) for entry in page.entries]
        info = PageInfo.of(cursors, page.more, backwards=last is not None)
        return EntryConnection(nodes=entries_of(self.reader, page.entries), page_info=info)

    @strawberry.field(description="Up to 100 entries as text to paste, with HP, who is next and a receipt.")
    async def post(
        self,
        from_seq: Annotated[int | None, about("The first entry. By default, `toSeq`.")] = None,
        to_seq: Annotated[int | None, about("The last entry. By default, the latest.")] = None,
        format: Format = PostFormat.PLAIN,  # noqa: A002
        max_length: MaxLength = None,
        own_view: OwnView = False,
    ) -> str | None:
        entries = await entries_between(self.reader, from_seq, to_seq)
        return await post_of(entries, format, max_length, own_view)

    @strawberry.field(description="What a combatant may do right now, with what and against whom.")
    async def choices(
        self,
        info: Info,
        actor: Annotated[str, about("The combatant.")],
        kind: Annotated[str | None, about("Only this command, such as `attack`.")] = None,
    ) -> list[Choice]:
        allowed = await info.context.referee.choices(self.reader, actor, kind)
        return [Choice(command=command) for command in allowed]

    @strawberry.field(
        description="The exact odds of an attack, made now.", graphql_type=output_type(AttackOdds)
    )
    async def odds(self, info: Info, attack: Annotated[Any, about("The attack.", _ATTACK)]) -> Any:
        ((way, given),) = attack.items()
        sent = (
            RawCommand(line=given)
            if way == "line"
            else RawCommand({"attack": given}, ruleset=find_ruleset(way))
        )
        return await info.context.referee.attack_odds(self.reader, sent)

    @strawberry.field(description="One entry, explained, with the ledger up to it checked in the last day.")
    async def explain(self, info: Info, seq: Annotated[int, about("Its number.")]) -> Explanation:
        return Explanation(found=await info.context.referee.explain(self.reader, seq))

    @strawberry.field(
        description="How the dice have fallen: everyone's, or those of one seat, side or combatant."
    )
    async def fairness(
        self,
        info: Info,
        seat: Annotated[
            str | None, about("Its own rolls, and those of the combatants that it plays.")
        ] = None,
        side: Annotated[str | None, about("Those of this side's combatants.")] = None,
        combatant: Annotated[str | None, about("Those of this combatant.")] = None,
    ) -> FairnessReport:
        count = partial(info.context.referee.fairness, seat=seat, side=side, combatant=combatant)
        counts = await count(self.reader)
        secret = self.reader.sees_secret_rolls and counts.dice != (await count(self.reader.in_public())).dice
        return FairnessReport(counts=counts, secret=secret)


@strawberry.type(description="An encounter, and its place in a page.")
class EncounterEdge:
    cursor: str = strawberry.field(description="Where to go on from.")
    node: Encounter = strawberry.field(description="The encounter.")


@strawberry.type(description="A page of encounters, in the order of their ids.")
class EncounterConnection:
    nodes: list[Encounter] = strawberry.field(description="The encounters.")
    page_info: PageInfo = strawberry.field(description="Where the page lies.")

    @strawberry.field(description="The encounters, with their cursors.")
    def edges(self) -> list[EncounterEdge]:
        return [EncounterEdge(cursor=node.reader.id, node=node) for node in self.nodes]
