"""Throwaway Redis and PostgreSQL servers on loopback."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Self

import psycopg

from benchmarks.harness.site import Process, free_port


def find_redis() -> str | None:
    return shutil.which("redis-server")


def find_postgresql() -> Path | None:
    """The folder of PostgreSQL's programs. Debian keeps it off the PATH."""
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].resolve().parent if found else None


class _Server:
    process: Process

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="rubricate-server-"))
        self.port = free_port()
        self.password = secrets.token_hex(16)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        self.process.stop()


class Redis(_Server):
    """It saves nothing, so it comes back empty."""

    @property
    def url(self) -> str:
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def start(self) -> None:
        options = [
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
            "--requirepass",
            self.password,
        ]
        self.process = Process([str(find_redis()), *options], self.folder / "log", os.environ)
        self.process.printed("(Ready to accept)")


class PostgreSQL(_Server):
    def __init__(self) -> None:
        super().__init__()
        self.programs = Path(str(find_postgresql()))
        (self.folder / "password").write_text(self.password)
        # PostgreSQL refuses to run as root.
        self.account: dict[str, Any] = {}
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            self.account = {"user": "nobody", "extra_groups": []}
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        options = ["-D", "data", "-U", "rubricate", "--pwfile=password", "-A", "password", "-E", "UTF8", "-N"]
        subprocess.run(
            [self.programs / "initdb", *options, "--locale=C"],
            cwd=self.folder,
            check=True,
            capture_output=True,
            **self.account,
        )

    def __exit__(self, *error: object) -> None:
        self.process.send_signal(signal.SIGQUIT)  # With no checkpoint, since its data is thrown away.
        super().__exit__(*error)

    def url(self, database: str) -> str:
        return f"postgresql://rubricate:{self.password}@127.0.0.1:{self.port}/{database}"

    def create_database(self) -> str:
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self) -> None:
        command = [
            str(self.programs / "postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
        ]
        self.process = Process(command, self.folder / "log", os.environ, **self.account)
        self.process.printed("(ready to accept connections)")

    def stop(self) -> None:
        # SIGTERM would wait for every client to leave.
        self.process.send_signal(signal.SIGINT)
        self.process.wait()
