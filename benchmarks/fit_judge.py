"""Refit the judge's item-independent weights, and cross-validate them. The first run takes about 5 minutes.

They are fitted on the training files of SciEntsBank, Beetle and Mohler, and on model-written probes. The
inference model reads each question with an adapter that has not learned it.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks.answers import read_probes
from benchmarks.datasets import data_parser, print_table, read_split
from benchmarks.halves import ADAPTERS, halves
from scoring.arrays import Floats, one_thread, sigmoid
from scoring.estimators.recipes import Recipe
from scoring.features.prior import expected_rubric_scores
from scoring.items import Item, Response
from scoring.meaning.judge import Judge, JudgeSettings
from scoring.meaning.table import FindingsTable
from scoring.meaning.weights import WEIGHTS_FILE, Coefficients, JudgeWeights, logits, shipped_weights
from scoring.patterns.reading import Reader
from scoring.patterns.scheme import Scheme
from scoring.patterns.suggest import suggest
from scoring.pretrained.encoder import load_encoder

PROBES = Path(__file__).parent / "probes" / "meaning-dev.csv"


class Source(NamedTuple):
    per_item: int
    weight: float
    floor: float = 0.0
    """The share of the scale that its raters give to a wrong answer."""


SOURCES = {
    "scientsbank": Source(100, 1),
    "beetle": Source(40, 1),
    "mohler": Source(10, 0.5, floor=0.5),
    "probes": Source(100, 2),
}

# Each regression's evidence, with the sign that its weight must have, or 0.
_FAULTS = {"swap": -1, "opposite": -1, "negation": -1, "rival": -1}
_SHAPE = {"intercept": 0, "length": 1, "idea length": 0, "alternatives": -1}
_WORDS = _SHAPE | _FAULTS | {"found": 1, "new words": 1, "phrases": 1, "not denied": 1, "exact words": 1}
_SIMILARITY = _SHAPE | _FAULTS | {
    "found": 1, "not denied": 1, "exact words": 1, "weakest word": 1, "distinctive words": 1, "all words": 1,
    "precision": 1, "nearness to the question": -1, "recall by idea length": 0,
    "nearer a rejected answer": -1,
}  # fmt: skip
_ENTAILMENT = _SHAPE | _FAULTS | {
    "found": 1, "distinctive words": 1, "all words": 1, "precision": 1, "nearer a rejected answer": -1,
    "entails": 1, "contradicts": -1, "own mark": 0, "own mark entailed": 1,
}  # fmt: skip
# No data set that may be fitted on lists examples, so some items list a few of their own responses.
_LENT_RUBRICS = ("{}", "- The response gives a clear and complete explanation.")
_LENT_EVERY, _LENT_EXAMPLES = 6, 2
_PENALTY = 1.0


class Sample(NamedTuple):
    """One item's responses."""

    source: str
    half: int
    item: Item
    scheme: Scheme
    columns: dict[str, Floats]
    earned: Floats
    """The share of the credit that each got."""


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    args = parser.parse_args()
    print_table(
        ["weights", "held out", "AUC", "weighted F1", "share credited"], _cross_validated(_samples(args.data))
    )
    text = msgspec.json.format(msgspec.json.encode(_fit_all(_samples(args.data)))).decode()
    print(text)
    if args.write:
        Path(str(files("scoring.meaning") / WEIGHTS_FILE)).write_text(text + "\n", encoding="utf-8")


@cache
def weights_without(data: Path, source: str) -> dict[str, JudgeWeights]:
    """For each item of a data set's training file, weights and adapters that have not learned it."""
    samples = _samples(data)
    if source == "mohler":
        weights = _fit_all([sample for sample in samples if sample.source != source])
        return {item.id: weights for item in read_split(data, source, "train").items}
    fits = [_fit_all([s for s in samples if s.source != source or s.half != half]) for half in (0, 1)]
    return {
        item: replace(fits[half], adapters=_without(half))
        for (name, item), half in halves(data).items()
        if name == source
    }


