"""The files that every interface is given."""

from itertools import islice
from pathlib import Path

from benchmarks.datasets import grown, read_split
from scoring.formats.pairs import read_pairs
from scoring.formats.tables import Value, to_cell
from scoring.formats.writing import write_csv

RESPONSES = 300
PAIRS = 21
PROBES = Path(__file__).parents[1] / "probes" / "paraphrase-fresh.csv"


def write_inputs(folder: Path, data: Path, name: str, factor: int) -> Path:
    """An item, its scored responses, two batches of others, a single one, and paraphrases."""
    folder.mkdir()
    learn, test = (read_split(data, "asap", file, [name]) for file in ("train", "test"))
    [item], count = learn.items, RESPONSES * factor
    write_rows(
        folder / "items.csv",
        ["item", "prompt", "stimulus", "rubric", "min_score", "max_score"],
        [[item.id, item.prompt, item.stimulus, item.rubric, item.scale.minimum, item.scale.maximum]],
    )
    others = ((text, None) for text, _ in grown(test.responses))
    for file, responses in (
        ("scored", islice(grown(learn.responses), count)),
        ("one", islice(others, 1)),
        ("batch", islice(others, count)),
        ("next-batch", islice(others, count)),
    ):
        write_rows(
            folder / f"{file}.csv",
            ["id", "item", "response", "score"],
            [[f"{file} {number}", item.id, *response] for number, response in enumerate(responses)],
        )
    pairs = read_pairs(PROBES).pairs[: PAIRS * factor]
    write_rows(folder / "pairs.csv", ["source", "response"], [[pair.source, pair.response] for pair in pairs])
    return folder


def write_rows(path: Path, header: list[str], rows: list[list[Value]]) -> None:
    with path.open("wb") as file:
        write_csv(file, [header, *(list(map(to_cell, row)) for row in rows)])
