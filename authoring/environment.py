"""Settings from the environment. A bad one stops start-up, and the message names it."""

import os
import secrets
import tempfile
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from environ import Env
from platformdirs import user_data_path

from scoring import InputError
from scoring.meaning import Endpoint, endpoint_from_environment

SQLITE = "django.db.backends.sqlite3"
MIN_SECRET_KEY_LENGTH = 50

_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_GOOGLE = "accounts.google.com"
_PROVIDER_NAMES = {_GOOGLE: "Google", "login.microsoftonline.com": "Microsoft"}


@dataclass(frozen=True, slots=True)
class Provider:
    """An OpenID Connect provider."""

    name: str
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    domains: frozenset[str]
    """A verified address in one of these gets an account with no invitation. With `*`, anyone does."""


@dataclass(frozen=True, slots=True)
class Environment:
    home: Path
    secret_key: str
    debug: bool
    url: SplitResult | None
    database: dict[str, Any]
    redis_url: str
    email: dict[str, Any]
    email_from: str
    job_timeout: int
    provider: Provider | None
    judge: Endpoint | None


def read_environment() -> Environment:
    home = _home()
    url = _url("RUBRICATE_URL", "http", "https")
    if url and (url.path.strip("/") or not url.hostname):
        raise InputError("RUBRICATE_URL must be a host's address with no path: https://scores.example.org")
    redis = _url("RUBRICATE_REDIS_URL", "redis", "rediss")
    email = _url("RUBRICATE_EMAIL_URL", "smtp", "smtp+tls", "smtp+ssl")
    return Environment(
        home=home,
        secret_key=_secret_key(home),
        debug=_switch("RUBRICATE_DEBUG"),
        url=url,
        database=_database(home),
        redis_url=redis.geturl() if redis else "",
        email=Env.email_url_config(email.geturl()) if email else {},
        email_from=_text("RUBRICATE_EMAIL_FROM") or f"rubricate@{url.hostname if url else 'localhost'}",
        job_timeout=_seconds("RUBRICATE_JOB_TIMEOUT", default=30, least=3),
        provider=_provider(),
        judge=endpoint_from_environment(),
    )


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _switch(name: str) -> bool:
    value = _text(name).lower()
    if value not in {"", "0", "false", "1", "true"}:
        raise InputError(f"{name} must be true or false, not '{value}'.")
    return value in {"1", "true"}


def _seconds(name: str, *, default: int, least: int) -> int:
    value = _text(name) or str(default)
    if not value.isdecimal() or int(value) < least:
        raise InputError(f"{name} must be a whole number of seconds, at least {least}, not '{value}'.")
    return int(value)


def _url(name: str, *schemes: str) -> SplitResult | None:
    if not _text(name):
        return None
    # The value may hold a password, so no message repeats it.
    try:
        url = urlsplit(_text(name))
        _ = url.port
    except ValueError as error:
        raise InputError(f"{name} is not a URL. Percent-encode any punctuation in its password.") from error
    if url.scheme not in schemes:
        raise InputError(f"{name} must start with {' or '.join(f'{scheme}://' for scheme in schemes)}")
    return url


def _provider() -> Provider | None:
    given = {name: _text(f"RUBRICATE_OIDC_{name}") for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")}
    if not any(given.values()):
        return None
    issuer = _url("RUBRICATE_OIDC_ISSUER", "https", "http")
    if issuer is None or not all(given.values()):
        names = ", ".join(f"RUBRICATE_OIDC_{name}" for name in given)
        raise InputError(f"Single sign-on needs all of {names}.")
    if not issuer.hostname or (issuer.scheme == "http" and issuer.hostname not in _LOOPBACK):
        raise InputError("RUBRICATE_OIDC_ISSUER must be an https:// address.")
    domains = _text("RUBRICATE_OIDC_DOMAINS").lower().replace(",", " ").replace("@", " ").split()
    if "*" in domains and issuer.hostname == _GOOGLE:
        raise InputError("RUBRICATE_OIDC_DOMAINS=* would let in everyone who has a Google account.")
    return Provider(
        name=_text("RUBRICATE_OIDC_NAME") or _PROVIDER_NAMES.get(issuer.hostname, issuer.hostname),
        issuer=given["ISSUER"],
        client_id=given["CLIENT_ID"],
        client_secret=given["CLIENT_SECRET"],
        domains=frozenset(domains),
    )


def _home() -> Path:
    home = Path(_text("RUBRICATE_HOME") or user_data_path("rubricate")).expanduser().absolute()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"RUBRICATE_HOME: {home} cannot be used as a folder ({error.strerror}).") from error
    return home


def _secret_key(home: Path) -> str:
    if key := _text("RUBRICATE_SECRET_KEY"):
        if len(key) < MIN_SECRET_KEY_LENGTH:
            raise InputError(f"RUBRICATE_SECRET_KEY must have at least {MIN_SECRET_KEY_LENGTH} characters.")
        return key
    path = home / "secret-key"
    try:
        if not path.exists():
            # Written aside and renamed, so that a crash leaves no empty key. Only the owner may read it.
            with tempfile.NamedTemporaryFile("w", dir=home, delete=False) as draft:
                draft.write(secrets.token_urlsafe(MIN_SECRET_KEY_LENGTH))
            Path(draft.name).replace(path)
        return path.read_text()
    except OSError as error:
        raise InputError(f"RUBRICATE_HOME: {path} cannot be used ({error.strerror}).") from error


def _database(home: Path) -> dict[str, Any]:
    url = _url("RUBRICATE_DATABASE_URL", "postgresql", "postgres")
    if url is None:
        return {
            "ENGINE": SQLITE,
            "NAME": str(home / "rubricate.sqlite3"),
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A writer waits its turn from the start. One that began as a reader would fail at once.
                "transaction_mode": "IMMEDIATE",
                "timeout": 120,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA cache_size=-16000",
            },
        }
    with warnings.catch_warnings(action="ignore"):
        database: dict[str, Any] = Env.db_url_config(url.geturl())
    if not database.get("NAME"):
        raise InputError("RUBRICATE_DATABASE_URL must end with the database's name.")
    options = {"connect_timeout": 5} | database.get("OPTIONS", {})
    return database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
