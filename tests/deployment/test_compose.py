"""The compose file, as far as it can be checked with no Docker engine. The fault tests run its commands."""

import os
import re
import shutil
import subprocess

import pytest
import yaml

from benchmarks.harness.setups import COMPOSE_FILE
from tests.programs import needed

SETTINGS = {
    "RUBRICATE_URL": "https://scores.example.org",
    "RUBRICATE_SECRET_KEY": "k" * 50,
    "POSTGRES_PASSWORD": "one",
    "REDIS_PASSWORD": "another",
}


def resolve(settings, folder):
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    compose = needed(shutil.which("docker-compose"), "docker-compose")
    command = [compose, "--env-file", folder / ".env", "-f", COMPOSE_FILE, "config"]
    return subprocess.run(command, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)


def test_it_is_valid_every_service_has_a_health_check_and_only_web_is_published(tmp_path):
    result = resolve(SETTINGS, tmp_path)
    assert result.returncode == 0, result.stderr
    services = yaml.safe_load(result.stdout)["services"]
    assert all("healthcheck" in service for service in services.values())
    assert [name for name, service in services.items() if "ports" in service] == ["web"]


@pytest.mark.parametrize("missing", SETTINGS)
def test_no_secret_has_a_default(missing, tmp_path):
    result = resolve({name: value for name, value in SETTINGS.items() if name != missing}, tmp_path)
    assert result.returncode != 0
    assert missing in result.stderr


def test_every_setting_of_the_manual_reaches_the_containers(tmp_path):
    manual = (COMPOSE_FILE.parents[1] / "docs/deployment.md").read_text("utf-8")
    fixed = {
        "RUBRICATE_HOME",
        "RUBRICATE_CACHE",
        "RUBRICATE_DEBUG",
        "RUBRICATE_DATABASE_URL",
        "RUBRICATE_REDIS_URL",
    }
    given = dict.fromkeys(set(re.findall(r"RUBRICATE_[A-Z_]+", manual)) - fixed, "given")
    services = yaml.safe_load(resolve(SETTINGS | given, tmp_path).stdout)["services"]
    for name in ("web", "long-worker", "short-worker"):
        assert given.items() <= services[name]["environment"].items()
