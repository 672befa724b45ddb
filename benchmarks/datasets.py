"""The public data sets, read from a folder laid out as docs/accuracy.md describes."""

import argparse
import random
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from scoring.formats.items import read_items
from scoring.formats.responses import read_responses
from scoring.items import Item, Response

# How these data sets write a line break.
_LINE_BREAKS = {"asap": re.compile(r" *(?<!\w)\^[pP] *"), "mohler": re.compile(r" *(?:<br> *)+")}


class Split(Struct, frozen=True):
    """One file of responses, with the items that it answers."""

    items: list[Item]
    by_item: dict[str, list[Response]]

    @property
    def responses(self) -> list[Response]:
        return [response for item in self.items for response in self.by_item[item.id]]


def read_split(data: Path, name: str, file: str, only: Sequence[str] | None = None) -> Split:
    items = read_items(data / name / "items.csv")
    by_item = defaultdict(list)
    for response in read_responses(data / name / f"{file}.csv", items):
        by_item[response.item].append(_with_line_breaks(response, name))
    return Split([item for item in items if item.id in by_item and item.id in (only or by_item)], by_item)


def _with_line_breaks(response: Response, data_set: str) -> Response:
    if data_set not in _LINE_BREAKS:
        return response
    return replace(response, text=_LINE_BREAKS[data_set].sub("\n", response.text).strip())


def unscored(responses: Iterable[Response]) -> list[Response]:
    return [replace(response, score=None, score2=None) for response in responses]


def grown(responses: Sequence[Response]) -> Iterator[tuple[str, float | None]]:
    """The real responses, and then the first half of one joined to the second half of another."""
    yield from ((response.text, response.score) for response in responses)
    draw, peers = random.Random(0), defaultdict(list)
    for response in responses:
        peers[response.score].append(response.text.split())
    for response in cycle(responses):
        first, second = response.text.split(), draw.choice(peers[response.score])
        yield " ".join(first[: len(first) // 2] + second[len(second) // 2 :]), response.score


def percentile_95(times: Sequence[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1] if len(times) > 1 else times[0]


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", metavar="DATA_FOLDER", type=Path)
    return parser


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is known."""
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (
            f"{cell:.3f}" if isinstance(cell, float) else "" if cell is None else str(cell) for cell in row
        )
        print("|", " | ".join(cells), "|", flush=True)
    print()
