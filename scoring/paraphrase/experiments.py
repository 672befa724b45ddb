"""Both experiments of McCarthy, Cai and McNamara (2009), as far as a file's ratings allow."""

from collections.abc import Sequence
from itertools import combinations, compress

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from scoring.arrays import Booleans
from scoring.evaluation.agreement import floats, pearson
from scoring.items import Progress, no_progress
from scoring.paraphrase.assessor import Measured
from scoring.paraphrase.predictors import PAPER_INDICES, Choice, RatingModel, choose_model, index_columns
from scoring.paraphrase.ratings import Ratings
from scoring.paraphrase.regression import CurveFit, HierarchicalRegression, correlation, curve, hierarchy
from scoring.training.folds import assign_folds, shuffle_key

_INDICES = (
    "lsa",
    "entail_reverse",
    "med_l",
    "med_s",
    "med_ls",
    "strut",
    "length_difference",
    "writing_quality",
)


class Experiments(Struct, frozen=True, kw_only=True):
    target: str
    split_given: bool
    """Whether the file said which pairs to test on. If not, a third of them were drawn."""
    train: int
    test: int
    rater_agreement: dict[str, float | None]
    """By dimension, where a second person rated it."""
    among_ratings: dict[tuple[str, str], float | None]
    """The paper's Table 1."""
    on_ratings: HierarchicalRegression | None
    curve: CurveFit | None
    curve_is_rated: bool
    """Whether syntactic similarity is people's rating, or else the computed one."""
    with_indices: dict[str, dict[str, float | None]]
    """The paper's Table 3: for each dimension, its correlation with each index."""
    on_indices: HierarchicalRegression | None
    choice: Choice
    test_r: dict[str, float | None]
    """Of each model of `choice`."""


def run_experiments(
    ratings: Ratings, measured: Sequence[Measured], progress: Progress = no_progress
) -> tuple[Experiments, RatingModel]:
    """With the model to predict by. It never learns from a pair that the file keeps for testing."""
    rated = {dimension: floats(column) for dimension, column in ratings.first.items()}
    target = rated[ratings.target]
    known = ~np.isnan(target)
    parts = np.array(ratings.parts) if ratings.parts else _draw_parts(ratings, known)
    train, test = known & (parts == "train"), known & (parts == "test")
    indices = index_columns(measured, _INDICES)
    predictors = {name: rated[name] for name in ("semantic", "syntactic", "writing") if name in rated}
    has_quality = ratings.target == "quality"
    syntactic = rated.get("syntactic", floats([each.assessment.syntactic for each in measured]))

    def chosen(rows: Booleans) -> list[Measured]:
        return list(compress(measured, rows))

    texts = [" ".join(ratings.pairs[row]) for row in np.flatnonzero(train)]
    choice, fitted = choose_model(
        chosen(train), target[train], assign_folds(target[train].tolist(), texts), progress
    )
    everyone = np.ones(len(target), bool)
    experiments = Experiments(
        target=ratings.target,
        split_given=ratings.parts is not None,
        train=int(train.sum()),
        test=int(test.sum()),
        rater_agreement={
            name: correlation(rated[name], floats(other), everyone) for name, other in ratings.second.items()
        },
        among_ratings={
            pair: correlation(rated[pair[0]], rated[pair[1]], train) for pair in combinations(rated, 2)
        },
        on_ratings=hierarchy(
            target, predictors | {"length_difference": indices["length_difference"]}, train, test
        )
        if has_quality and predictors
        else None,
        curve=curve(target, syntactic, train) if has_quality else None,
        curve_is_rated="syntactic" in rated,
        with_indices={
            dimension: {name: correlation(column, index, parts == "train") for name, index in indices.items()}
            for dimension, column in rated.items()
        },
        on_indices=hierarchy(target, {name: indices[name] for name in PAPER_INDICES}, train, test),
        choice=choice,
        test_r={name: pearson(model.predict(chosen(test)), target[test]) for name, model in fitted.items()},
    )
    if ratings.parts:
        return experiments, fitted[choice.used]
    return experiments, RatingModel(choice.used, chosen(known), target[known])


def _draw_parts(ratings: Ratings, known: Booleans) -> NDArray[np.str_]:
    """A third of the rated pairs for testing, as in the paper, the same on every run."""
    order = sorted(np.flatnonzero(known), key=lambda row: shuffle_key(" ".join(ratings.pairs[row])))
    return np.where(np.isin(np.arange(len(known)), order[: len(order) // 3]), "test", "train")
