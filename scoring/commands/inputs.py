"""The items, responses and edits that `patterns` and `train` both take."""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from scoring.commands.zeros import add_zeros_option, mention_doubtful_zeros
from scoring.errors import InputError
from scoring.formats.edits import read_edits
from scoring.formats.items import by_name, name_key, read_items
from scoring.formats.responses import ResponseFile, read_response_file
from scoring.items import Item, Response
from scoring.patterns.edits import DecideAlternative, Edit
from scoring.patterns.preparing import prepare_edit
from scoring.patterns.suggest import suggest


@dataclass(frozen=True)
class Inputs:
    items: list[Item]
    responses: list[Response]
    groups: dict[str, list[str]]
    """Each subgroup column, with a value for each response."""
    edits: dict[str, list[Edit]]
    file: ResponseFile | None


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("items", metavar="ITEMS", type=Path, help="the items, with their rubrics and scales")
    parser.add_argument("responses", metavar="RESPONSES", type=Path, nargs="?", help="scored or not")
    parser.add_argument("--item", metavar="ID", action="append", help="only this item; may be repeated")
    parser.add_argument("--edits", type=Path, help="accepted and rejected alternatives, or an exported item")
    add_zeros_option(parser)


def read_inputs(args: argparse.Namespace) -> Inputs:
    every = read_items(args.items)
    items = _named(args.item, every, args.items) if args.item else every
    file = None
    if args.responses:
        file = read_response_file(
            args.responses, every, others=bool(args.item), zeros_are_scores=args.zeros_are_scores
        )
        mention_doubtful_zeros(file)
    edits = _edits(args.edits, every, args.items) if args.edits else {}
    return Inputs(items, file.responses if file else [], file.groups if file else {}, edits, file)


def _named(names: Iterable[str], items: Sequence[Item], source: Path) -> list[Item]:
    known = by_name(items) | {item.id: item for item in items}
    chosen = {}
    for name in names:
        if not (item := known.get(name) or known.get(name_key(name))):
            raise InputError(f"{source} has no item '{name}'.")
        chosen[item.id] = item
    return list(chosen.values())


def _edits(path: Path, items: Sequence[Item], source: Path) -> dict[str, list[Edit]]:
    """Training passes over an edit that does not fit. Here it is refused, so that none is lost unseen."""
    edits: dict[str, list[Edit]] = defaultdict(list)
    try:
        logs = [(_named([name], items, source)[0], log) for name, log in read_edits(path).items()]
        for item, log in logs:
            scheme = suggest(item)
            edits[item.id] += [
                prepare_edit(edit, scheme, item.scale) if isinstance(edit, DecideAlternative) else edit
                for edit in log
            ]
    except InputError as error:
        raise InputError(f"The edits could not be used. {error}") from error
    return edits
