"""Bytes, as people and their editors save them, read as text and as JSON or YAML."""

import json
import re
from collections.abc import Hashable
from typing import Any

import charset_normalizer
import yaml
from yaml.composer import Composer

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal

_MOST_YAML_VALUES = 100_000

_FENCED = re.compile(r"\s*+```\w*+ *+(\r?\n[^`]*+)```\s*+")
_COMMENT_LINE = re.compile(r"^[ \t]*+//.*", re.MULTILINE)
# A page that shows YAML often spaces it with no-break spaces.
_NO_BREAK = re.compile(r"(?:^|(?<=[:-]))[ \u00a0]++", re.MULTILINE)


def decode(data: bytes) -> str:
    """Unicode in any of its encodings, or else what Windows saves by default."""
    # With no sample to score, the first encoding that fits wins. Scoring misreads short texts such as `a: €`.
    found = charset_normalizer.from_bytes(
        data,
        cp_isolation=[json.detect_encoding(data).removesuffix("-sig"), "cp1252"],
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if found is None or "\0" in str(found):
        raise Refusal(Code.UNREADABLE_FILE, "This is not a text file. Save it as UTF-8.")
    return str(found).lstrip("\ufeff")


def without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """An `object_pairs_hook`: readers disagree on which of two equal keys counts, so neither may."""
    found = dict(pairs)
    if len(found) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {shown(key)} appears twice in one object")
            seen.add(key)
    return found


def parse_json(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        why = f"{error.msg} at line {error.lineno}, column {error.colno}"
    except RecursionError:
        why = "it is nested too deeply"
    except ValueError as error:
        why = "a number is too long" if "digits" in str(error) else str(error)
    raise Refusal(Code.UNREADABLE_FILE, f"This is not valid JSON: {why}.")


def unwrap(text: str) -> str:
    """Without a Markdown code fence around it, or `//` comments above it. Lines keep their numbers."""
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    return _COMMENT_LINE.sub("", text) if text.lstrip().startswith("//") else text


def parse_document(text: str) -> object:
    """JSON or YAML."""
    text = unwrap(text)
    if not text.strip():
        raise Refusal(Code.UNREADABLE_FILE, "The file is empty.")
    if not text.lstrip().startswith(("{", "[")):
        return _parse_yaml(text)
    try:
        return parse_json(text)
    except Refusal as not_json:
        # YAML reads JSON with a trailing comma, a comment or bare keys.
        try:
            return _parse_yaml(text)
        except Refusal:
            raise not_json from None


class _Loader(Composer, yaml.CSafeLoader):
    """libyaml parses ten times as fast. Python composes, because deep nesting would overflow C's stack."""

    def __init__(self, text: str) -> None:
        yaml.CSafeLoader.__init__(self, text)
        Composer.__init__(self)
        self._values = 0

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        self._values += 1
        if self._values > _MOST_YAML_VALUES:
            raise _too_many_values()
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        None, None, f"the key {shown(key.value)} appears twice", key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _as_typed(loader: _Loader, node: yaml.ScalarNode) -> str:
    return node.value  # type: ignore[no-any-return]


def _decimal(loader: _Loader, node: yaml.ScalarNode) -> int | str:
    return int(node.value) if node.value.lstrip("+-").isdecimal() else node.value


def _truth(loader: _Loader, node: yaml.ScalarNode) -> bool | str:
    word: str = node.value
    return {"true": True, "false": False}.get(word.lower(), word)


# YAML 1.1 would read a stat of 010 as 8, a title of 12:30 as 750, a name of No as false, and dates as dates.
_Loader.add_constructor("tag:yaml.org,2002:int", _decimal)
_Loader.add_constructor("tag:yaml.org,2002:bool", _truth)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _as_typed)


def _parse_yaml(text: str) -> object:
    if len(text) > limits.BODY_BYTES:
        raise Refusal(Code.LIMIT_EXCEEDED, "YAML is limited to 1 MiB. Split the file, or save it as JSON.")
    if "\u00a0" in text:
        text = _NO_BREAK.sub(lambda spaces: " " * len(spaces[0]), text)
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        if root is None:
            raise Refusal(Code.UNREADABLE_FILE, "The file holds nothing but comments.")
        _require_bounded(root)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        why = (
            f"{error.problem} at line {mark.line + 1}, column {mark.column + 1}"
            if mark
            else str(error.problem)
        )
        if mark and "\t" in "".join(text.split("\n")[mark.line : mark.line + 1]):
            why += ". Indent with spaces, not tabs"
    except RecursionError:
        why = "it is nested too deeply"
    except (yaml.YAMLError, ValueError) as error:
        why = str(error).splitlines()[0]
    raise Refusal(Code.UNREADABLE_FILE, f"This is neither JSON nor valid YAML: {why}.")


def _require_bounded(root: yaml.Node) -> None:
    """Aliases can make a few lines stand for billions of values."""
    waiting = [root]
    for _ in range(_MOST_YAML_VALUES):
        if not waiting:
            return
        node = waiting.pop()
        if isinstance(node, yaml.MappingNode):
            waiting.extend(value for _, value in node.value)
        elif isinstance(node, yaml.SequenceNode):
            waiting.extend(node.value)
        if len(waiting) > _MOST_YAML_VALUES:
            break
    raise _too_many_values()


def _too_many_values() -> Refusal:
    return Refusal(Code.LIMIT_EXCEEDED, f"YAML is limited to {_MOST_YAML_VALUES:,} values, aliases included.")
