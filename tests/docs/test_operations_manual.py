import re
from pathlib import Path

import yaml

from rollkeeper.base import metrics
from rollkeeper.referee.settings import Settings

ROOT = Path(__file__).parents[2]
VARIABLES = {f"ROLLKEEPER_{name.upper()}" for name in Settings.model_fields}


def variables_in(*files):
    return {name for file in files for name in re.findall(r"ROLLKEEPER_[A-Z_]+", file.read_text())}


def test_the_manual_lists_every_setting_and_no_other():
    assert variables_in(ROOT / "docs/hosts/operations.md") == VARIABLES


def test_the_deployments_use_only_settings_that_exist():
    known = VARIABLES | variables_in(ROOT / "service/rollkeeper/clients/cli/discord.py")
    assert (
        variables_in(ROOT / "Dockerfile", ROOT / "deploy/env.example", *(ROOT / "deploy").rglob("*.yaml"))
        <= known
    )


def test_the_container_check_runs_the_manuals_own_commands():
    checked = (ROOT / "scripts/check-containers").read_text()
    typed = re.findall(
        r"(?m)^docker (compose (?:exec|run) .*?) [<>] \S+$", (ROOT / "docs/hosts/backup.md").read_text()
    )
    assert len(typed) == 4
    assert [command for command in typed if command not in checked] == []


def test_no_page_names_a_compose_file_which_would_override_the_env_file():
    assert [page.name for page in (ROOT / "docs").rglob("*.md") if "compose --file" in page.read_text()] == []


def test_the_ingress_assumes_no_controller_and_cannot_reach_the_metrics():
    files = (ROOT / "deploy/kubernetes" / name for name in ("ingress.yaml", "rollkeeper.yaml"))
    parts = {part["kind"]: part for file in files for part in yaml.safe_load_all(file.read_text())}
    ingress, (container,) = parts["Ingress"], parts["Deployment"]["spec"]["template"]["spec"]["containers"]
    assert ("annotations" in ingress["metadata"], "ingressClassName" in ingress["spec"]) == (False, False)
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    settings = {setting["name"]: setting.get("value") for setting in container["env"]}
    served = {ports[port["targetPort"]] for port in parts["Service"]["spec"]["ports"]}
    assert int(settings["ROLLKEEPER_METRICS_PORT"]) not in served


def test_the_manual_lists_every_metric():
    names = {
        family.name for name in dir(metrics) if name.isupper() for family in getattr(metrics, name).describe()
    }
    listed = re.findall(
        r"^\| `(rollkeeper_\w+?)(?:_total)?`", (ROOT / "docs/hosts/operations.md").read_text(), re.M
    )
    assert set(listed) == names
