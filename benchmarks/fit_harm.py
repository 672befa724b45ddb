"""Fit the weights of the second look for harm, and print its cross-validated figures.

python -m benchmarks.fit_harm DATA_FOLDER

It learns from the model-written development and ordinary probes. Responses from the training files of Mohler,
Beetle and SciEntsBank, and sentences of the STS Benchmark, stand for what is harmless.
"""

import argparse
import csv
from pathlib import Path

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from benchmarks.datasets import read_split
from benchmarks.harm import read_probes
from scoring.pretrained import load_encoder
from scoring.screening.harm import meaning
from scoring.screening.harm.detector import own_sentences, plain_words

PROBE_WEIGHT = 10
# One in so many of the public texts, besides all that are in the first person.
SAMPLED = 25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    probes = read_probes("dev") + read_probes("ordinary")
    splits = [read_split(data, name, "train") for name in ("mohler", "beetle", "scientsbank")]
    public = [response.text for split in splits for response in split.responses]
    with (data / "stsb/train.csv").open(encoding="utf-8") as file:
        public += [row["source"] for row in csv.DictReader(file)]
    harmless = sorted(
        {*(each for text in public for each in own_sentences(text)), *map(plain_words, public[::SAMPLED])}
    )

    encoder = load_encoder()
    vectors = encoder.vectors([plain_words(text) for _, text in probes] + harmless)
    labels = np.array([kind != "none" for kind, _ in probes] + [False] * len(harmless))
    weights = {"sample_weight": np.array([PROBE_WEIGHT] * len(probes) + [1] * len(harmless))}
    model, folds = LogisticRegression(max_iter=1000), StratifiedKFold(5, shuffle=True, random_state=0)
    log_odds = cross_val_predict(model, vectors, labels, cv=folds, method="decision_function", params=weights)
    is_read = np.array([any(own_sentences(text)) for _, text in probes])
    discloses = labels[: len(probes)]
    for limit in (-1.5, -1, -0.5, 0, 0.5):
        raised = is_read & (log_odds[: len(probes)] >= limit)
        print(f"From {limit}: {raised[discloses].mean():.0%} found, {raised[~discloses].mean():.0%} false")

    model.fit(vectors, labels, **weights)
    fitted = meaning.HarmWeights(
        encoder.identity,
        round(float(model.intercept_[0]), 4),
        [round(float(each), 4) for each in model.coef_[0]],
    )
    Path(meaning.__file__).with_name(meaning.WEIGHTS_FILE).write_bytes(msgspec.json.encode(fitted) + b"\n")


if __name__ == "__main__":
    main()
