"""The manual's links lead somewhere, and what it shows is what happens."""

import re
from pathlib import Path

import pytest

from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.registry import newest_rulesets
from tests.support.cli import rollkeeper

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def anchors_in(page):
    return {
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
        for title in re.findall(r"(?m)^#+ (.*)", text_of(page))
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text_of(page))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_in(target), (file, anchor)


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in text_of("README.md")] == []


@pytest.mark.parametrize("ruleset", newest_rulesets(), ids=lambda ruleset: ruleset.name)
def test_every_command_is_in_the_manual(ruleset):
    manual = text_of("docs/game-masters/commands.md") + text_of(f"docs/systems/{ruleset.name}.md")
    assert [key for key in catalogue(ruleset).for_seats if f"`{key}" not in manual] == []


def test_the_nukaloha_example_tells_what_its_page_says():
    status, said = rollkeeper("resolve", ROOT / "docs/examples/nukaloha.yaml")
    shown = re.search(r"(?s)```text\n(.*?)```", text_of("docs/systems/nukaloha.md"))[1].splitlines()
    assert (status, [line for line in shown if line not in said]) == (0, [])


def test_the_simulation_reports_what_its_page_says(monkeypatch):
    monkeypatch.chdir(ROOT)
    command, shown = re.findall(r"(?s)```\w+\n(.*?)```", text_of("docs/game-masters/odds.md"))
    status, said = rollkeeper(*command.split()[1:], "--workers", "1")
    assert (status, [line for line in shown.splitlines() if line not in said]) == (0, [])


def test_every_page_that_the_source_names_exists():
    files = [file for folder in ("service", "deploy", "tests") for file in (ROOT / folder).rglob("*")]
    sources = [text_of(file) for file in files if file.suffix in (".py", ".js", ".yaml")]
    named = {page for source in sources for page in re.findall(r"docs/[\w/-]+\.md", source)}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
