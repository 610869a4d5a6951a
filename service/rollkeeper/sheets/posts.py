"""Where one sheet ends and the next begins, and whose each is."""

import re
from collections.abc import Iterable, Iterator

from rollkeeper.base.names import fold
from rollkeeper.base.reading import shown
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.layout import Layout
from rollkeeper.sheets.markup import Row
from rollkeeper.sheets.remarks import Remarks
from rollkeeper.sheets.tokens import Break, Fact, Title, Token
from rollkeeper.sheets.vocabulary import Meaning, Role, Vocabulary

_TITLE = re.compile(
    r"(?:(?:character )?sheet ?[-–—:] ?)?(?P<name>.+?)(?:(?:['’]s| ?[-–—])? (?:character )?(?:sheet|stats))?"
    r"(?P<npc> ?[(\[]npc[)\]])?(?: \(?[x×] ?(?P<count>\d{1,3})\)?)?",
    re.IGNORECASE | re.DOTALL,
)


def read_rows(rows: Iterable[Row], words: Vocabulary, remarks: Remarks) -> Iterator[Draft]:
    for sheet in _sheets(Layout(words, remarks).read(rows)):
        facts = [token for token in sheet if isinstance(token, Fact)]
        titles = [token for token in sheet if isinstance(token, Title)]
        if any(fact.pair.value for fact in facts):
            draft = Draft(words, remarks, facts[0].where.partition(",")[0])
            _fill(draft, facts)
            _name(
                draft, [token for token in sheet[: sheet.index(facts[0])] if isinstance(token, Title)], titles
            )
            yield draft
        for title in titles:
            remarks.unread(title.where, title.text)


def _fill(draft: Draft, facts: list[Fact]) -> None:
    certain = {fact.pair.meaning for fact in facts if not fact.aside}
    for fact in facts:
        if fact.aside and fact.pair.meaning in certain:
            draft.remarks.unread(fact.where, f"{fact.pair.label}: {fact.pair.value}")
        else:
            draft.take(fact.pair, fact.where)


def _sheets(everything: Iterable[Token]) -> Iterator[list[Token]]:
    """A sheet ends where a field comes round again, at the title or break that led up to it."""
    sheet: list[Token] = []
    seen: dict[Meaning, int] = {}
    for token in everything:
        cut = len(sheet) if token is Break.SHEET else None
        meaning = _single_field(token)
        if meaning and meaning in seen:
            cut = _cut(sheet, seen, meaning)
        if cut is not None:
            yield sheet[:cut]
            sheet = sheet[cut:]
            seen = {field: index for index, kept in enumerate(sheet) if (field := _single_field(kept))}
        if meaning:
            seen[meaning] = len(sheet)
        sheet.append(token)
    yield sheet


def _single_field(token: Token) -> Meaning | None:
    if (
        isinstance(token, Fact)
        and not (token.aside or token.pair.meaning.slot.many)
        and token.pair.meaning.role is not Role.DETAIL
    ):
        return token.pair.meaning
    return None


def _cut(sheet: list[Token], seen: dict[Meaning, int], again: Meaning) -> int | None:
    first = next(iter(seen))
    since = range(len(sheet) - 1, seen[again], -1)
    if again.is_name and (start := _start_of_preamble(sheet, since)):
        return start
    if again == first and (again.is_name or any(field.is_name for field in seen)):
        return next((index + 1 for index in since if isinstance(sheet[index], Fact)), seen[again] + 1)
    titled = (index for index in since if isinstance(sheet[index], Title) or sheet[index] is Break.RULE)
    cut = next(titled, len(sheet) if again.is_name else None)
    while cut and not isinstance(sheet[cut - 1], Fact):
        cut -= 1
    return cut


def _start_of_preamble(sheet: list[Token], since: range) -> int | None:
    """A side or an `NPC: yes` that opens the paragraph of a name goes with that name."""
    for index in since:
        token = sheet[index]
        if not isinstance(token, Fact):
            return index if index < since[0] else None
        if token.pair.meaning.path[0] == "sheet":
            break
    return None


def _name(draft: Draft, above: list[Title], unread: list[Title]) -> None:
    """Without a `Name:`, a sheet is named by the title above it."""
    name = draft.values.get(("name",))
    nearest_first = above[::-1]
    for title in sorted(nearest_first, key=lambda title: (not title.heading, title.text.endswith("."))):
        found = _TITLE.fullmatch(title.text)
        if found and (name is None or fold(name) == fold(found["name"])):
            unread.remove(title)
            if name is None:
                draft.put(("name",), found["name"], title.where)
                if not title.heading:
                    draft.remarks.warn(title.where, f"{shown(found['name'])} was taken for the name.")
            if found["npc"]:
                draft.put(("npc",), True, title.where)
            if found["count"]:
                draft.put(("count",), int(found["count"]), title.where)
            return
