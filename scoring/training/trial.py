"""Whether the language model helps on an item's own scores, and so what weight it gets."""

from collections.abc import Sequence

import numpy as np

from scoring.arrays import Integers
from scoring.items import Progress
from scoring.meaning.language_model.queries import Consultant
from scoring.training.consulting import ASK_BELOW, Doubts, consult, revised_scores
from scoring.training.datasets import ShortAnswerDataset
from scoring.training.folds import NO_FOLD
from scoring.training.postprocessing import machine_scores
from scoring.training.results import HeldOut, Trial, TriedScore, Weighting
from scoring.training.weighting import WEIGHTS, earned_weight

MAX_TRIED = 200
"""Of an item's scored responses that are in doubt, the most that are asked about."""


def run_trial(
    dataset: ShortAnswerDataset,
    peers: Sequence[ShortAnswerDataset],
    consultant: Consultant,
    progress: Progress,
) -> tuple[Trial, tuple[HeldOut, ...]] | None:
    """With the held-out scores, in which each fold has the weight that the other folds' scores give."""
    held_out, scale = dataset.held_out(peers), dataset.item.scale
    if not held_out:
        return None
    rows, folds = _sample(dataset, held_out), dataset.folds
    by_fold = {fold: rows[folds[rows] == fold] for fold in sorted(set(folds[rows].tolist()))}
    calibrations = [dataset.calibration(peers, fold) for fold in by_fold]
    predicted = [dataset.out_of_fold(own) for own in by_fold.values()]
    doubts = [
        Doubts(
            dataset.fold_batch(fold, own),
            [dataset.texts[row] for row in own],
            [dataset.screened[row] for row in own],
            local,
            machine_scores(local, calibration),
        )
        for (fold, own), local, calibration in zip(by_fold.items(), predicted, calibrations, strict=True)
    ]
    opinions = [each for _, each in consult(consultant, doubts, progress)]
    parts = list(zip(predicted, opinions, calibrations, strict=True))
    scores = {w: [m for p, o, c in parts for m in revised_scores(p, o, w, c)] for w in WEIGHTS}
    rows = np.concatenate(list(by_fold.values()))
    outcomes = np.array([each.consulted.outcome if each.consulted else "" for each in scores[1]], str)
    errors = np.array([[each.score for each in own] for own in scores.values()]) - dataset.human[rows]
    answered, scored = outcomes == "answered", len(dataset.human)
    weight = earned_weight(errors, answered, scored, scale)
    fair = {fold: earned_weight(errors, answered & (folds[rows] != fold), scored, scale) for fold in by_fold}
    tried, revised = [], {}
    for at, row in enumerate(rows.tolist()):
        response, fold = dataset.responses[row].id, int(folds[row])
        own = scores[fair[fold] if weight else 0][at]
        revised[response] = HeldOut(response, fold, own)
        with_it = own if weight else scores[1][at]
        tried.append(
            TriedScore(
                response, float(dataset.human[row]), scores[0][at].score, with_it.score, str(outcomes[at])
            )
        )
    trial = Trial(Weighting(consultant.model, weight), scale, tuple(tried))
    return trial, tuple(revised.get(each.response, each) for each in held_out)


def _sample(dataset: ShortAnswerDataset, held_out: Sequence[HeldOut]) -> Integers:
    """The rows are shuffled, so the first are a fair sample."""
    doubted = {each.response for each in held_out if each.machine.confidence < ASK_BELOW}
    rows = np.flatnonzero(dataset.folds != NO_FOLD)
    return rows[np.cumsum([dataset.responses[row].id in doubted for row in rows]) <= MAX_TRIED]
