import argparse
from pathlib import Path

from authoring.commands import set_up_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a file that `rubricate backup` wrote")
    parser.add_argument(
        "--bring-back",
        action="append",
        default=[],
        choices=["project", "item", "class", "assignment", "student", "practice", "upload", "model"],
        help="a kind of thing that was deleted by mistake; may be repeated. Other deletions stand",
    )


def run(args: argparse.Namespace) -> None:
    set_up_django()

    from authoring.storage.backups import restore

    replaced, left_out = restore(args.file, bring_back=args.bring_back)
    print(f"Restored {args.file}. Everyone must sign in again. What it replaced is in {replaced}.")
    if left_out:
        counts = ", ".join(f"{kind}: {count}" for kind, count in left_out.items())
        print(f"Left out, because deleted since the backup ({counts}). --bring-back undoes a mistake.")
