"""The web server: waitress, in this process."""

import logging
import signal
import socket
import sys
import threading
import time

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import reverse

from authoring.server.heap import with_a_tidy_heap
from authoring.server.imports import keep_nltk_small
from authoring.services.answering import hand_in_overdue
from authoring.services.invitations import invite_first_admin
from authoring.storage.snapshots import expire_automatic_backups
from scoring import InputError

THREADS = 8
# Above the limit on a file, so that a file just past that gets a page which explains.
MAX_REQUEST_BYTES = 256 * 2**20

_CLOSING_SECONDS = 30

logger = logging.getLogger(__name__)


class Server:
    def __init__(self, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except (OSError, OverflowError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(
                f"Cannot listen on {host}, port {port}: {reason}. Try another --port."
            ) from error
        self.port: int = self._socket.getsockname()[1]

    def serve(self) -> None:
        """Answer requests until Ctrl-C or SIGTERM."""
        keep_nltk_small()
        server = waitress.create_server(
            with_a_tidy_heap(get_wsgi_application()),
            sockets=[self._socket],
            threads=THREADS,
            connection_limit=500,
            asyncore_use_poll=True,
            max_request_body_size=MAX_REQUEST_BYTES,
            # A larger reply would go through a file, and the disk may be full.
            outbuf_overflow=32 * 2**20,
            # Django reads the proxy's X-Forwarded-Proto, and only where RUBRICATE_URL is https.
            clear_untrusted_proxy_headers=False,
            ident="Rubricate",
        )
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: sys.exit(0))
        threading.Thread(target=_expire_backups_hourly, daemon=True).start()
        threading.Thread(target=_hand_in_at_closing, daemon=True).start()
        self._greet()
        connection.close()
        server.run()

    def _greet(self) -> None:
        url = settings.PUBLIC_URL or f"http://127.0.0.1:{self.port}"
        lines = [f"Rubricate is running at {url}{reverse('projects')} (Ctrl-C stops it)."]
        if path := invite_first_admin():
            lines.append(f"Open this link to create the admin's account. It works once:\n\n    {url}{path}\n")
        print(*lines, sep="\n", flush=True)


def _hand_in_at_closing() -> None:
    """So that a draft becomes an attempt even if nobody opens a page of its quiz."""
    while True:
        time.sleep(_CLOSING_SECONDS)
        try:
            hand_in_overdue()
        except Exception:
            logger.exception("Drafts could not be handed in. They are kept, and will be tried again.")
        connection.close()


def _expire_backups_hourly() -> None:
    while True:
        try:
            expire_automatic_backups()
        except OSError as error:
            logger.warning("%s is past its time, but cannot be deleted: %s.", error.filename, error.strerror)
        time.sleep(3600)
