import json

from typer.testing import CliRunner

from rollkeeper.clients.cli.main import application


def odds(*arguments):
    return CliRunner().invoke(application(("odds",)), ["odds", *arguments])


def test_json_maps_each_total_to_its_fraction():
    answer = json.loads(odds("2d6", "--json").stdout)
    assert (answer["distribution"]["7"], len(answer["distribution"])) == ("1/6", 11)
    assert (answer["lowest"], answer["highest"], answer["mean"]["fraction"]) == (2, 12, "7")


def test_the_table_has_a_row_for_each_total():
    assert odds("2d2", "-1").stdout.splitlines() == [
        "2d2 - 1 rolls 1 to 3, mean 2.00",
        "total   chance  at least  exactly",
        "    1   25.00%   100.00%      1/4  " + "#" * 15,
        "    2   50.00%    75.00%      1/2  " + "#" * 30,
        "    3   25.00%    25.00%      1/4  " + "#" * 15,
    ]


def test_the_table_says_how_much_of_a_long_tail_it_leaves_out():
    lines = odds("1d2!").stdout.splitlines()
    assert len(lines) == 2 + 15 + 1
    assert lines[-1].startswith("Not shown: 87 of the totals")


def test_odds_that_would_cost_too_much_are_refused():
    result = odds("1000d1000", "--json")
    assert (json.loads(result.stdout)["refused"]["code"], result.exit_code) == ("LIMIT_EXCEEDED", 1)
