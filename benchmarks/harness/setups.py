"""The two ways to run Rubricate, as real processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
import yaml

from benchmarks.harness.servers import PostgreSQL, Redis
from benchmarks.harness.site import ROOT, Process, Site

COMPOSE_FILE = ROOT / "docker/compose.yaml"


class Embedded(Site):
    """`rubricate start`, on SQLite and the embedded broker."""

    web: Process

    def start(self) -> None:
        self.web = self.serve("start")

    def worker(self, queue: str) -> psutil.Process:
        return psutil.Process(int(self.web.printed(rf"{queue} queue's worker is process (\d+)")))


class District(Site):
    """The compose file's commands as plain processes, on PostgreSQL and Redis. No two share a data folder."""

    web: Process

    def __init__(self, folder: Path, postgresql: PostgreSQL, redis: Redis, **variables: str) -> None:
        urls = {"RUBRICATE_DATABASE_URL": postgresql.create_database(), "RUBRICATE_REDIS_URL": redis.url}
        super().__init__(folder, **urls | variables)
        self.postgresql, self.redis = postgresql, redis
        self._services = yaml.safe_load(COMPOSE_FILE.read_bytes())["services"]
        self._workers: dict[str, Process] = {}

    def start(self) -> None:
        self.web = self.serve(*self._services["web"]["command"], "--host=127.0.0.1")
        for queue in ("long", "short"):
            self.start_worker(queue)

    def start_worker(self, queue: str, name: str = "") -> None:
        """By default under its old name, as when Docker restarts a container."""
        name = name or queue
        command = [*self._services[f"{queue}-worker"]["command"], f"--name={name}"]
        self._workers[queue] = self.launch(*command, RUBRICATE_HOME=str(self.folder / name))

    def worker(self, queue: str) -> psutil.Process:
        return psutil.Process(self._workers[queue].pid)


@contextmanager
def running(setup: str, folder: Path, **variables: str) -> Iterator[Embedded | District]:
    """A site that is up, either 'embedded' or 'district'."""
    if setup == "embedded":
        with Embedded(folder, **variables) as embedded:
            embedded.start()
            yield embedded
        return
    with (
        PostgreSQL() as postgresql,
        Redis() as redis,
        District(folder, postgresql, redis, **variables) as site,
    ):
        site.start()
        yield site
