import yaml

from anchorline.config.sources import gather
from anchorline.pipeline import SERVICES
from tests.support.needs import ROOT


def test_the_compose_file_runs_every_service_with_settings_that_exist(monkeypatch):
    containers = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    commands = {
        name: container.get("command") for name, container in containers.items() if name not in ("kafka", "cli")
    }
    assert commands == {"topics": ["topics", "create"]} | {name: ["service", name] for name in (*SERVICES, "gateway")}
    for name, value in containers["scheduler"]["environment"].items():
        monkeypatch.setenv(name, "secret" if value.startswith("$") else value)
    assert gather(None, {}).values == {"kafka": "kafka:9092", "listen": "0.0.0.0:8700", "token": "secret"}
