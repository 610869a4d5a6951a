import json

import pytest
from typer.testing import CliRunner

from rollkeeper.clients.cli.main import application


def roll(*arguments):
    return CliRunner().invoke(application(("roll",)), ["roll", *arguments])


def test_unquoted_words_are_one_roll_and_its_label():
    result = roll("1d20", "+", "5", "sneak", "[bold]past", "--dice", "12")
    assert (result.exit_code, result.stdout) == (0, "sneak [bold]past: 1d20 (12) + 5 = 17\n")


def test_a_word_may_start_with_a_minus():
    assert roll("1d20", "-2", "--dice", "12").stdout == "1d20 (12) - 2 = 10\n"
    assert roll("-1d4+9", "--dice", "3").stdout == "-1d4 (3) + 9 = 6\n"


def test_a_mistyped_option_is_not_taken_for_a_label():
    result = roll("1d20", "sneak", "--dise", "12", "--json")
    assert result.exit_code == 2
    assert "--dise" in json.loads(result.stdout)["refused"]["message"]


@pytest.mark.parametrize("faces", ["4,2", "4, 2", "4 2", "[4, 2]"])
def test_json_holds_the_total_the_label_and_the_working(faces):
    answer = json.loads(roll("2d6", "--json", "--dice", faces).stdout)
    assert (answer["total"], answer["label"], answer["text"]) == (6, None, "2d6 (4, 2) = 6")
    assert answer["pools"][0]["dice"] == [{"face": 4}, {"face": 2}]


def test_without_listed_faces_each_roll_is_new():
    assert roll("10d1000000").stdout != roll("10d1000000").stdout


@pytest.mark.parametrize(
    ("notation", "faces", "code", "status"),
    [
        ("2d6", "4", "WRONG_DICE", 1),
        ("2d6", "4,2,2", "WRONG_DICE", 1),
        ("2d6", "4,7", "WRONG_DICE", 1),
        ("2d6", "4,two", "INVALID_INPUT", 2),
        ("2d6r1", "4,2", "INVALID_NOTATION", 2),
        ("2000d6", "4,2", "LIMIT_EXCEEDED", 1),
    ],
)
def test_a_refusal_has_a_code_and_an_exit_status(notation, faces, code, status):
    result = roll(notation, "--json", "--dice", faces)
    assert (json.loads(result.stdout)["refused"]["code"], result.exit_code) == (code, status)
