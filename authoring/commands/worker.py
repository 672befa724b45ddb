import argparse
import os
import socket
import sys

from authoring.commands import set_up_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--queue", choices=["long", "short"], help="long for training, short for the rest (default: both)"
    )
    parser.add_argument(
        "--name",
        default=f"{socket.gethostname()}-{os.getpid()}",
        help="unique among workers; under its old name a restarted worker takes back its job at once",
    )
    parser.add_argument(
        "--check", action="store_true", help="run none, and fail unless one on this host is alive"
    )
    parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> None:
    set_up_django()

    from authoring.jobs.broker import THIS_HOST, worker_is_alive
    from authoring.jobs.worker import Worker
    from authoring.services.loaded import keep_at_most
    from authoring.storage.schema import require_current

    if args.check:
        sys.exit(None if worker_is_alive(THIS_HOST) else "No worker on this host is alive.")
    require_current()
    # A web server answers for many items at once. A worker takes them in turn.
    keep_at_most(2)
    Worker(args.name, [args.queue] if args.queue else ["short", "long"]).run(supervised=args.supervised)
