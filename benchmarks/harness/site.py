"""Real `rubricate` processes on loopback, whose database this process can reach. Tests use them too."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeVar
from unittest import mock

import psutil
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.utils import ConnectionHandler
from django.test import Client, override_settings

from authoring.environment import read_environment
from authoring.jobs.broker import celery_app
from authoring.models import Job, User
from benchmarks.harness.usage import family

ROOT = Path(__file__).parents[2]
MANAGE = (sys.executable, str(ROOT / "manage.py"))

Found = TypeVar("Found")


# Below the ports that the system hands out, and apart from those of a process that runs beside this one.
_ports = count(20_000 + os.getpid() % 60 * 200)


def free_port() -> int:
    """A port that stays free until a server takes it, and while that server restarts."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := next(_ports))):
            return port


def wait_for(look: Callable[[], Found | None], what: str, seconds: float = 180, pause: float = 0.05) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds:g} s for {what}.")
        time.sleep(pause)
    return found


def wait_for_jobs(seconds: float = 180) -> None:
    wait_for(lambda: not Job.objects.filter(state__in=Job.ACTIVE).exists(), "the jobs to end", seconds)


def session_cookie(user: User) -> tuple[str, str]:
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return settings.SESSION_COOKIE_NAME, client.cookies[settings.SESSION_COOKIE_NAME].value


class Process(subprocess.Popen[bytes]):
    def __init__(
        self, command: Sequence[str], log: Path, environment: Mapping[str, str], **options: Any
    ) -> None:
        self.log = log
        with log.open("wb") as file:
            super().__init__(command, stdout=file, stderr=file, env=environment, cwd=log.parent, **options)

    @property
    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def printed(self, pattern: str) -> str:
        """Wait until the process prints a match, and give the latest one's group."""

        def look() -> list[str]:
            ended = self.poll() is not None
            found = re.findall(pattern, self.output)
            if ended and not found:
                raise RuntimeError(f"The process ended with code {self.returncode}:\n{self.output}")
            return found

        return wait_for(look, f"'{pattern}' in {self.log}")[-1]

    def stop(self) -> None:
        self.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.wait(20)
        self.kill()
        self.wait()


class Site:
    """One installation. Leaving the `with` block stops every process that it started."""

    program: Sequence[str] = MANAGE

    def __init__(self, folder: Path, **variables: str) -> None:
        self.folder = folder
        self.variables = {
            "RUBRICATE_HOME": str(folder / "home"),
            "RUBRICATE_SECRET_KEY": settings.SECRET_KEY,
            "DJANGO_SETTINGS_MODULE": "authoring.settings",
        } | variables
        self.processes: list[Process] = []
        self.url = ""
        folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for process in reversed(self.processes):
            process.stop()

    def family(self) -> list[psutil.Process]:
        """Its processes that are running, with their children."""
        return family(process.pid for process in self.processes if process.returncode is None)

    def launch(self, *arguments: str, **variables: str) -> Process:
        log = self.folder / f"{len(self.processes)}-{arguments[0]}.log"
        self.processes.append(
            Process([*self.program, *arguments], log, os.environ | self.variables | variables)
        )
        return self.processes[-1]

    def serve(self, command: str = "start", *arguments: str, **variables: str) -> Process:
        """Run `start` or `web`, on the port that this site had before, until it is ready."""
        port = self.url.rpartition(":")[2] or free_port()
        process = self.launch(command, f"--port={port}", *arguments, **variables)
        self.url = process.printed(r"running at (http://\S+?)/ ")
        return process

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Point this thread's models and jobs at the site's database and broker."""
        with mock.patch.dict(os.environ, self.variables):
            environment = read_environment()
        usual: Any = connections[DEFAULT_DB_ALIAS]
        theirs = ConnectionHandler({DEFAULT_DB_ALIAS: environment.database})[DEFAULT_DB_ALIAS]
        connections[DEFAULT_DB_ALIAS] = theirs
        celery_app.cache_clear()
        try:
            with override_settings(HOME=environment.home, REDIS_URL=environment.redis_url):
                yield
        finally:
            celery_app.cache_clear()
            theirs.close()
            connections[DEFAULT_DB_ALIAS] = usual
