"""What still works when a system's package is missing, or fails to load."""

import json

import pytest

from rollkeeper import verify
from rollkeeper.ledger.report import Flaw
from rollkeeper.views.words.audit import report_lines
from tests.support.api import Api, bearer
from tests.support.installing import TUG, install, python, serving_with

PULLERS = [{"name": name, "side": name, "sheet": {"grip": 30}} for name in ("Ann", "Bob")]

LIKE_TUG = """
from dataclasses import replace
from rollkeeper.rules.engine.ruleset import lazy
from tug.rules import TUG, Pull
def system(**changes):
    return (replace(TUG, **dict(name=__name__, prefix=__name__.title(), package=__name__) | changes),)
"""
# Each package's source, and what the log must say of it.
BROKEN = {
    "typo": ("VERSIONS = (", "SyntaxError"),
    "needy": ("import no_such_library", "No module named 'no_such_library'"),
    "quitter": ("raise SystemExit(3)", "SystemExit"),
    "bare": (f"{LIKE_TUG}VERSIONS = system()[0]", "a tuple of rulesets"),
    "misnamed": (f"{LIKE_TUG}VERSIONS = system(name='other')", "should be called misnamed"),
    "skipping": (f"{LIKE_TUG}VERSIONS = system(version=2)", "count from 1"),
    "copycat": (f"{LIKE_TUG}VERSIONS = system(prefix='Fallout')", "the prefix or the package of Fallout"),
    "mute": (f"{LIKE_TUG}VERSIONS = system(words=lazy('mute.words'))", "words"),
    "untyped": (
        f"{LIKE_TUG}class Odd(Pull):\n    odd: dict[str, int]\nVERSIONS = system(commands={{Odd: print}})",
        "Error",
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("broken")
    for name, (source, _) in BROKEN.items():
        (folder / name).mkdir()
        (folder / name / "__init__.py").write_text(source)
    points = {name: f"{name}:VERSIONS" for name in BROKEN}
    return install(folder, TUG, tug="tug.versions:VERSIONS", d100="tug.versions:VERSIONS", **points)


@pytest.fixture(scope="module")
def api(folder, redis_url):
    with (folder / "log").open("wb") as log, serving_with(folder, redis_url, log=log) as url:
        yield Api(url)


@pytest.fixture(scope="module")
def table(api):
    return api.open(*PULLERS, ruleset="tug", private=True)


@pytest.fixture(scope="module")
def played(table):
    receipts = [table.send(line)["receipt"] for line in ("start", "pull Ann Bob", "pull Bob Ann")]
    return table.export("GM"), receipts


def test_the_other_systems_go_on(api):
    served = [each["id"] for each in api.data("{ rulesets { id } }")]
    assert served == ["nukaloha/3", "fallout2d20/3", "d100/3", "tug/2"]
    assert api.open(ruleset="d100").send("roll 1d100")["receipt"]
    assert "TugEncounterFile" in api.http.get("/openapi.json").json()["components"]["schemas"]


@pytest.mark.parametrize("name", BROKEN)
def test_each_failure_is_logged_once_and_named_to_whoever_asks_for_that_system(api, folder, name):
    logged = [json.loads(line)["message"] for line in (folder / "log").read_text().splitlines()]
    (report,) = (line for line in logged if f"'{name}' is installed, but failed to load" in line)
    assert BROKEN[name][1] in report
    refusal = api.http.post("/v1/encounters", json={"ruleset": name}).json()
    assert (refusal["code"], "failed to load" in refusal["detail"]) == ("UNKNOWN_RULESET", True)


def test_a_system_with_no_demo_says_so(folder):
    ran = python(folder, "-m", "rollkeeper", "demo", "--ruleset", "tug")
    assert (ran.returncode, "Tug of war has no demo" in ran.stderr, "Traceback" in ran.stderr) == (
        1,
        True,
        False,
    )


def test_without_its_package_all_but_the_rules_of_a_ledger_are_checked(played):
    ledger, receipts = played
    report = verify(ledger, receipts=receipts)
    assert [problem.code for problem in report.problems] == [Flaw.UNKNOWN_RULESET]
    assert (report.ok, report.replayed, report.receipts) == (False, 0, 3)
    assert (report.entries, sum(report.grades.values())) == (ledger.count(b"\n") - 1, 2)
    headline, missing, *_ = report_lines(report, pinned=True)
    assert headline.startswith("INCOMPLETE: the chain, the signatures and every die")
    assert "'tug/2', which is not installed" in missing


def test_a_server_without_the_package_exports_the_ledger_and_refuses_commands(table, played, replica):
    there = table.on(replica)
    assert there.export("GM") == played[0]
    assert there.get("/ledger").status_code == 401
    (error,) = there.attempt("pull Ann Bob")["userErrors"]
    assert (error["code"], "'tug/2'" in error["message"]) == ("UNKNOWN_RULESET", True)
    assert there.get("", "GM").json()["code"] == "UNKNOWN_RULESET"
    assert there.query("title", "GM") == table.query("title", "GM")


def test_a_server_without_the_package_deletes_its_encounters(api, replica):
    there = api.open(*PULLERS, ruleset="tug").on(replica)
    gone = replica.http.delete(f"/v1/encounters/{there.id}", headers=bearer(there.tokens["GM"]))
    assert (gone.status_code, there.query("custody { closed { because } }", "GM")) == (
        204,
        {"closed": {"because": "deleted"}},
    )


def test_without_its_package_an_edit_after_the_first_entry_is_still_found(played):
    report = verify(played[0].replace(b'"actor":"Bob"', b'"actor":"Ann"'))
    assert [(problem.seq, problem.code) for problem in report.problems] == [(6, Flaw.BAD_HASH)]
