import argparse
from pathlib import Path

from authoring.commands import set_up_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a file that `rubricate backup` wrote")


def run(args: argparse.Namespace) -> None:
    set_up_django()

    from authoring.storage.backups import restore

    replaced = restore(args.file)
    print(f"Restored {args.file}. Everyone must sign in again. What it replaced is in {replaced}.")
