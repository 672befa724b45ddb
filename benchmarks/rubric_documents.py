"""Are ASAP's Word rubrics split as its items table splits them?

    python -m benchmarks.rubric_documents DATA_FOLDER

Each figure is the share of words that the two readings of a part have in common (their Dice overlap).
"""

import re
import sys
from collections import Counter
from pathlib import Path

from scoring.formats.items import read_items
from scoring.formats.rubrics import read_rubric_document

PARTS = ("prompt", "stimulus", "rubric")
CORRECT = 0.98


def overlap(read: str, expected: str) -> float:
    ours, theirs = (Counter(re.findall(r"\w+", text)) for text in (read, expected))
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else 1.0


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data") / "asap"
    items = {item.id: item for item in read_items(folder / "items.csv")}
    print("| File | Title | Prompt | Passage | Rubric | Scale | Pictures | Split |\n" + "|---" * 8 + "|")
    for path in sorted((folder / "rubrics").iterdir()):
        item = items[path.stem.removeprefix("set-")]
        read = read_rubric_document(path.read_bytes(), path.name)
        shares = [overlap(getattr(read, part), getattr(item, part)) for part in PARTS]
        verdict = "right" if min(shares) >= CORRECT and read.scale == item.scale else "WRONG"
        figures = " | ".join(f"{share:.3f}" for share in shares)
        print(f"| {path.name} | {read.title} | {figures} | {read.scale} | {len(read.pictures)} | {verdict} |")


if __name__ == "__main__":
    main()