def without_data_set(data: Path, source: str, recipe: Recipe) -> Recipe:
    """The recipe with which a data set is measured."""
    return replace(recipe, judge_weights=weights_without(data, source)) if source in SOURCES else recipe


def _without(half: int) -> tuple[str]:
    return (ADAPTERS[1 - half],)


def _cross_validated(samples: Sequence[Sample]) -> Iterator[list[object]]:
    fits = [_fit_all([sample for sample in samples if sample.half != half]) for half in (0, 1)]
    for stage in ("words", "similarity", "entailment"):
        for source in ("scientsbank", "beetle", "probes"):
            own = [
                (s, getattr(fits[s.half], stage)) for s in samples if s.source == source and not _is_lent(s)
            ]
            expected = np.concatenate([_expected(s, sigmoid(logits(fit, s.columns))) for s, fit in own])
            earned, given = np.concatenate([s.earned for s, _ in own]) > 0.5, expected > 0.5
            yield [
                stage,
                source,
                roc_auc_score(earned, expected),
                f1_score(earned, given, average="weighted"),
                given.mean(),
            ]


@cache
def _samples(data: Path) -> list[Sample]:
    draw = random.Random(0)
    samples: list[Sample] = []
    with one_thread():
        for name, source in SOURCES.items():
            split = read_probes(PROBES) if name == "probes" else read_split(data, name, "train")
            for at, item in enumerate(split.items):
                responses = split.by_item[item.id]
                drawn = draw.sample(responses, min(source.per_item, len(responses)))
                if name == "scientsbank" and at % _LENT_EVERY < len(_LENT_RUBRICS):
                    scheme, drawn = _with_examples(item, drawn, _LENT_RUBRICS[at % _LENT_EVERY])
                else:
                    scheme = suggest(item)
                half = halves(data).get((name, item.id), at % 2)
                adapters = _without(half) if (name, item.id) in halves(data) else ADAPTERS
                samples.append(
                    Sample(name, half, item, scheme, *_evidence(source, item, scheme, drawn, adapters))
                )
    return [sample for sample in samples if sample.columns]


def _with_examples(item: Item, responses: list[Response], opening: str) -> tuple[Scheme, list[Response]]:
    right, wrong = ([r for r in responses if r.score == score][:_LENT_EXAMPLES] for score in (1, 0))
    lists = (
        "\n".join([f"Examples of {kind} answers:", *(response.text for response in listed)])
        for kind, listed in (("correct", right), ("incorrect", wrong))
    )
    scheme = suggest(replace(item, rubric="\n\n".join([opening.format(item.rubric), *lists])))
    return scheme, [r for r in responses if r not in right + wrong]


def _evidence(
    source: Source, item: Item, scheme: Scheme, responses: list[Response], adapters: tuple[str, ...]
) -> tuple[dict[str, Floats], Floats]:
    encoder, floor = load_encoder(), source.floor
    earned = (item.scale.to_fraction(np.array([r.score for r in responses], float)) - floor) / (1 - floor)
    if not scheme.ideas or any(idea.criterion and idea.points for idea in scheme.ideas):
        return {}, earned
    reader = Reader(scheme)
    readings = reader.read(reader.corpus(response.text for response in responses))
    encodings = encoder.encode([text.as_read() for text in readings.corpus.texts], remember=True)
    table = FindingsTable.compared(item.prompt, readings, encoder, encodings)
    settings = JudgeSettings(weights=replace(shipped_weights(), adapters=adapters), entails=True)
    judge = Judge(item.prompt, reader, encoder, settings, remember=True)
    wanted = np.tile([not idea.criterion for idea in scheme.ideas], (len(responses), 1))
    evidence, _ = judge.classifier.classify(table, encodings, wanted)
    if "entails" not in evidence.columns:
        return {}, earned
    # A hedge is never credited, so it has nothing to teach.
    kept = ~evidence.has_any(("hedge", "guess")).any(axis=1)
    columns = {name: (column * wanted)[kept] for name, column in evidence.columns.items()}
    if floor:  # Its raters mark the whole answer, and not each idea.
        columns |= {name: 0 * column for name, column in columns.items() if name.startswith("own mark")}
    return columns, earned.clip(0)[kept]


