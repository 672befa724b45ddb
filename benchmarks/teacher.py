"""A simulated teacher grades by group, from no scores, and her decisions are counted.

Her own judgement of a response is its human score, and she judges only what is on her screen. On Beetle she
gives a group its commonest score by one decision, and each response that deserves another costs one more.
On a quiz from Mohler she unticks those that do not fit the group's median, and grades to the end: each score
given and each untick is a decision. The judge's weights are refitted without the data set.
"""

import random
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, compress
from pathlib import Path
from statistics import median, median_high
from typing import NamedTuple

from benchmarks.datasets import Split, data_parser, print_table, read_split
from benchmarks.fit_judge import weights_without
from scoring.grading.classroom import Classroom
from scoring.items import Item, Response
from scoring.meaning.weights import JudgeWeights

AGREEMENT = 0.95
CLASS_SIZE = 30
# The groups were designed on assignments 2, 3, 7 and 10.
QUIZ = "assignment 1"
POINT = 1.0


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


def sit(item: Item, responses: Sequence[Response], weights: Mapping[str, JudgeWeights]) -> Sitting:
    human = {response.id: response.score for response in responses if response.score is not None}
    classroom = Classroom(item, responses, weights=weights.get(item.id))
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


def _row(name: str, split: Split, size: int | None, weights: Mapping[str, JudgeWeights]) -> Iterator[object]:
    classes = ((item, split.by_item[item.id]) for item in split.items)
    sittings = [
        sit(item, random.Random(0).sample(pool, min(size or len(pool), len(pool))), weights)
        for item, pool in classes
    ]
    total, *counts = (sum(column) for column in zip(*(sitting[:-1] for sitting in sittings), strict=True))
    yield from (name, len(sittings), total, *(count / total for count in counts))
    yield f"{1000 * median(sitting.seconds for sitting in sittings):.0f}"


def read_quiz(data: Path, unit: str = QUIZ) -> Split:
    """All of one Mohler assignment's responses, which the data set has split between two files."""
    files = [read_split(data, "mohler", file) for file in ("train", "test")]
    items = [item for item in files[0].items if item.unit == unit]
    return Split(items, {item.id: [row for file in files for row in file.by_item[item.id]] for item in items})


def choose(deserved: Sequence[float], leeway: float) -> tuple[float, list[bool]]:
    """The score for a group's rows, and whether each is near enough to it to stay ticked."""
    score = median_high(deserved)
    return score, [abs(each - score) <= leeway for each in deserved]


def grade_question(classroom: Classroom, human: Mapping[str, float], leeway: float) -> Counter[str]:
    scores: dict[str, float] = {}
    show: list[str] = []
    counts: Counter[str] = Counter()
    while group := classroom.next_group(scores, show=show):
        rows = [wording.responses for wording in group.wordings]
        # Responses that are written the same are one row, and get one score.
        deserved = [classroom.scale.nearest(median(human[key] for key in row)) for row in rows]
        score, ticked = choose(deserved, leeway)
        scores |= {key: score for row in compress(rows, ticked) for key in row}
        show = [key for key in dict.fromkeys(chain(*rows, show)) if key not in scores]
        counts.update(given=1, unticked=ticked.count(False), suggested=score == group.score)
    counts.update(near=sum(abs(scores[key] - human[key]) <= POINT for key in human))
    return counts + Counter(equal=sum(scores[key] == classroom.scale.nearest(human[key]) for key in human))


def _quiz(data: Path, weights: Mapping[str, JudgeWeights]) -> None:
    quiz = read_quiz(data)
    questions = [
        (Classroom(item, rows, weights=weights.get(item.id)), {row.id: row.score or 0 for row in rows})
        for item in quiz.items
        for rows in [quiz.by_item[item.id]]
    ]
    size, table = len(quiz.responses), []
    for name, leeway in (("a point", POINT), ("half a point", POINT / 2), ("nothing", 0)):
        counts = sum((grade_question(*question, leeway) for question in questions), Counter[str]())
        spent = [
            counts["given"] + counts["unticked"],
            counts["given"],
            counts["suggested"],
            counts["unticked"],
        ]
        table.append([name, size, *spent, counts["near"] / size, counts["equal"] / size])
    print_table(
        [
            "She lets pass", "Answers", "Decisions", "Scores given", "of them as suggested", "Unticks",
            "Within a point", "The same",
        ],
        table,
    )  # fmt: skip


def _beetle(data: Path, weights: Mapping[str, JudgeWeights]) -> None:
    files = {file: read_split(data, "beetle", file) for file in ("train", "test-unseen-questions")}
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


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", choices=("mohler", "beetle"))
    parser.add_argument(
        "--shipped", action="store_true", help="use the shipped weights, which have seen both"
    )
    args = parser.parse_args()
    for source, measure in (("mohler", _quiz), ("beetle", _beetle)):
        if args.only in (None, source):
            measure(args.data, {} if args.shipped else weights_without(args.data, source))


if __name__ == "__main__":
    main()
