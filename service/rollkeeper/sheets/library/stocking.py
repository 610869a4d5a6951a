"""The way into a library: any files, folders' files and zips, each known by its content."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from rollkeeper.base import limits
from rollkeeper.base.documents import parse_document
from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.slots import squash
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.library.entries import group_entry, sheet_entry, table_entry, thing_entry
from rollkeeper.rules.library.tables import MOST_ROWS
from rollkeeper.rules.party.things import lists_in, name_and_count
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.finishing import NPC_SIDE, PLAYERS_SIDE, Party
from rollkeeper.sheets.importing import Reader, all_of, read_as, text_of
from rollkeeper.sheets.library import archive, foundry, records, spreadsheet
from rollkeeper.sheets.library.foundry import Document
from rollkeeper.sheets.library.spreadsheet import Line
from rollkeeper.sheets.library.stock import Stock, TooMany
from rollkeeper.sheets.remarks import Remarks, doubt
from rollkeeper.sheets.structured import read_document
from rollkeeper.sheets.vocabulary import vocabulary

_MIXED = ("things", "gear")
_SHEETS = ("foes", "combatants", "sheets", "npcs", "enemies")
_OF_AN_ENCOUNTER = ("title", "ruleset", "options", "private", "savedfrom", "leftbehind", "steps")
_MEANT_AS_A_LIBRARY = re.compile(r"^(?:things|gear|foes|groups|tables|rows): *$", re.MULTILINE)
# A sheet takes as long to read as this many things.
_RECORDS_A_SHEET = 20


def read_files(files: Sequence[tuple[str, bytes]], ruleset: Ruleset) -> Stock:
    """Each file comes with its name or path. Only an upload that is too large is refused whole."""
    if not ruleset.has("library"):
        raise Refusal(Code.UNKNOWN_COMMAND, f"A library {ruleset.too_new}", "ruleset")
    upload = _Upload(ruleset)
    # In order of name, so that the same files always give the same entries.
    for file, data in sorted(_unzipped(files, upload.stock)):
        with upload.stock.reading(file) as remarks:
            upload.read(file, text_of(data), remarks)
    upload.read_foundry()
    return upload.stock


def _unzipped(files: Sequence[tuple[str, bytes]], stock: Stock) -> Iterator[tuple[str, bytes]]:
    room = archive.MOST_BYTES - sum(len(data) for _, data in files if not archive.is_zip(data))
    if room < 0 or len(files) > archive.MOST_FILES:
        message = f"One upload is limited to {archive.MOST_FILES:,} files and {archive.MOST_BYTES >> 20} MiB."
        raise TooMany(Code.LIMIT_EXCEEDED, message)
    for file, data in files:
        if not archive.is_zip(data):
            yield from [(_printable(file), data)] * (not _is_litter(file))
            continue
        with stock.reading(_printable(file)):
            for path, inner in archive.unpacked(data, room):
                room -= len(inner) if isinstance(inner, bytes) else 0
                if isinstance(inner, Refusal):
                    with stock.reading(_printable(f"{file}/{path}")):
                        raise inner
                elif not _is_litter(path):
                    yield _printable(f"{file}/{path}"), inner


def _printable(path: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in path.replace("\\", "/")[-limits.LABEL :])


def _is_litter(path: str) -> bool:
    """What an operating system or a tool leaves in a folder."""
    return bool(
        re.search(r"(?:^|[/\\])(?:\._|\.DS_Store$|\.git[/\\]|__MACOSX[/\\]|Thumbs\.db$|desktop\.ini$)", path)
    )


class _Upload:
    def __init__(self, ruleset: Ruleset) -> None:
        self.stock = Stock()
        self._ruleset, self._words = ruleset, vocabulary(ruleset)
        # Read last, since one may be part of another, or lead to it.
        self._foundry: list[Document] = []

    def read(self, file: str, text: str, remarks: Remarks) -> None:
        if (pack := foundry.in_a_pack(text)) is not None:
            self._put_by(file, pack)
        elif lines := spreadsheet.lines_of(text, self._is_gear):
            self._read_spreadsheet(file, lines)
        else:
            self._read_text(file, text, remarks)

    def _read_text(self, file: str, text: str, remarks: Remarks) -> None:
        try:
            document = parse_document(text)
        except Refusal:
            if _MEANT_AS_A_LIBRARY.search(text, 0, limits.BODY_BYTES):
                raise
            document = None
        if not self._read_document(file, document, remarks):
            read_as(text, partial(self._read_sheets, file))

    def _put_by(self, file: str, documents: Sequence[Json]) -> None:
        self.stock.count(len(documents))
        self._foundry += (Document(file, fields) for fields in documents)

    def _read_document(self, file: str, document: object, remarks: Remarks) -> bool:
        listed: list[Any] = document if isinstance(document, list) else [document]
        if listed and all(map(foundry.is_document, listed)):
            self._put_by(file, listed)
        elif listed and all(isinstance(each, dict) and "rows" in each for each in listed):
            self._read_tables(file, listed)
        elif listed and all(isinstance(each, dict) and self._is_gear(each) for each in listed):
            self._read_things(file, listed, None)
        elif isinstance(document, dict) and self._is_a_library(document):
            self._read_library(file, document, remarks)
        else:
            return False
        return True

    def _is_gear(self, labels: Iterable[object]) -> bool:
        headings, words = set(map(records.heading, islice(labels, limits.LIST_ITEMS))), self._words
        of_gear = {key for field in lists_in(self._ruleset) for key in records.columns(field, words)}
        stats = (meaning for key in headings - of_gear if (meaning := words.meaning(key)) and meaning.is_stat)
        described = headings.difference(records.NAMES) & {*of_gear, *records.TYPES}
        return (
            bool(described and headings & set(records.NAMES))
            and len(list(stats)) < 2
            and "sheet" not in headings
        )

    def _is_a_library(self, document: Json) -> bool:
        """A sheet has `weapons` too, but it also has stats."""
        keys = {squash(str(key)[: limits.NAME]) for key in document}
        parts = {
            key
            for key in keys
            if key in (*_MIXED, *_SHEETS, "groups", "tables") or records.list_called(key, self._words)
        }
        stats = (key for key in keys - parts if key == "sheet" or self._words.meaning(key))
        return bool(parts) and not any(stats)

    def _read_library(self, file: str, document: Json, remarks: Remarks) -> None:
        parts = {squash(str(key)[: limits.NAME]): value for key, value in document.items() if value}
        if fold(str(parts.get("ruleset", self._ruleset.name))).partition("/")[0] != self._ruleset.name:
            raise doubt(
                "", f"This file is for the ruleset {shown(parts['ruleset'])}, not {self._ruleset.name}."
            )
        for key, value in parts.items():
            if key in _SHEETS:
                self._read_listed_sheets(file, key, value, parts.get("title"))
            elif key in ("groups", "tables"):
                (self._read_groups if key == "groups" else self._read_tables)(file, _by_name(value, key))
            elif (field := records.list_called(key, self._words)) or key in _MIXED:
                self._read_things(file, _by_name(value, key), field)
            elif key not in _OF_AN_ENCOUNTER:
                remarks.unread("", key)

    def _read_listed_sheets(self, file: str, key: str, sheets: object, title: object) -> None:
        """The foes of a file with a title, such as an encounter's, are also a group of that name."""
        with self.stock.reading(file, key) as remarks:
            document = {"sheets" if key in ("combatants", "sheets") else "npcs": sheets}
            if (
                foes := self._keep_sheets(file, all_of(read_document(document, self._words, remarks)))
            ) and title:
                self._read_groups(file, [{"name": title, "foes": foes}])

    def _read_sheets(self, file: str, reader: Reader, text: str) -> None:
        remarks = Remarks()
        self._keep_sheets(file, all_of(reader(text, self._words, remarks)))
        self.stock.warn(file, remarks.warnings)

    def _keep_sheets(self, file: str, drafts: Sequence[Draft]) -> list[Json]:
        """A sheet is a foe's unless it says otherwise. Returns the foes, as a group lists them."""
        foes = []
        for draft in drafts:
            self.stock.count(_RECORDS_A_SHEET)
            if not draft.exact and squash(str(draft.values.get(("side",)))) != PLAYERS_SIDE:
                draft.values.setdefault(("npc",), True)
            with self.stock.reading(file, draft.values.get(("name",))):
                party = Party(self._ruleset)
                draft.values.setdefault(("side",), NPC_SIDE if draft.values.get(("npc",)) else PLAYERS_SIDE)
                party.add(draft)
                (joining,) = party.combatants
                name = self.stock.add(file, sheet_entry(self._ruleset, joining))
                foes += [{"name": name, "count": joining.get("count", 1)}] * joining["npc"]
        return foes

    def _read_things(self, file: str, listed: Iterable[Any], field: str | None) -> None:
        for each in listed:
            record = each if isinstance(each, dict) else {"name": each}
            with self.stock.reading(file, name := records.name_in(record.items())) as remarks:
                listed_in, thing = records.thing_of(record, field, self._words, remarks, f"in {shown(name)}")
                self.stock.add(file, thing_entry(self._ruleset, listed_in, thing, name))

    def _read_groups(self, file: str, listed: Iterable[Any]) -> None:
        for group in listed:
            with self.stock.reading(file, (isinstance(group, dict) and group.get("name")) or None):
                if isinstance(group, dict) and isinstance(group.get("foes"), list):
                    group = group | {"foes": list(map(_member, group["foes"]))}
                self.stock.add(file, group_entry(group))

    def _read_tables(self, file: str, listed: Iterable[Any]) -> None:
        for table in listed:
            with self.stock.reading(file, (isinstance(table, dict) and table.get("name")) or None):
                if isinstance(table, dict) and isinstance(table.get("rows"), list):
                    rows = [
                        records.row_of(row, f"row {number}") for number, row in enumerate(table["rows"], 1)
                    ]
                    table = {"name": PurePosixPath(file).stem} | table | {"rows": rows}
                self.stock.add(file, table_entry(table))

    def _read_spreadsheet(self, file: str, lines: Sequence[Line]) -> None:
        """A table is called what its file is."""
        labels = lines[0].labels
        if spreadsheet.is_a_table(labels):
            rows = [records.row_of(line.record, line.where) for line in lines[: MOST_ROWS + 1]]
            table = {"name": PurePosixPath(file).stem, "dice": spreadsheet.dice_in(labels), "rows": rows}
            self.stock.add(file, table_entry(table))
            return
        field = (
            records.list_called("weapon", self._words) if "weapon" in map(records.heading, labels) else None
        )
        for line in lines:
            name = records.name_in(zip(labels, line.cells, strict=False))
            with self.stock.reading(file, name or line.where) as remarks:
                listed_in, thing = records.thing_of(line.record, field, self._words, remarks, line.where)
                self.stock.add(file, thing_entry(self._ruleset, listed_in, thing, name))

    def read_foundry(self) -> None:
        documents = list(foundry.assembled(self._foundry))
        tables = {
            str(d.fields.get("_id")): str(d.fields.get("name")) for d in documents if "results" in d.fields
        }
        for file, fields in documents:
            with self.stock.reading(file, fields.get("name")) as remarks:
                self._read_export(file, fields, tables, remarks)

    def _read_export(self, file: str, fields: Json, tables: Mapping[str, str], remarks: Remarks) -> None:
        if isinstance(fields.get("results"), list):
            self.stock.add(file, table_entry(foundry.table_of(fields, tables, remarks)))
        elif not any(isinstance(fields.get(key), dict) for key in ("system", "data")):
            what = (
                "a folder, which holds nothing itself"
                if "sorting" in fields
                else "no item, actor or roll table"
            )
            raise doubt("", f"It is {what}.")
        elif thing := self._words.dialect.read_item(fields, self._words, remarks):
            self.stock.add(file, thing_entry(self._ruleset, *thing, foundry.plain_text(fields.get("name"))))
        elif "items" not in fields:
            raise doubt(
                "", f"Its type is {shown(fields.get('type'))}, which nobody carries in {self._ruleset.name}."
            )
        elif isinstance(fields["items"], list) and not all(
            isinstance(item, dict) for item in fields["items"]
        ):
            raise doubt("", "Its items are in files of their own. Add the whole pack at once.")
        else:
            self._keep_sheets(file, all_of(read_document(fields, self._words, remarks)))


def _by_name(value: object, key: str) -> list[Any]:
    """A list, or the same by name."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict):
        return [value]
    inner = {"groups": "foes", "tables": "rows"}.get(key, "details")
    return [
        {"name": name} | (each if isinstance(each, dict) else {inner: each}) for name, each in value.items()
    ]


def _member(foe: object) -> object:
    if not isinstance(foe, str):
        return foe
    name, count = name_and_count(foe.strip()[: limits.LABEL])
    return {"name": name, "count": count or 1}
