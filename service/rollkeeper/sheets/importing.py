"""The way in: any file or paste of sheets, known by its content."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from rollkeeper.base import limits
from rollkeeper.base.documents import decode, parse_document, unwrap
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.roster import too_many_combatants
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.finishing import Party
from rollkeeper.sheets.markup import rows_of_post
from rollkeeper.sheets.notes import is_note, read_note
from rollkeeper.sheets.posts import read_rows
from rollkeeper.sheets.remarks import Remarks
from rollkeeper.sheets.spreadsheet import find_delimiter, rows_of_spreadsheet
from rollkeeper.sheets.structured import read_document
from rollkeeper.sheets.vocabulary import Vocabulary, vocabulary

T = TypeVar("T")
Reader = Callable[[str, Vocabulary, Remarks], Iterator[Draft]]

MOST_CHARACTERS = 250_000

# What begins so is meant as JSON or YAML, and a fault in it is reported, not read around.
_MEANT_AS_DOCUMENT = re.compile(
    r"\A\s*+(?:\{|\[\s*+(?:[{\"\]]|\[(?!\w)))|^(?:combatants:|[ -]{0,20}+(?:- \{|sheet: *+(?:[{&*]|$)))",
    re.MULTILINE,
)
_QUOTED_OR_BRACKETED = re.compile(r'^"|: \[', re.MULTILINE)
# Discord colours a code block as a terminal does, and text from a PDF has U+FFFE for a soft hyphen.
_UNSEEN = re.compile(r"\x1b\[[\d;]{0,20}+m|\ufffe")
_LINE_ENDS = re.compile(r"\r\n?")


@dataclass(frozen=True)
class Imported:
    # Each is valid as a `join`, and in an encounter file's `combatants`.
    combatants: tuple[Json, ...]
    # What was not understood, left out or given a default.
    warnings: tuple[str, ...]


def import_sheets(
    data: bytes | str,
    ruleset: Ruleset,
    *,
    side: str | None = None,
    npc: bool | None = None,
    name: str | None = None,
) -> Imported:
    """Read a post, a note, CSV, JSON, YAML or an export. `side`, `npc` and `name` overrule the sheets."""
    given = {key: value for key, value in (("side", side), ("npc", npc), ("name", name)) if value is not None}
    return read_as(text_of(data), lambda reader, text: _read(reader, text, ruleset, given))


def read_as(text: str, read: Callable[[Reader, str], T]) -> T:
    """Hand the text to `read`, with the reader of the format that it is in."""
    if len(text) <= MOST_CHARACTERS and is_note(text):
        return read(read_note, text)
    text = unwrap(text) if len(text) <= limits.BODY_BYTES else text
    if _MEANT_AS_DOCUMENT.search(text, 0, limits.BODY_BYTES):
        return read(_read_document, text)
    if len(text) > MOST_CHARACTERS:
        message = f"A post or a table is limited to {MOST_CHARACTERS:,} characters. Split it, or cut prose."
        raise Refusal(Code.LIMIT_EXCEEDED, message)
    if not _is_yaml(text):
        return read(_read_text, text)
    try:
        return read(_read_document, text)
    except Refusal as as_yaml:
        # An indented post can pass for YAML.
        try:
            return read(_read_text, text)
        except Refusal:
            raise as_yaml from None


def import_files(
    files: Sequence[tuple[str, bytes | str]],
    ruleset: Ruleset,
    *,
    side: str | None = None,
    npc: bool | None = None,
    name: str | None = None,
) -> Imported:
    """Read named files into one party. Where there are several, each message names its file."""
    if len(files) == 1:
        return import_sheets(files[0][1], ruleset, side=side, npc=npc, name=name)
    if name is not None:
        raise Refusal(Code.INVALID_INPUT, f"One name was given, but there are {len(files)} files.", "name")
    party, warnings = Party(ruleset), list[str]()
    for file, data in files:
        try:
            imported = import_sheets(data, ruleset, side=side, npc=npc)
            for combatant in imported.combatants:
                party.join(combatant)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"{file}: {refusal.message}", refusal.field) from None
        warnings += [f"{file}: {warning}" for warning in imported.warnings]
    return Imported(tuple(party.combatants), tuple(warnings))


def _is_yaml(text: str) -> bool:
    """Many a post is valid YAML too, but only a document nests its values, or quotes its keys."""
    try:
        document = parse_document(text)
    except Refusal:
        # If this is no post either, the parser's message is the one that helps.
        return ": {" in text
    return _is_nested(document) or (isinstance(document, dict) and bool(_QUOTED_OR_BRACKETED.search(text)))


def _is_nested(value: object) -> bool:
    if isinstance(value, dict):
        return any(isinstance(inner, dict) or _is_nested(inner) for inner in value.values())
    records = [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
    return any(len(record) > 1 or _is_nested(record) for record in records)


def text_of(data: bytes | str) -> str:
    if len(data) > limits.IMPORT_BYTES:
        raise Refusal(Code.LIMIT_EXCEEDED, f"An import is limited to {limits.IMPORT_BYTES >> 20} MiB.")
    if isinstance(data, bytes) and data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        message = "This is a workbook, a document or an archive. Save it as CSV, or paste its text."
        raise Refusal(Code.UNREADABLE_FILE, message)
    text = decode(data) if isinstance(data, bytes) else data.lstrip("\ufeff")
    if not text.strip():
        raise Refusal(Code.UNREADABLE_FILE, "There is nothing to import: the text is empty.")
    if len(text) > limits.BODY_BYTES:
        return text
    return _UNSEEN.sub("", _LINE_ENDS.sub("\n", text))


def _read_document(text: str, words: Vocabulary, remarks: Remarks) -> Iterator[Draft]:
    return read_document(parse_document(text), words, remarks)


def _read_text(text: str, words: Vocabulary, remarks: Remarks) -> Iterator[Draft]:
    text = "\n".join(text.splitlines())
    delimiter = find_delimiter(text, words)
    rows = rows_of_spreadsheet(text, delimiter, remarks) if delimiter else rows_of_post(text, remarks)
    return read_rows(rows, words, remarks)


def all_of(found: Iterator[Draft]) -> list[Draft]:
    drafts = list(islice(found, limits.COMBATANTS + 1))
    if len(drafts) > limits.COMBATANTS:
        raise too_many_combatants()
    if not drafts:
        message = 'No sheet was found. Give lines such as "Name: Joe" and "STR: 5", a table, JSON or YAML.'
        raise Refusal(Code.UNREADABLE_FILE, message)
    return drafts


def _read(reader: Reader, text: str, ruleset: Ruleset, given: Json) -> Imported:
    remarks = Remarks()
    drafts = all_of(reader(text, vocabulary(ruleset), remarks))
    if "name" in given and len(drafts) > 1:
        raise Refusal(Code.INVALID_INPUT, f"One name was given, but there are {len(drafts)} sheets.", "name")
    party = Party(ruleset)
    for draft in drafts:
        draft.values |= {(key,): value for key, value in given.items()}
        party.add(draft)
    return Imported(tuple(party.combatants), remarks.warnings)
