"""What every Foundry VTT system shares: packs, the documents inside documents, and roll tables."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import unescape
from textwrap import shorten
from typing import Any, NamedTuple

from rollkeeper.base import limits
from rollkeeper.base.documents import parse_json
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.library.tables import MOST_ROWS
from rollkeeper.sheets.remarks import Remarks

_TAG = re.compile(r"<[^<>]*+>")
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span)\b[^<>]*+>")
_LINK = re.compile(r"@(\w++)\[([^\[\]]*+)\](?:\{([^{}]*+)\})?")
_INLINE_ROLL = re.compile(r"\[\[(?:/\w++ )?([^\[\]]*+)\]\](?:\{[^{}]*+\})?")
_COUNTED_LINK = re.compile(rf"(?:(\d{{1,4}}|{_INLINE_ROLL.pattern}) ?[x×]? ?)?{_LINK.pattern}")
# A LevelDB pack's key for a document inside another, such as `!tables.results!TABLE.RESULT`.
_INNER_KEY = re.compile(r"!(\w++(?:\.\w++)*?)\.(\w++)!([^!]+)\.[^!.]+")
_IN_AN_ADVENTURE = ("actors", "items", "tables")


class Document(NamedTuple):
    file: str
    fields: Json


def plain_text(html: object) -> str:
    """Without markup, and with each link and inline roll as it reads."""
    text = _TAG.sub(" ", _INLINE_TAG.sub("", html[: 5 * limits.NOTE])) if isinstance(html, str) else ""
    text = _INLINE_ROLL.sub(r"\1", _LINK.sub(lambda link: link[3] or link[2], unescape(text)))
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def is_document(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    typed = "type" in value and any(isinstance(value.get(key), dict) for key in ("system", "data"))
    return typed or "_id" in value or isinstance(value.get("results"), list)


def in_a_pack(text: str) -> list[Json] | None:
    """The documents of a NeDB file, which has one on each line and appends each change, or else None."""
    lines = [
        (number, line) for number, line in enumerate(text.replace("\r", "\n").split("\n"), 1) if line.strip()
    ]
    if len(lines) < 2 or not all(line.startswith('{"') for _, line in lines[:2]):
        return None
    latest: dict[object, Json] = {}
    for number, line in lines:
        try:
            document = parse_json(line)
        except Refusal as refusal:
            raise Refusal(
                Code.UNREADABLE_FILE, f"Line {number} of this pack is damaged. {refusal.message}"
            ) from None
        if isinstance(document, dict) and "$$indexCreated" not in document:
            latest[str(document.get("_id", number))] = document
    return [document for document in latest.values() if not document.get("$$deleted")]


def assembled(documents: Sequence[Document]) -> Iterator[Document]:
    """An unpacked pack keeps a table's rows and an actor's items in files of their own. Put them back."""
    by_key = {key: each.fields for each in documents if isinstance(key := each.fields.get("_key"), str)}
    placed = set()
    for key, fields in by_key.items():
        inner = _INNER_KEY.fullmatch(key[: limits.LABEL])
        siblings = inner and by_key.get(f"!{inner[1]}!{inner[3]}", {}).get(inner[2])
        if isinstance(siblings, list) and len(siblings) <= MOST_ROWS and fields.get("_id") in siblings:
            siblings[siblings.index(fields["_id"])] = fields
            placed.add(key)
    for file, fields in documents:
        if str(fields.get("_key")) in placed:
            continue
        if all(isinstance(fields.get(part), list) for part in _IN_AN_ADVENTURE):
            inside = (each for part in _IN_AN_ADVENTURE for each in fields[part])
            yield from (Document(file, each) for each in inside if isinstance(each, dict))
        else:
            yield Document(file, fields)


def table_of(fields: Json, tables: Mapping[str, str], remarks: Remarks) -> Json:
    """`tables` has the names of the tables in the same upload, by id."""
    where = f"in {shown(fields.get('name'))}"
    if not all(isinstance(result, dict) for result in fields["results"]):
        raise Refusal(Code.INVALID_INPUT, "Its rows are in files of their own. Add the whole pack at once.")
    if fields.get("replacement") is False:
        remarks.warn(where, "In Foundry a row comes up only once. Here it can come up again.")
    remarks.count(len(fields["results"]))
    rows = [_row(result, tables) for result in fields["results"]]
    return {"name": fields.get("name"), "dice": fields.get("formula") or None, "rows": rows}


def _row(result: Json, tables: Mapping[str, str]) -> Json:
    span: Any = result.get("range")
    if not isinstance(span, list) or len(span) != 2:
        raise Refusal(Code.INVALID_INPUT, f"A row's range should be two numbers, not {shown(span)}.")
    row: Json = {"from": span[0], "to": span[1]}
    # Foundry 13 has a name and a description where there was a text.
    parts = [
        part for key in ("name", "text", "description") if isinstance(part := result.get(key), str) and part
    ]
    said = ": ".join(dict.fromkeys(filter(None, map(plain_text, parts))))
    if result.get("type") not in (None, 0, "text") and parts:
        collection = result.get("documentCollection") or result.get("collection")
        link = (
            result.get("documentUuid") or f"{collection}.{result.get('documentId') or result.get('resultId')}"
        )
        if found := _linked(str(link), plain_text(parts[0]), tables):
            return row | found
    elif (
        link := _COUNTED_LINK.fullmatch(" ".join(_TAG.sub(" ", " ".join(parts)[: limits.NOTE]).split()))
    ) and link[5]:
        found = _linked(f"{link[3]}.{link[4]}", unescape(link[5]), tables)
        if found:
            return row | found | {"count": link[2] or link[1]}
    return row | {"result": shorten(said, limits.NOTE, placeholder="…") or "Nothing"}


def _linked(uuid: str, name: str, tables: Mapping[str, str]) -> Json | None:
    """A link into a pack need not say what it leads to, so the pack's name is asked too."""
    *path, identity = uuid[: limits.LABEL].split(".")
    place = " ".join(path[-2:]).lower()
    if identity in tables or "RollTable" in path or re.search(r"(?<![a-z])(?:roll)?tables?\b", place):
        return {"table": tables.get(identity, name)}
    return (
        None
        if re.search("actor|journal|scene|macro|npc|creature", place) and "Item" not in path
        else {"thing": name}
    )
