"""The option for a Canvas quiz, in which 0 is both a score and 'not graded yet'."""

import argparse
import sys

from scoring.formats.responses import ResponseFile


def add_zeros_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--zeros-are-scores", action="store_true", help="every answer of this Canvas quiz has been graded"
    )


def mention_doubtful_zeros(file: ResponseFile) -> None:
    if file.has_doubtful_zeros:
        print(
            f"The zeros of {file.table.name} are taken as not graded yet, which Canvas writes the same way. "
            "If they are scores, add --zeros-are-scores.",
            file=sys.stderr,
        )
