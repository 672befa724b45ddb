"""Which of the judge's two adapters has learned each question of SciEntsBank and Beetle."""

from functools import cache
from pathlib import Path

from benchmarks.datasets import read_split

ADAPTERS = ("key-ideas-1a", "key-ideas-1b")
"""Stored models name these, so a release's files never change. Tuning again needs new names."""


@cache
def halves(data: Path) -> dict[tuple[str, str], int]:
    """By data set and item. SciEntsBank is split by unit, and Beetle, which has only three, by question."""
    bank, beetle = (read_split(data, source, "train").items for source in ("scientsbank", "beetle"))
    units, questions = sorted({item.unit for item in bank}), sorted(item.id for item in beetle)
    return {("scientsbank", item.id): units.index(item.unit) % 2 for item in bank} | {
        ("beetle", question): at % 2 for at, question in enumerate(questions)
    }
