"""The files that every interface is given."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from benchmarks.datasets import grown, read_split
from benchmarks.harness.uploads import export_of
from benchmarks.teacher import read_quiz
from scoring.formats.pairs import read_pairs
from scoring.formats.tables import Value, to_cell
from scoring.formats.writing import write_csv
from scoring.items import Item

RESPONSES = 300
STUDENTS = 30
# Mohler's, and not one that the groups were designed on.
QUIZ = "assignment 4"
PAIRS = 21
PROBES = Path(__file__).parents[1] / "probes" / "paraphrase-fresh.csv"


def write_inputs(folder: Path, data: Path, name: str, factor: int) -> Path:
    """An item, its scored responses, two batches of others, a single one, paraphrases, and a quiz."""
    folder.mkdir()
    learn, test = (read_split(data, "asap", file, [name]) for file in ("train", "test"))
    [item], count = learn.items, RESPONSES * factor
    write_items(folder / "items.csv", [item])
    others = ((text, None) for text, _ in grown(test.responses))
    for file, responses in (
        ("scored", islice(grown(learn.responses), count)),
        ("one", islice(others, 1)),
        ("batch", islice(others, count)),
        ("next-batch", islice(others, count)),
    ):
        write_responses(folder / f"{file}.csv", item, responses)
    pairs = read_pairs(PROBES).pairs[: PAIRS * factor]
    write_rows(folder / "pairs.csv", ["source", "response"], [[pair.source, pair.response] for pair in pairs])
    quiz = read_quiz(data, QUIZ)
    write_items(folder / "questions.csv", quiz.items)
    answers = ([text for text, _ in islice(grown(each), STUDENTS * factor)] for each in quiz.by_item.values())
    (folder / "quiz.csv").write_bytes(export_of(quiz.items, answers))
    return folder


def write_items(path: Path, items: list[Item]) -> None:
    write_rows(
        path,
        ["item", "prompt", "stimulus", "rubric", "min_score", "max_score"],
        [[it.id, it.prompt, it.stimulus, it.rubric, it.scale.minimum, it.scale.maximum] for it in items],
    )


def write_responses(path: Path, item: Item, responses: Iterable[tuple[str, float | None]]) -> None:
    rows = [[f"{path.stem} {number}", item.id, *response] for number, response in enumerate(responses)]
    write_rows(path, ["id", "item", "response", "score"], rows)


def write_rows(path: Path, header: list[str], rows: list[list[Value]]) -> None:
    with path.open("wb") as file:
        write_csv(file, [header, *(list(map(to_cell, row)) for row in rows)])
