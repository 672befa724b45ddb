"""What an item's own marks and scores teach the judge about each idea.

It is a multiple-instance logistic regression (Ray and Craven 2005): a response states an idea if one of its
clauses does. It corrects the judge's log odds by each clause's vector and words. A person's mark is a label.
A score only says how many ideas there are, so its labels come by expectation-maximisation.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct
from scipy import sparse

from scoring.arrays import Floats, Integers, check_shapes, sigmoid
from scoring.meaning.clauses import TERM_BUCKETS, Clauses
from scoring.patterns.marking import ideas_needed, table_scores
from scoring.patterns.scheme import Scheme

# The prior's standard deviations, in logits: of an idea's intercept, and along a clause's vector and terms.
_INTERCEPT_SD, _VECTOR_SD, _TERM_SD = 0.7, 4.0, 4.0
_MARK_WEIGHT, _MARK_WEIGHT_AMONG_SCORES = 4, 60  # responses' worth of evidence
_EM_ROUNDS, _STEPS, _STEPS_FOR_MARKS = 9, 10, 40  # the steps are L-BFGS iterations in one round

# A clause's log odds before learning from scores: a slope times the amount by which its similarity, less a
# share of its shortfall from the idea that it is nearest, passes a threshold.
_SLOPE, _RIVALRY, _THRESHOLD = 20, 0.3, 0.44
# A rater's score lies about the table's with this deviation, in ideas, and is now and then anything.
_SCORE_SD, _STRAY_SCORE = 0.35, 0.003
# Raters also credit a few points that the rubric does not list, each this share as often as a listed one.
_UNLISTED_IDEAS, _UNLISTED_RATE = 3, 0.15
# The commonest is learned as one more idea, or the nearest listed idea would be credited in its place.
# It starts with these log odds, in a clause that is like no listed idea.
_OTHER_IDEA_LOGIT = -3


class Examples(NamedTuple):
    """Responses to learn from."""

    clauses: Clauses
    log_odds: Floats
    """Responses by ideas, as the judge gives them so far."""
    marks: Floats
    """1 or 0 where a person said whether the idea is stated, and otherwise NaN."""
    scores: Floats
    """NaN where there is none to learn from."""


class Adaptation(Struct, frozen=True, kw_only=True):
    from_scores: bool
    """Whether it learned from scores. It then starts from similarity, not from the classifier's log odds."""
    centre: Floats
    """The mean of the clauses' vectors."""
    weights: Floats
    """A column for each idea, and rows for the intercept, the vector and the terms."""

    def __post_init__(self) -> None:
        check_shapes((self.weights, (1 + self.centre.size + TERM_BUCKETS, self.weights.shape[-1])))

    @classmethod
    def fit(cls, scheme: Scheme, examples: Sequence[Examples]) -> Self:
        from scipy.optimize import minimize

        scores = np.concatenate([each.scores for each in examples])
        marks = np.concatenate([each.marks for each in examples])
        scored = ~np.isnan(scores)
        credited = np.array([not idea.misconception and not idea.criterion for idea in scheme.ideas])
        centre = np.concatenate([each.clauses.vectors for each in examples]).mean(axis=0)
        dense, terms = zip(*(_design(each.clauses, centre) for each in examples), strict=True)
        # A term that no example has keeps a weight of zero, and would only slow the optimiser.
        used = np.unique(np.concatenate([each.indices for each in terms]))
        design = np.concatenate(dense), sparse.vstack(terms, "csr")[:, used]
        offsets = np.concatenate(
            [_offsets(e.clauses, e.log_odds, from_scores=scored.any()) for e in examples]
        )
        if scored.any():
            offsets = np.c_[offsets, _OTHER_IDEA_LOGIT - offsets.max(axis=1).clip(0)]
            marks, credited = np.c_[marks, np.full(len(marks), np.nan)], np.r_[credited, True]
        marked = ~np.isnan(marks)
        sizes = np.concatenate([np.diff(each.clauses.starts) for each in examples])
        starts, owners = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
        mark_weight = _MARK_WEIGHT_AMONG_SCORES if scored.any() else _MARK_WEIGHT
        counts = np.where(marked, mark_weight, scored[:, None] & credited)

        def loss(flat: Floats, labels: Floats) -> tuple[float, Floats]:
            """The penalised log loss and its gradient. A response's clauses are pooled by log-sum-exp."""
            by_clause = offsets + _product(design, flat.reshape(-1, len(credited)))
            greatest = np.maximum.reduceat(by_clause, starts)
            softmax = np.exp(by_clause - greatest[owners])
            totals = np.add.reduceat(softmax, starts)
            pooled = greatest + np.log(totals)
            slopes = (softmax * (counts * (sigmoid(pooled) - labels) / totals)[owners]).astype(np.float32)
            gradient = np.concatenate([design[0].T @ slopes, design[1].T @ slopes]).ravel()
            misfit = (counts * (np.logaddexp(0, pooled) - labels * pooled)).sum()
            return float(misfit + flat @ flat / 2), gradient + flat

        weights = np.zeros((design[0].shape[1] + len(used), len(credited)))
        for _ in range(_EM_ROUNDS if scored.any() else 1):
            labels = sigmoid(np.maximum.reduceat(offsets + _product(design, weights), starts))
            if scored.any():
                given = np.ix_(scored, credited)
                labels[given] = _given_scores(scheme, labels[given], scores[scored])
            options = {"maxiter": _STEPS if scored.any() else _STEPS_FOR_MARKS}
            labels = np.where(marked, marks, labels)
            fitted = minimize(loss, weights.ravel(), (labels,), "L-BFGS-B", jac=True, options=options)
            weights = fitted.x.reshape(weights.shape)
        listed = np.zeros((1 + centre.size + TERM_BUCKETS, len(scheme.ideas)), np.float16)
        listed[np.r_[: 1 + centre.size, 1 + centre.size + used]] = weights[:, : len(scheme.ideas)]
        return cls(from_scores=bool(scored.any()), centre=centre, weights=listed)

    def apply(self, clauses: Clauses, log_odds: Floats) -> tuple[Floats, Integers]:
        """The corrected log odds, and the clause that gives each."""
        dense, terms = _design(clauses, self.centre)
        # In double precision, so that no response's finding depends on its batch.
        correction = _product((dense.astype(float), terms), self.weights)
        by_clause = _offsets(clauses, log_odds, from_scores=self.from_scores) + correction
        best = clauses.best(by_clause)
        return np.take_along_axis(by_clause, best, axis=0), best


