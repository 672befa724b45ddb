"""A simulated teacher grades Beetle's responses by group, from no scores, and her decisions are counted.

She knows the human scores. She gives a group its commonest one by one decision, and each response of the
group that deserves another costs one more. The prior's weights are refitted without Beetle.
"""

import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from benchmarks.datasets import Split, data_parser, print_table, read_split
from benchmarks.fit_judge import weights_without
from scoring.grading.classroom import Classroom
from scoring.items import Item, Response
from scoring.meaning.weights import JudgeWeights

AGREEMENT = 0.95
CLASS_SIZE = 30


class Sitting(NamedTuple):
    responses: int
    right_at_first: int
    to_agree: int
    """Decisions until her scores, with the suggestions for the rest, agree with the human scores enough."""
    to_confirm: int
    """Decisions until her own scores alone do."""
    to_finish: int
    seconds: float
    """The median time that the next group took."""


def sit(item: Item, responses: Sequence[Response], weights: JudgeWeights) -> Sitting:
    human = {response.id: response.score for response in responses if response.score is not None}
    classroom = Classroom(item, responses, weights=weights)
    scores: dict[str, float] = {}
    decisions, times = 0, []
    states = []
    while True:
        right = len(scores) + sum(human[key] == score for key, score in classroom.suggestions(scores).items())
        states.append((decisions, right, len(scores)))
        started = time.perf_counter()
        group = classroom.next_group(scores)
        times.append(time.perf_counter() - started)
        if group is None:
            break
        given = {key: human[key] for wording in group.wordings for key in wording.responses}
        decisions += 1 + len(given) - max(Counter(given.values()).values())
        scores |= given
    enough = AGREEMENT * len(human)
    to_agree = next(spent for spent, right, _ in states if right >= enough)
    to_confirm = next(spent for spent, _, graded in states if graded >= enough)
    return Sitting(len(human), states[0][1], to_agree, to_confirm, decisions, median(times))


def _row(name: str, split: Split, size: int | None, weights: JudgeWeights) -> Iterator[object]:
    classes = ((item, split.by_item[item.id]) for item in split.items)
    sittings = [
        sit(item, random.Random(0).sample(pool, min(size or len(pool), len(pool))), weights)
        for item, pool in classes
    ]
    total, *counts = (sum(column) for column in zip(*(sitting[:-1] for sitting in sittings), strict=True))
    yield from (name, len(sittings), total, *(count / total for count in counts))
    yield f"{1000 * median(sitting.seconds for sitting in sittings):.0f}"


def main() -> None:
    args = data_parser(__doc__).parse_args()
    weights = weights_without(args.data, "beetle")
    files = {file: read_split(args.data, "beetle", file) for file in ("train", "test-unseen-questions")}
    print_table(
        [
            "File", "Items", "Responses", "Right before any decision",
            "Decisions a response: to 95%, the rest as suggested", "to 95%, by her scores alone",
            "to grade all", "ms for the next group",
        ],
        (
            list(_row(f"{file}, classes of {size}" if size else file, split, size, weights))
            for size in (None, CLASS_SIZE)
            for file, split in files.items()
        ),
    )  # fmt: skip


if __name__ == "__main__":
    main()
