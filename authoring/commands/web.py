import argparse
from typing import TYPE_CHECKING

from authoring.commands import set_up_django

if TYPE_CHECKING:
    from authoring.server.web import Server


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="add a demo project, the first time")
    parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 takes any free port")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default 127.0.0.1)")


def run(args: argparse.Namespace) -> None:
    prepare(args).serve()


def prepare(args: argparse.Namespace) -> "Server":
    set_up_django()

    from django.core.management import call_command

    from authoring.jobs import broker
    from authoring.server.web import Server
    from authoring.storage.schema import migrate

    # The port comes first, so that a second copy stops before it touches the first one's data.
    server = Server(args.host, args.port)
    migrate()
    call_command("clearsessions")
    broker.prepare()
    if args.demo:
        from authoring.services.demo import load_demo

        load_demo()
    return server
