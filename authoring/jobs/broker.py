"""Celery, on Redis or on a SQLite file. A message is only a nudge: no job depends on it."""

import logging
import socket
import sqlite3
import ssl
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from celery import Celery
from django.conf import settings
from django.core.cache import caches
from redis import RedisError

TASK = "rubricate.run_job"
# A worker reports under this name as well as its queues', for a container's health check.
THIS_HOST = f"host-{socket.gethostname()}"

# Workers report every two seconds and pages ask every second, so a page notices within ten.
_SECONDS_OF_SILENCE = 7

logger = logging.getLogger(__name__)


def embedded_file() -> Path:
    return Path(settings.HOME) / "broker.sqlite3"


@cache
def celery_app() -> Celery:
    app = Celery("rubricate", fixups=[], set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        # A busy worker must not sit on a job that an idle one could take.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
    )
    if settings.REDIS_URL:
        url = settings.REDIS_URL
        if url.startswith("rediss:"):
            # Left to itself, kombu accepts any certificate. Options in the URL replace these.
            app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
        app.conf.broker_transport_options = {
            "socket_connect_timeout": 2,
            "socket_timeout": 10,
            "max_retries": 0,
        }
    else:
        from kombu.transport.sqlalchemy import Transport

        # This transport hands its options to SQLAlchemy, so the interval can only be set on the class.
        Transport.polling_interval = 0.1
        url = f"sqla+sqlite:///{embedded_file().as_posix()}"
        app.conf.broker_transport_options = {"max_retries": 0}
    # Not `broker_url`, which another program's CELERY_BROKER_URL would override.
    app.conf.broker_read_url = app.conf.broker_write_url = url
    return app


def send(job_id: int, queue: str) -> None:
    try:
        celery_app().send_task(TASK, args=[job_id], queue=queue)
    except Exception as error:
        logger.warning("Job %s may start late: no broker answers (%s).", job_id, type(error).__name__)


def report_alive(queues: Sequence[str]) -> None:
    """Signs of life are kept beside the broker, since on SQLite one long write would hold them all up."""
    with suppress(OSError, RedisError):
        if settings.REDIS_URL:
            caches["workers"].set_many(dict.fromkeys([*queues, THIS_HOST], 1), _SECONDS_OF_SILENCE)
        else:
            for name in (*queues, THIS_HOST):
                _sign_of_life(name).parent.mkdir(exist_ok=True)
                _sign_of_life(name).touch()


def worker_is_alive(queue: str) -> bool:
    try:
        if settings.REDIS_URL:
            return queue in caches["workers"]
        return time.time() - _sign_of_life(queue).stat().st_mtime < _SECONDS_OF_SILENCE
    except (OSError, RedisError):
        return False


def _sign_of_life(name: str) -> Path:
    """An empty file, whose time can be set even on a full disk."""
    return Path(settings.HOME) / "workers" / name


def prepare() -> None:
    """Make the embedded broker's tables and queues, before several processes race to."""
    if not settings.REDIS_URL:
        with closing(sqlite3.connect(embedded_file(), timeout=30)) as database:
            database.execute("PRAGMA journal_mode=WAL")
        with celery_app().connection_for_write() as connection:
            for queue in ("long", "short"):
                connection.default_channel.queue_declare(queue)


def drop_delivered() -> None:
    """The embedded broker keeps every message that it has delivered."""
    if not settings.REDIS_URL:
        with closing(sqlite3.connect(embedded_file(), timeout=30)) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
