"""Refit the weights of semantic completeness on STS-B's training file, and write them into the package.

python -m benchmarks.paraphrase_fit DATA_FOLDER
"""

import argparse
from pathlib import Path

import msgspec
import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict

from scoring.commands.progress import progress_bar
from scoring.formats.pairs import Pair, read_pairs
from scoring.paraphrase.assessor import measure, on_all_cores
from scoring.paraphrase.comparison import Source
from scoring.paraphrase.semantic import WEIGHTS_FILE, ShippedWeights, Weights
from scoring.paraphrase.tools import ParaphraseTools, every_level

_CREDIT = (
    "Fitted on the training file of the STS Benchmark (Cer, Diab, Agirre, Lopez-Gazpio and Specia, 2017)."
)
_TOP_SCORE = 5


def fit(pairs: list[Pair], tools: ParaphraseTools) -> tuple[Weights, float]:
    """The weights, and their cross-validated r."""
    with progress_bar() as progress:
        measured = on_all_cores(
            lambda pair: measure(Source(pair.source, tools), pair.response, Weights(0, {})), pairs, progress
        )
    rows = np.array([list(each.features.values()) for each in measured])
    target = np.array([pair.score for pair in pairs], float) / _TOP_SCORE
    line = Ridge(alpha=3).fit(rows, target)
    checked = cross_val_predict(line, rows, target, cv=KFold(5, shuffle=True, random_state=0))
    weights = dict(zip(measured[0].features, line.coef_.round(4).tolist(), strict=True))
    return Weights(round(float(line.intercept_), 4), weights), float(
        np.corrcoef(checked.clip(0, 1), target)[0, 1]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA_FOLDER", type=Path)
    pairs = read_pairs(parser.parse_args().data / "stsb" / "train.csv").pairs
    levels = {}
    print("| Tools | Cross-validated r |\n|---|---|")
    for tools in every_level():
        levels[tools.level], r = fit(pairs, tools)
        print(f"| {tools.level} | {r:.3f} |", flush=True)
    shipped = ShippedWeights(_CREDIT, "python -m benchmarks.paraphrase_fit DATA_FOLDER", levels)
    WEIGHTS_FILE.write_bytes(msgspec.json.format(msgspec.json.encode(shipped)) + b"\n")


if __name__ == "__main__":
    main()
