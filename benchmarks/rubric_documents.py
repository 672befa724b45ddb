"""Are ASAP's Word rubrics split as its items table splits them?

    python -m benchmarks.rubric_documents DATA_FOLDER

Each figure is the share of words that the two readings of a part have in common (their Dice overlap).
"""

import re
from collections import Counter
from pathlib import Path

from benchmarks.datasets import data_parser, print_table
from scoring.formats.items import read_items
from scoring.formats.rubrics import read_rubric_document
from scoring.items import Item

PARTS = ("prompt", "stimulus", "rubric")
CORRECT = 0.98


def overlap(read: str, expected: str) -> float:
    ours, theirs = (Counter(re.findall(r"\w+", text)) for text in (read, expected))
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else 1.0


def _row(path: Path, item: Item) -> list[object]:
    read = read_rubric_document(path.read_bytes(), path.name)
    shares = [overlap(getattr(read, part), getattr(item, part)) for part in PARTS]
    verdict = "right" if min(shares) >= CORRECT and read.scale == item.scale else "WRONG"
    return [path.name, read.title, *shares, read.scale, len(read.pictures), verdict]


def main() -> None:
    folder = data_parser(__doc__).parse_args().data / "asap"
    items = {f"set-{item.id}": item for item in read_items(folder / "items.csv")}
    print_table(
        ["File", "Title", "Prompt", "Passage", "Rubric", "Scale", "Pictures", "Split"],
        (_row(path, items[path.stem]) for path in sorted((folder / "rubrics").iterdir())),
    )


if __name__ == "__main__":
    main()
