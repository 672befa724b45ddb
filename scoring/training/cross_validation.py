"""The one fold loop, for items of either kind, and what is made of its out-of-fold predictions."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.errors import InputError
from scoring.items import Item, Progress, Response
from scoring.progress import side_by_side
from scoring.training.calibration import Calibration, calibrate
from scoring.training.folds import FOLDS, NO_FOLD, assign_folds, shuffle_key
from scoring.training.postprocessing import RawPrediction, machine_scores
from scoring.training.results import HeldOut

T = TypeVar("T")

# Folds fitted side by side. More would gain little, since Python's own share is large, and each needs memory.
_AT_ONCE = 2


def for_each_fold(
    task: Callable[[int | None, Progress], T], folds: Iterable[int], progress: Progress
) -> dict[int | None, T]:
    """The task's result with no fold left out, under None, and with each of the folds left out."""
    numbers = sorted(set(map(int, folds)) - {NO_FOLD})
    activities: dict[int | None, str] = {None: "Training"}
    activities |= {fold: f"Checking on fold {at} of {len(numbers)}" for at, fold in enumerate(numbers, 1)}

    def run(fold: int | None, report: Progress) -> T:
        report(0, activities[fold])
        return task(fold, lambda share, activity: report(share, activity or activities[fold]))

    results = side_by_side(ThreadPoolExecutor(_AT_ONCE), [partial(run, f) for f in activities], progress)
    return dict(zip(activities, results, strict=True))


class Dataset:
    """One item's responses, the scored ones first and dealt into folds."""

    def __init__(
        self,
        item: Item,
        responses: Sequence[Response],
        *,
        max_unscored: int = 0,
        fold_count: int = FOLDS,
    ) -> None:
        # A fixed shuffle: the model does not depend on the order of rows, and any first rows are a sample.
        order = sorted(range(len(responses)), key=lambda at: _sort_key(responses[at]))
        self._given_at = [at for at in order if responses[at].score is not None]
        unscored = [at for at in order if responses[at].score is None][:max_unscored]
        self.item = item
        self.responses = [responses[at] for at in self._given_at + unscored]
        self.texts = [response.text for response in self.responses]
        self.target = np.array([_mean_score(response) for response in self.responses], float)
        """The mean of the raters' scores; NaN for an unscored response."""
        self.human = np.array([responses[at].score for at in self._given_at], float)
        """The first rater's score of each scored response."""
        self.folds = np.full(len(self.responses), NO_FOLD)
        folds = assign_folds(self.human.tolist(), self.texts[: len(self.human)], fold_count)
        if len(set(folds)) > 1:
            self.folds[: len(folds)] = folds
        self.unscored_raw: Sequence[float] = ()
        """The final model's raw scores of some unscored responses, which inform the cut points."""
        self._out_of_fold: dict[int, RawPrediction] = {}

    def predict_fold(self, fold: int, predict: Callable[[Integers], Sequence[RawPrediction]]) -> None:
        """Keep what a model that was fitted without this fold predicts for its rows."""
        if len(rows := np.flatnonzero(self.folds == fold)):
            self._out_of_fold.update(zip(rows.tolist(), predict(rows), strict=True))

    def out_of_fold(self, rows: Integers) -> list[RawPrediction]:
        return [self._out_of_fold[row] for row in rows.tolist()]

    def calibration(self, peers: Iterable["Dataset"] = (), without: int | None = None) -> Calibration:
        """From the out-of-fold predictions, but for one fold's. Peers on the same scale lend confidence."""
        scale = self.item.scale
        others = [peer._pairs(without) for peer in peers if peer is not self and peer.item.scale == scale]
        peer_raw, peer_human = np.hstack([np.zeros((2, 0)), *others])
        raw, human = self._pairs(without)
        calibration = calibrate(scale, raw, human, unscored=self.unscored_raw, peers=(peer_raw, peer_human))
        if self.item.kind == "paraphrase":
            return calibration
        rubric_results = [self._out_of_fold[row].by_rubric for row in self._rows(without)]
        return calibration.with_rubric(
            raw, human, rubric_results, int((self.folds[: len(self.human)] != without).sum())
        )

    def held_out(self, peers: Sequence["Dataset"] = ()) -> tuple[HeldOut, ...]:
        """In the order given. Each fold gets its cut points and confidence from the other folds."""
        found = {}
        for fold in set(self.folds.tolist()) - {NO_FOLD}:
            rows = np.flatnonzero(self.folds == fold).tolist()
            scores = machine_scores([self._out_of_fold[row] for row in rows], self.calibration(peers, fold))
            for row, score in zip(rows, scores, strict=True):
                found[self._given_at[row]] = HeldOut(self.responses[row].id, fold, score)
        return tuple(found[at] for at in sorted(found))

    def _pairs(self, without: int | None) -> Floats:
        rows = self._rows(without)
        return np.array([[self._out_of_fold[row].raw for row in rows], self.human[rows]])

    def _rows(self, without: int | None) -> list[int]:
        rows: list[int] = np.flatnonzero((self.folds != without) & (self.folds != NO_FOLD)).tolist()
        return rows


def responses_by_item(items: Sequence[Item], responses: Iterable[Response]) -> dict[str, list[Response]]:
    """Responses to other items are passed over. A score off its item's scale is refused."""
    scales = {item.id: item.scale for item in items}
    grouped: dict[str, list[Response]] = {item.id: [] for item in items}
    for response in (each for each in responses if each.item in grouped):
        for score in (response.score, response.score2):
            if score is not None and score not in scales[response.item]:
                raise InputError(
                    f"Response '{response.id}' has the score {score:g}, "
                    f"but item '{response.item}' is scored {scales[response.item]}."
                )
        grouped[response.item].append(response)
    return grouped


def _sort_key(response: Response) -> tuple[bytes, str]:
    return shuffle_key(response.text), f"{response.score} {response.score2}"


def _mean_score(response: Response) -> float | None:
    if response.score is None or response.score2 is None:
        return response.score
    return (response.score + response.score2) / 2
