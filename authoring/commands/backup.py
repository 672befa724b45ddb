import argparse
from pathlib import Path

from authoring.commands import set_up_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the file to write")


def run(args: argparse.Namespace) -> None:
    set_up_django()

    from authoring.storage.backups import back_up

    back_up(args.file)
    print(f"Backed up to {args.file}. It holds students' work, so keep it private.")
