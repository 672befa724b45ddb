import os
import re
import ssl
import subprocess
import sys

import pytest

from authoring.cli import COMMANDS, main
from authoring.environment import read_environment
from authoring.jobs.broker import celery_app
from benchmarks.harness.site import MANAGE, ROOT
from scoring.cache import cache_folder
from scoring.errors import InputError


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RUBRICATE_DATABASE_URL", "mysql://user:hunter2@db/scores"),
        ("RUBRICATE_DATABASE_URL", "postgresql://user:hunter2@db"),
        ("RUBRICATE_DATABASE_URL", "postgresql://user:hunter2#@db/scores"),
        ("RUBRICATE_REDIS_URL", "redis://:hunter2@cache:port"),
        ("RUBRICATE_REDIS_URL", "cache:6379"),
        ("RUBRICATE_URL", "scores.example.org"),
        ("RUBRICATE_URL", "https://example.org/scores"),
        ("RUBRICATE_EMAIL_URL", "mail.example.org"),
        ("RUBRICATE_SECRET_KEY", "hunter2"),
        ("RUBRICATE_OIDC_ISSUER", "https://id.example.org"),
        ("RUBRICATE_OIDC_CLIENT_SECRET", "hunter2"),
        ("RUBRICATE_DEBUG", "perhaps"),
        ("RUBRICATE_JOB_TIMEOUT", "1"),
        ("RUBRICATE_HOME", __file__),
    ],
)
def test_a_bad_setting_is_named_and_its_password_is_not(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name) as refusal:
        read_environment()
    assert "hunter2" not in str(refusal.value)


def test_each_data_folder_makes_and_keeps_its_own_private_key(monkeypatch, tmp_path):
    keys = []
    for folder in ("a", "b", "a"):
        monkeypatch.setenv("RUBRICATE_HOME", str(tmp_path / folder))
        keys.append(read_environment().secret_key)
    assert keys[0] == keys[2] != keys[1]
    assert os.name == "nt" or (tmp_path / "a/secret-key").stat().st_mode & 0o077 == 0
    assert not read_environment().debug


def rubricate(*arguments, **variables):
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "authoring.settings"} | variables
    return subprocess.run([*MANAGE, *arguments], env=environment, capture_output=True, text=True)


def test_a_bad_setting_stops_start_up_with_one_line():
    result = rubricate("start", RUBRICATE_REDIS_URL="nonsense")
    assert result.returncode == 2
    assert result.stderr.splitlines() == [
        "rubricate: RUBRICATE_REDIS_URL must start with redis:// or rediss://"
    ]


def test_the_deployment_check_is_clean_behind_an_https_proxy():
    result = rubricate(
        "check", "--deploy", "--fail-level=WARNING", RUBRICATE_URL="https://scores.example.org"
    )
    assert result.returncode == 0, result.stderr


def test_the_migrations_match_the_models(db):
    main(["makemigrations", "--check", "--dry-run"])


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_is_in_the_manual_with_its_options(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    usage, manual = capsys.readouterr().out, (ROOT / "docs/commands.md").read_text("utf-8")
    assert f"rubricate {command}" in usage
    rows = " ".join(
        row for row in manual.splitlines() if f"`rubricate {command}" in row or f"`{command}`" in row
    )
    assert rows
    assert set(re.findall(r"--[a-z-]+", usage)) - {"--help"} <= set(re.findall(r"--[a-z-]+", rows))


def test_help_and_the_file_commands_do_not_load_django():
    items = ROOT / "authoring/demo/items.csv"
    script = f"""
import sys
from authoring.cli import main
main([])
assert "numpy" not in sys.modules
main(["patterns", {str(items)!r}, "--item", "pond"])
assert "django" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, capture_output=True)


@pytest.mark.parametrize("query", ["", "?ssl_ca_certs=authority.pem"])
def test_the_broker_is_the_one_named_and_its_certificate_is_checked(settings, monkeypatch, query):
    monkeypatch.setenv("CELERY_BROKER_URL", "redis://127.0.0.1/9")
    settings.REDIS_URL = f"rediss://127.0.0.1/2{query}"
    app = celery_app.__wrapped__()
    for connection in (app.connection_for_read(), app.connection_for_write()):
        assert connection.virtual_host == "2"
        assert connection.ssl.get("ssl_cert_reqs", ssl.CERT_REQUIRED) == ssl.CERT_REQUIRED


def test_the_cache_folder_may_start_with_a_tilde(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("RUBRICATE_CACHE", "~/kept")
    assert cache_folder("part") == tmp_path / "kept/part"