def _fit_all(samples: Sequence[Sample]) -> JudgeWeights:
    with one_thread():
        words, similarity, entailment = (_fit(samples, signs) for signs in (_WORDS, _SIMILARITY, _ENTAILMENT))
    sources = tuple(dict.fromkeys(sample.source for sample in samples))
    return JudgeWeights(
        words=words, similarity=similarity, entailment=entailment, adapters=ADAPTERS, fitted_on=sources
    )


def _fit(samples: Sequence[Sample], signs: dict[str, int]) -> Coefficients:
    """Logistic regression through each item's marking table.

    Lenient raters get an intercept of their own, and so do items that list their own responses, which
    resemble the others more than a teacher's examples would.
    """
    tables = [_design(sample, signs) for sample in samples]
    design = np.concatenate([table.reshape(-1, table.shape[2]) for table in tables])
    earned = np.concatenate([s.earned for s in samples])
    counts = np.concatenate([[SOURCES[s.source].weight] * len(s.earned) for s in samples])
    response = np.repeat(np.arange(len(earned)), np.concatenate([[t.shape[1]] * len(t) for t in tables]))
    penalised = np.array([name != "intercept" for name in signs] + [False, False])

    def loss(weights: Floats, worth: Floats) -> tuple[float, Floats]:
        chance = sigmoid(design @ weights)
        expected = np.bincount(response, worth * chance).clip(1e-4, 1 - 1e-4)
        fit = -counts @ (earned * np.log(expected) + (1 - earned) * np.log(1 - expected))
        slope = (
            (counts * (expected - earned) / expected / (1 - expected))[response]
            * worth
            * chance
            * (1 - chance)
        )
        shrunk = weights * penalised
        return float(fit + _PENALTY * shrunk @ shrunk), design.T @ slope + 2 * _PENALTY * shrunk

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in (*signs.values(), 0, 0)]
    weights, chances = np.zeros(len(bounds)), [s.columns["all words"] for s in samples]
    for _ in range(3):
        worth = np.concatenate(
            [_worth(s, chance).ravel() for s, chance in zip(samples, chances, strict=True)]
        )
        weights = minimize(loss, weights, (worth,), jac=True, bounds=bounds).x
        chances = [sigmoid(table @ weights) for table in tables]
    return {name: weight for name, weight in zip(signs, weights.round(3).tolist(), strict=False) if weight}


def _design(sample: Sample, names: Iterable[str]) -> Floats:
    apart = bool(SOURCES[sample.source].floor), _is_lent(sample)
    columns = [
        *(sample.columns[name] for name in names),
        *(sample.columns["intercept"] * is_ for is_ in apart),
    ]
    return np.stack(columns, axis=2)


def _is_lent(sample: Sample) -> bool:
    return sample.source == "scientsbank" and any(idea.rejected for idea in sample.scheme.ideas)


def _expected(sample: Sample, chances: Floats) -> Floats:
    return sample.item.scale.to_fraction(expected_rubric_scores(sample.scheme, chances))


def _worth(sample: Sample, chances: Floats) -> Floats:
    """How the expected score moves with each idea's chance."""
    ideas = chances.shape[1]
    apart = 0.99 * chances + 1e-5 * np.arange(ideas)
    nudged = np.column_stack([_expected(sample, apart + 1e-8 * step) for step in np.eye(ideas)])
    return (nudged - _expected(sample, apart)[:, None]) / 1e-8


if __name__ == "__main__":
    main()
