"""Check the Rollkeeper installed beside this Python: the demo in every system, and the schema it serves."""

import difflib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import graphql
import httpx

from rollkeeper.clients.cli.launch import launched
from rollkeeper.rules.registry import newest_rulesets


def demo(*options: str) -> str:
    command = [sys.executable, "-m", "rollkeeper", "demo", *options]
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True, timeout=300).stdout


def check_demo(system: str) -> None:
    if "\nVERIFIED" not in demo("--ruleset", system):
        sys.exit(f"The {system} demo did not verify.")
    if json.loads(demo("--ruleset", system, "--json"))["verdict"] != "verified":
        sys.exit(f"The {system} demo did not verify with --json.")
    print(f"The {system} demo verifies, as text and as JSON.")


def lines_of(schema: graphql.GraphQLSchema) -> list[str]:
    return graphql.print_schema(graphql.lexicographic_sort_schema(schema)).splitlines()


def check_schema(sdl: Path) -> None:
    query = graphql.get_introspection_query(input_value_deprecation=True, one_of=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        launched(Path(folder), {"log_level": "warning"}) as (url, _),
    ):
        answer = httpx.post(f"{url}/graphql", json={"query": query}, timeout=60, trust_env=False)
    served = graphql.build_client_schema(answer.raise_for_status().json()["data"])
    committed = graphql.build_schema(sdl.read_text("utf-8"))
    if changes := list(
        difflib.unified_diff(lines_of(committed), lines_of(served), str(sdl), "served", lineterm="")
    ):
        sys.exit("\n".join([f"The served schema is not {sdl}. It begins to differ here:", *changes[:40]]))
    print(f"The served schema is {sdl}.")


if __name__ == "__main__":
    check_schema(Path(sys.argv[1]))
    for ruleset in newest_rulesets():
        check_demo(ruleset.name)
