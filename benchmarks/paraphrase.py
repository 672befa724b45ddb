"""Agreement with people on the test files of STS-B and MSRP, as `rubricate paraphrase --rated` gives it.

python -m benchmarks.paraphrase DATA_FOLDER
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.datasets import data_parser, print_table
from scoring.arrays import Floats
from scoring.commands.progress import progress_bar
from scoring.evaluation.agreement import floats, pearson
from scoring.paraphrase.assessor import Assessor, Measured
from scoring.paraphrase.experiments import run_experiments
from scoring.paraphrase.ratings import read_ratings
from scoring.paraphrase.tools import every_level


def rate(folder: Path, assessor: Assessor) -> tuple[list[Measured], Floats, Floats]:
    """The test pairs measured, what is predicted for them from the training file, and what people gave."""
    train, test = read_ratings(folder / "train.csv"), read_ratings(folder / "test.csv")
    with progress_bar() as progress:
        _, predictor = run_experiments(train, assessor.measure(train.pairs, progress), progress)
        measured = assessor.measure(test.pairs, progress)
    return measured, predictor.rate(measured), floats(test.first[test.target])


def rows(data: Path, levels: int) -> Iterator[list[object]]:
    for tools in every_level()[:levels]:
        assessor = Assessor(tools)
        measured, predicted, human = rate(data / "stsb", assessor)
        lsa = pearson([each.assessment.indices.lsa for each in measured], human)
        semantic = pearson([each.assessment.semantic for each in measured], human)
        _, decided, labels = rate(data / "msrp", assessor)
        yield [tools.level, lsa, semantic, pearson(predicted, human), float(np.mean(decided == labels))]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument(
        "--levels", type=int, default=1, choices=(1, 2, 3), help="also without each pretrained model"
    )
    args = parser.parse_args()
    header = ["Tools", "STS-B r, `lsa`", "STS-B r, `semantic`", "STS-B r, `predicted`", "MSRP accuracy"]
    print_table(header, rows(args.data, args.levels))


if __name__ == "__main__":
    main()
