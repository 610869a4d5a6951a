import json
import re
from pathlib import Path

import pytest

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.lines import read_line
from rollkeeper.rules.registry import find_ruleset

NUKALOHA = find_ruleset("nukaloha")
MANUAL = (Path(__file__).parents[3] / "docs/game-masters/commands.md").read_text(encoding="utf-8")


def test_each_line_in_the_manual_is_the_json_beside_it():
    examples = re.findall(r"^\| `([^`]+)` \| `(\{\".+)` \|$", MANUAL, re.MULTILINE)
    assert examples
    for line, sent in examples:
        assert read_line(NUKALOHA, line).as_sent() == json.loads(sent)


def test_each_refused_line_in_the_manual_is_refused_and_its_way_out_is_not():
    section = MANUAL.partition("## What is refused")[2].partition("\n## ")[0]
    examples = re.findall(r"^\| `([^`]+)` \| .+ \| (.+) \|$", section, re.MULTILINE)
    assert examples
    for line, instead in examples:
        with pytest.raises(Refusal):
            read_line(NUKALOHA, line)
        for mended in re.findall(r"`([^`]+)`", instead):
            assert read_line(NUKALOHA, mended).key == mended.split()[0]
