"""Whether a report of 300 scored responses foretells the QWK on ASAP's test set."""

import random
from statistics import mean
from typing import NamedTuple

from benchmarks.datasets import data_parser, print_table, read_split
from scoring.estimators.outlines import DEFAULT_RECIPE
from scoring.evaluation.agreement import qwk
from scoring.evaluation.report import evaluate
from scoring.kinds import train

SCORED = 300
TEST_NOISE = 0.03


class Row(NamedTuple):
    item: str
    reported: float
    low: float
    high: float
    actual: float


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--recipe", default=DEFAULT_RECIPE)
    parser.add_argument("--seed", type=int, default=0, help="which draw of the 300")
    args = parser.parse_args()
    known, unseen = (read_split(args.data, "asap", file) for file in ("train", "test"))

    rows = []
    for item in known.items:
        drawn = random.Random(args.seed).sample(known.by_item[item.id], SCORED)
        trained = train([item], drawn, recipe=args.recipe).items[item.id]
        human = {response.id: response.score or 0.0 for response in drawn}
        held_out = trained.held_out
        report = evaluate(
            item.scale, [human[h.response] for h in held_out], [h.machine.score for h in held_out]
        )
        tests = unseen.by_item[item.id]
        scores = trained.model.score(item.id, [response.text for response in tests])
        actual = qwk([response.score or 0.0 for response in tests], [given.score for given in scores])
        rows.append(Row(item.id, report.qwk or 0, report.qwk_low or 0, report.qwk_high or 0, actual or 0))

    holds = [row.low - TEST_NOISE <= row.actual <= row.high + TEST_NOISE for row in rows]
    print_table(
        ["Item", "Reported QWK", "Low", "High", "Test QWK", f"Held, widened by {TEST_NOISE}"],
        ((*row, "yes" if held else "no") for row, held in zip(rows, holds, strict=True)),
    )
    width = mean(row.high - row.low for row in rows)
    print_table(
        ["Figure", "Measured", "Must be"],
        [
            (
                "Mean distance from the test QWK",
                mean(abs(row.reported - row.actual) for row in rows),
                "at most .04",
            ),
            ("Mean of reported less test", mean(row.reported - row.actual for row in rows), "within .04"),
            ("Items held", f"{sum(holds)} of {len(holds)}", "at least 8"),
            ("Mean width", width, "at most .25"),
            ("Mean width once widened", width + 2 * TEST_NOISE, ""),
        ],
    )


if __name__ == "__main__":
    main()