def _offsets(clauses: Clauses, log_odds: Floats, *, from_scores: bool) -> Floats:
    """The log odds that the weights correct, as clauses by ideas."""
    similarity = (clauses.weakest + clauses.weakest_of_all) / 2
    if from_scores:
        shortfall = similarity.max(axis=1, keepdims=True) - similarity
        prior: Floats = _SLOPE * (similarity - _RIVALRY * shortfall - _THRESHOLD)
        return prior
    behind = np.maximum.reduceat(similarity, clauses.starts[:-1])[clauses.owners] - similarity
    return log_odds[clauses.owners] - _SLOPE * behind


def _design(clauses: Clauses, centre: Floats) -> tuple[Floats, sparse.csr_array]:
    """Each column is scaled by its prior's deviation, so that all the weights have one penalty."""
    dense = np.c_[np.full(len(clauses.vectors), _INTERCEPT_SD), _VECTOR_SD * (clauses.vectors - centre)]
    terms = [terms for segments in clauses.segments for terms in segments.terms]
    sizes = np.array([len(each) for each in terms])
    values = np.repeat(_TERM_SD / np.sqrt(np.maximum(sizes, 1)), sizes).astype(np.float32)
    matrix = values, np.concatenate(terms), np.r_[0, sizes.cumsum()]
    return dense.astype(np.float32), sparse.csr_array(matrix, shape=(len(terms), TERM_BUCKETS))


def _product(design: tuple[Floats, sparse.csr_array], weights: Floats) -> Floats:
    dense, terms = design
    weights = weights.astype(dense.dtype)
    product: Floats = dense @ weights[: dense.shape[1]] + terms @ weights[dense.shape[1] :]
    return product


def _given_scores(scheme: Scheme, chances: Floats, scores: Floats) -> Floats:
    """The E-step: each idea's chance given the score, taking the ideas as independent and of equal worth."""
    needed, top = round(ideas_needed(scheme)), max(band.points for band in scheme.marking)
    by_count = table_scores(scheme, np.arange(needed + 1) * top / needed)
    step = max(by_count[-1] - by_count[0], 1e-9) / needed
    likelihood = np.exp(-0.5 * ((scores[:, None] - by_count) / step / _SCORE_SD) ** 2) + _STRAY_SCORE
    unlisted = _UNLISTED_RATE * np.clip((scores.mean() - by_count[0]) / step / _UNLISTED_IDEAS, 0, 1)
    # The forward-backward algorithm, over the count of ideas so far, which stops at what full marks need.
    one_more = np.minimum(np.arange(needed + 1) + 1, needed)
    for _ in range(_UNLISTED_IDEAS):
        likelihood = (1 - unlisted) * likelihood + unlisted * likelihood[:, one_more]
    backward = [likelihood]
    for chance in chances.T[:0:-1, :, None]:
        backward.append((1 - chance) * backward[-1] + chance * backward[-1][:, one_more])
    forward, posterior = np.eye(needed + 1)[[0] * len(scores)], []
    for chance, rest in zip(chances.T[:, :, None], reversed(backward), strict=True):
        stated, absent = (chance * forward * rest[:, one_more]), ((1 - chance) * forward * rest)
        posterior.append(stated.sum(axis=1) / (stated + absent).sum(axis=1))
        forward = (1 - chance) * forward + chance * forward @ np.eye(needed + 1)[one_more]
    return np.column_stack(posterior)
