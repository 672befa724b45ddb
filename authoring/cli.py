"""The entry point of `rubricate` and `manage.py`. It imports only the command that was asked for."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from scoring import InputError

# Each is a module with `configure(parser)` and `run(args)`.
APP_COMMANDS = {
    "start": "run the web server and its workers",
    "web": "run the web server alone",
    "worker": "run one worker",
    "backup": "write all the data to one file, even while running",
    "restore": "replace all the data with a backup",
}
FILE_COMMANDS = {
    "patterns": "show an item's key ideas, word classes and patterns",
    "train": "train a model for each item, and cross-validate it",
    "score": "score responses with trained models",
    "evaluate": "report how well machine scores agree with human scores",
    "paraphrase": "assess paraphrases of a source text",
}
COMMANDS = APP_COMMANDS | FILE_COMMANDS


def main(argv: Sequence[str] | None = None) -> None:
    # Python would otherwise search all that the libraries loaded for garbage as it leaves.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        _dispatch(list(sys.argv[1:] if argv is None else argv))
    except InputError as error:
        print("rubricate:", *str(error).split(), file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has left. Python would complain again as it flushed at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _dispatch(argv: list[str]) -> None:
    if not argv or argv[0].startswith("-"):
        overview = _overview()
        if overview.parse_args(argv[:1]).version:
            from importlib.metadata import version

            print("rubricate", version("rubricate"))
        else:
            overview.print_help()
    elif argv[0] in COMMANDS:
        _run(argv[0], argv[1:])
    else:
        _run_django(argv)


def _overview() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:12}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="rubricate",
        usage="rubricate COMMAND [--help] ...",
        description=f"Scores students' short answers and shows why.\n\ncommands:\n{listing}",
        epilog="Django's own commands, such as migrate, check and changepassword, work too.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    return parser


def _run(name: str, argv: list[str]) -> None:
    command = import_module(f"{'authoring' if name in APP_COMMANDS else 'scoring'}.commands.{name}")
    parser = argparse.ArgumentParser(prog=f"rubricate {name}", description=COMMANDS[name])
    command.configure(parser)
    command.run(parser.parse_args(argv))


def _run_django(argv: list[str]) -> None:
    from django.core.management import execute_from_command_line, get_commands

    from authoring.commands import set_up_django

    set_up_django()
    if argv[0] not in {"help", *get_commands()}:
        raise InputError(f"There is no command '{argv[0]}'. The commands are {', '.join(COMMANDS)}.")
    execute_from_command_line(["rubricate", *argv])
