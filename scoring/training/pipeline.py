"""The one pipeline and its one fold loop, which recipes configure."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

import numpy as np
from msgspec.structs import replace

from scoring.arrays import Floats
from scoring.errors import InputError
from scoring.estimators.deep.member import TunedMember
from scoring.estimators.deep.plan import notice
from scoring.estimators.learners import LEARNERS, Member
from scoring.estimators.recipes import DEFAULT_RECIPE, Recipe, recipe_named
from scoring.features.sheets import Lesson, one_thread
from scoring.items import Item, Progress, Response, no_progress
from scoring.patterns.edits import Edit
from scoring.patterns.marking import most_points
from scoring.patterns.scheme import Scheme
from scoring.pretrained.encoder import Encoder, EncoderUnavailable, load_encoder
from scoring.progress import side_by_side, within
from scoring.training.calibration import Calibration, calibrate
from scoring.training.judging import Finding, judge
from scoring.training.model import ItemModel, Model
from scoring.training.pools import NO_FOLD, Pool, check_scores, pool_size
from scoring.training.results import HeldOut, MachineScore, TrainedItem, Training

MAX_TOGETHER = 10_000
"""Items are trained together until their responses reach this many, which bounds the memory used."""

# Folds fitted side by side. More would gain little, since Python's own share is large, and each needs memory.
_AT_ONCE = 2
_UNSCORED_SAMPLE = 500
_TUNING_SHARE = 0.8


def train(
    items: Iterable[Item],
    responses: Iterable[Response] = (),
    *,
    recipe: str | Recipe = DEFAULT_RECIPE,
    edits: Mapping[str, Sequence[Edit]] | None = None,
    per_unit: bool = False,
    progress: Progress = no_progress,
) -> Training:
    """A model and held-out predictions for each item. Responses to other items are passed over."""
    items = list(items)
    recipe = recipe_named(recipe) if isinstance(recipe, str) else recipe
    by_item: dict[str, list[Response]] = defaultdict(list)
    for response in responses:
        by_item[response.item].append(response)
    units = _units(items, per_unit)
    _check(units, by_item, recipe)
    encoder, notices = encoder_for(recipe)
    trained: dict[str, TrainedItem] = {}
    done, total = 0, sum(len(by_item[item.id]) + 1 for item in items)
    for company in _companies(units, by_item):
        size = sum(len(by_item[item.id]) + 1 for item in chain(*company))
        report = within(progress, done / total, (done + size) / total)
        report(0, "Reading responses")
        pools = [
            [Pool(item, by_item[item.id], (edits or {}).get(item.id, ()), recipe, encoder) for item in unit]
            for unit in company
        ]
        with one_thread():
            trained |= _Run(pools, recipe).train(encoder, report)
        done += size
    progress(1, "Done")
    return Training({item.id: trained[item.id] for item in items}, notices)


class _Run:
    """The training of items that share what they can."""

    def __init__(self, units: list[list[Pool]], recipe: Recipe) -> None:
        self._units, self._recipe = units, recipe
        self._pools = list(chain(*units))
        self._findings: dict[Pool, dict[int, Finding]] = {pool: {} for pool in self._pools}
        self._unscored: dict[Pool, list[float]] = {}
        self._final: dict[Pool, tuple[Scheme, tuple[Member, ...]]] = {}
        self._tuned: dict[Pool, dict[int | None, TunedMember]] = {}

    def train(self, encoder: Encoder | None, progress: Progress) -> dict[str, TrainedItem]:
        if tuned := [pool for pool in self._pools if pool.is_tuned]:
            from scoring.estimators.deep.tuning import tune

            self._tuned = tune(tuned, within(progress, 0, _TUNING_SHARE))
            progress = within(progress, _TUNING_SHARE, 1)
        folds = sorted({int(fold) for pool in self._pools for fold in pool.folds} - {NO_FOLD})
        tasks: list[Callable[[Progress], None]] = [self._fit_all]
        for at, fold in enumerate(folds, start=1):
            tasks.append(partial(self._check, fold, f"Checking on fold {at} of {len(folds)}"))
        side_by_side(ThreadPoolExecutor(_AT_ONCE), tasks, progress)
        trained = {}
        for unit in self._units:
            parts = {pool.item.id: self._item_model(pool, *self._final[pool]) for pool in unit}
            fell_back = self._recipe.fine_tunes and not any(pool.is_tuned for pool in unit)
            name = "full" if fell_back else self._recipe.name
            model = Model(recipe=name, encoder=encoder.identity if encoder else None, items=parts)
            for pool in unit:
                held_out = self._held_out(pool)
                notices = _guesswork(pool, self._final[pool][0])
                if self._recipe.fine_tunes:
                    notices += (notice(len(pool.human), len(held_out)),)
                trained[pool.item.id] = TrainedItem(
                    model=model, scheme=self._final[pool][0], held_out=held_out, notices=notices
                )
        return trained

    def _fit_all(self, progress: Progress) -> None:
        for pool, lesson, members in self._fit(None, "Training", progress):
            rows = np.arange(len(pool.human), len(pool.responses))[:_UNSCORED_SAMPLE]
            wanted = len(rows) and len(pool.human)
            self._unscored[pool] = [f.raw for f in pool.find(members, lesson, rows)] if wanted else []
            # A mark quotes a student, and scoring has no use for it.
            self._final[pool] = replace(lesson.sheet.scheme, marks=()), members

    def _check(self, fold: int, activity: str, progress: Progress) -> None:
        for pool, lesson, members in self._fit(fold, activity, progress):
            if len(rows := np.flatnonzero(pool.folds == fold)):
                self._findings[pool].update(zip(rows.tolist(), pool.find(members, lesson, rows), strict=True))

    def _fit(
        self, fold: int | None, activity: str, progress: Progress
    ) -> Iterator[tuple[Pool, Lesson, tuple[Member, ...]]]:
        """Every learned step, on the responses outside a fold."""
        lessons = {}
        pools = [pool for pool in self._pools if fold is None or len(pool.human)]
        count = len(pools)
        for at, pool in enumerate(pools):
            progress(at / count / 2, activity)
            lessons[pool] = pool.lesson(fold, within(progress, at / count / 2, (at + 1) / count / 2))
        units = [taught for unit in self._units if (taught := [lessons[p] for p in unit if p in lessons])]
        progress(0.5, activity)
        learned = zip(*(LEARNERS[name](units, self._recipe) for name in self._recipe.learners), strict=True)
        for at, (pool, members) in enumerate(zip(pools, learned, strict=True), start=1):
            if tuned := self._tuned.get(pool, {}).get(fold):
                members += (tuned,)
            yield pool, lessons.pop(pool), members
            progress(0.5 + at / count / 2, activity)

    def _item_model(self, pool: Pool, scheme: Scheme, members: tuple[Member, ...]) -> ItemModel:
        calibration = self._calibrate(pool, None)
        return ItemModel(
            item=pool.item, scheme=scheme, screen=pool.screen, members=members, calibration=calibration
        )

    def _held_out(self, pool: Pool) -> tuple[HeldOut, ...]:
        """Each fold is judged by cut points and chances from the other folds."""
        findings = self._findings[pool]
        scores: dict[int, MachineScore] = {}
        for fold in set(pool.folds.tolist()) - {NO_FOLD}:
            rows = np.flatnonzero(pool.folds == fold).tolist()
            scores.update(
                zip(rows, judge([findings[row] for row in rows], self._calibrate(pool, fold)), strict=True)
            )
        return tuple(
            HeldOut(pool.responses[row].id, int(pool.folds[row]), scores[row])
            for row in sorted(scores, key=pool.places.__getitem__)
        )

    def _calibrate(self, pool: Pool, fold: int | None) -> Calibration:
        def pairs(of: Pool) -> Floats:
            rows = np.flatnonzero((of.folds != fold) & (of.folds != NO_FOLD))
            return np.array([[self._findings[of][row].raw for row in rows.tolist()], of.human[rows]])

        scale = pool.item.scale
        others = [pairs(other) for other in self._pools if other is not pool and other.item.scale == scale]
        peer_raw, peer_human = np.hstack([np.zeros((2, 0)), *others])
        raw, human = pairs(pool)
        return calibrate(scale, raw, human, unscored=self._unscored[pool], peers=(peer_raw, peer_human))


def _guesswork(pool: Pool, scheme: Scheme) -> tuple[str, ...]:
    if len(pool.human):
        return ()
    if most_points(scheme.ideas, scheme.groups) > 0:
        return ("No response is scored yet, so the model goes by the rubric alone.",)
    return ("No response is scored and the rubric names no key idea, so the model's scores are guesses.",)


def _units(items: Sequence[Item], per_unit: bool) -> list[list[Item]]:
    """The items that each model serves."""
    if twice := [name for name, count in Counter(item.id for item in items).items() if count > 1]:
        raise InputError(f"Two items have the id '{twice[0]}'.")
    units: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in items:
        units[(item.unit, "") if per_unit and item.unit else ("", item.id)].append(item)
    return list(units.values())


def _companies(
    units: list[list[Item]], responses: Mapping[str, list[Response]]
) -> Iterator[list[list[Item]]]:
    company: list[list[Item]] = []
    total = 0
    for unit in units:
        size = sum(pool_size(responses[item.id]) for item in unit)
        if company and total + size > MAX_TOGETHER:
            yield company
            company, total = [], 0
        company.append(unit)
        total += size
    if company:
        yield company


def _check(units: list[list[Item]], responses: Mapping[str, list[Response]], recipe: Recipe) -> None:
    for unit in units:
        for item in unit:
            check_scores(item, responses[item.id])
        scored = sum(response.score is not None for item in unit for response in responses[item.id])
        if scored < recipe.fewest_scores:
            raise InputError(
                f"The {recipe.name} recipe needs at least {recipe.fewest_scores} scored responses, and item "
                f"'{unit[0].id}' has {scored}. Score more, or choose another recipe."
            )


def encoder_for(recipe: Recipe) -> tuple[Encoder | None, tuple[str, ...]]:
    try:
        return load_encoder() if recipe.uses_encoder else None, ()
    except EncoderUnavailable as error:
        return None, (f"Trained without the encoder, so less accurate than it could be. {error}",)
