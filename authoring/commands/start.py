import argparse

from authoring.commands import web


def configure(parser: argparse.ArgumentParser) -> None:
    web.configure(parser)


def run(args: argparse.Namespace) -> None:
    server = web.prepare(args)

    from authoring.server.supervisor import supervised_workers

    with supervised_workers(label=str(server.port)):
        server.serve()
