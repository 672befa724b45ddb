"""The pattern paper's estimator: term vectors and patterns into a forest and a boosted regressor.

Ramachandran, Cheng and Foltz (2015) train once with token patterns and once with phrase patterns, and
average the two. Each is one estimator here.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from scoring.arrays import Floats, Integers, check_shapes
from scoring.estimators.interface import Estimator, Predictor, Units
from scoring.estimators.trees import Trees, grow_forest_and_booster
from scoring.features.batches import Batch, TrainingSet
from scoring.features.constraints import idea_signs, pattern_signs
from scoring.features.terms import TermKind, correlations, fit_terms, term_matrix
from scoring.items import Progress
from scoring.patterns.corpus import Corpus
from scoring.patterns.deriving import content_steps
from scoring.patterns.scheme import Pattern

PatternKind = Literal["none", "token", "phrase"]

_TERMS: dict[TermKind, int] = {"words": 350, "pairs": 200, "letters": 150}
_CANDIDATES = 50_000  # of each kind, among the terms that two responses have, or three with many scores
_MANY_SCORES = 300
_PARTIAL_WEIGHT = 2  # of a term's correlation with what length leaves unexplained, against its plain one

Terms = dict[TermKind, Integers]


class TreePredictor(Predictor, frozen=True, kw_only=True, tag="paper"):
    """Where a unit's items share trees, each has its own columns after the shared ones, from `start`."""

    kind: PatternKind
    terms: Terms
    start: int
    trees: Trees

    def __post_init__(self) -> None:
        check_shapes(*((keys, (keys.size,)) for keys in self.terms.values()))

    def predict(self, batch: Batch) -> Floats:
        fractions = self.trees.predict(_matrix(batch, self.kind, self.terms, self.start, self.trees.width))
        return batch.scale.from_fraction(fractions.clip(0, 1))


class TreeEnsemble(Estimator, frozen=True):
    kind: PatternKind

    def fit(self, units: Units, progress: Progress) -> Iterator[Predictor]:
        for unit in units:
            yield from _fit_unit(unit, self.kind)


def _fit_unit(training_sets: Sequence[TrainingSet], kind: PatternKind) -> list[TreePredictor]:
    """One set of trees for all the items, and a predictor for each."""
    target = np.concatenate([data.fractions for data in training_sets])
    terms = _select_terms(training_sets, target)
    own = [_own_columns(data.batch, kind)[1] for data in training_sets]
    shared = np.r_[
        np.zeros(sum(map(len, terms.values())) + 2, int),
        np.ones(_summary(training_sets[0].batch, kind).shape[1], int),
    ]
    signs = np.concatenate([shared, *own])
    starts = np.cumsum([len(shared), *map(len, own)]).tolist()[:-1]
    matrix = np.concatenate([
        _matrix(data.batch, kind, terms, start, len(signs))[data.scored]
        for data, start in zip(training_sets, starts, strict=True)
    ])  # fmt: skip
    trees = grow_forest_and_booster(matrix, target, signs)
    return [TreePredictor(kind=kind, terms=terms, start=start, trees=trees) for start in starts]


def _select_terms(training_sets: Sequence[TrainingSet], target: Floats) -> Terms:
    """Univariate feature selection, by correlation with the score and with its residual after length."""
    corpus = Corpus([data.batch.corpus.texts[row] for data in training_sets for row in data.scored])
    design = np.c_[np.ones(len(target)), np.log1p(_lengths(corpus))]
    unexplained = target - design @ np.linalg.lstsq(design, target)[0]
    terms = {}
    for kind, count in _TERMS.items():
        keys, matrix = fit_terms(corpus, kind, 2 + (len(target) > _MANY_SCORES), _CANDIDATES)
        relevance = np.abs(correlations(matrix, target)) + _PARTIAL_WEIGHT * np.abs(
            correlations(matrix, unexplained)
        )
        terms[kind] = np.sort(keys[np.argsort(-relevance, kind="stable")[:count]])
    return terms


def _matrix(batch: Batch, kind: PatternKind, terms: Terms, start: int, width: int) -> Floats:
    vectors = np.hstack([term_matrix(batch.corpus, each, keys).toarray() for each, keys in terms.items()])
    shared, own = np.c_[vectors, _lengths(batch.corpus), _summary(batch, kind)], _own_columns(batch, kind)[0]
    matrix = np.zeros((len(batch), width), np.float32)
    matrix[:, : shared.shape[1]] = shared
    matrix[:, start : start + own.shape[1]] = own
    return matrix


def _lengths(corpus: Corpus) -> Floats:
    sizes = [(len(text.words), len(set(text.words))) for text in corpus.texts]
    return np.array(sizes, float).reshape(-1, 2)


def _summary(batch: Batch, kind: PatternKind) -> Floats:
    """How much of the scheme a response matches, in terms that hold for any item."""
    if kind == "none":
        return np.zeros((len(batch), 0))
    hits, signs = _own_columns(batch, kind)
    matched = hits @ signs / max(int(np.sum(signs > 0)), 1)
    return np.column_stack([matched, batch.scale.to_fraction(batch.readings.rubric_scores)])


def _own_columns(batch: Batch, kind: PatternKind) -> tuple[Floats, Integers]:
    """A column that marks the item, then its patterns; and the monotonic constraint on each."""
    readings, ideas = batch.readings, batch.scheme.ideas
    columns: list[Floats] = [np.ones((len(batch), 1))]
    signs = [0]
    if kind != "none":
        patterns = [pattern for pattern in readings.reader.patterns if _belongs(pattern, kind)]
        columns.append(readings.columns(patterns).astype(float))
        signs += pattern_signs(batch.scheme, patterns).tolist()
    if kind == "token":
        steps = {step: idea for idea in ideas for graph in idea.graphs for step in content_steps(graph)}
        columns += [readings.coverage, readings.columns(steps).astype(float)]
        signs += idea_signs([*ideas, *steps.values()]).tolist()
    return np.hstack(columns), np.array(signs)


def _belongs(pattern: Pattern, kind: PatternKind) -> bool:
    if pattern.kind == "mined":
        return kind == "phrase" or all(len(chain) == 1 for chain in pattern.chains)
    return pattern.kind == kind or pattern.kind not in ("token", "phrase")
