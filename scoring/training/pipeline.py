"""Training for short-answer items: the one pipeline, which recipes configure."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np
from msgspec.structs import replace

from scoring.arrays import one_thread
from scoring.errors import InputError
from scoring.estimators.interface import Predictor
from scoring.estimators.outlines import DEFAULT_RECIPE
from scoring.estimators.recipes import Recipe, recipe_named
from scoring.items import Item, Progress, Response, no_progress
from scoring.meaning.language_model.queries import Consultant
from scoring.patterns.edits import Edit
from scoring.patterns.marking import most_points
from scoring.patterns.scheme import Scheme
from scoring.pretrained.encoder import Encoder, EncoderUnavailable, load_encoder
from scoring.progress import in_parts, within
from scoring.training.cross_validation import for_each_fold, responses_by_item
from scoring.training.datasets import ShortAnswerDataset, dataset_size
from scoring.training.model import ItemModel, Model
from scoring.training.results import HeldOut, TrainedItem, Training, Trial
from scoring.training.trial import run_trial

MAX_TOGETHER = 10_000
"""Items are trained together until their responses reach this many, which bounds the memory used."""

_UNSCORED_FOR_CUT_POINTS = 500
_READING_SHARE = 0.3  # of a fold's progress


def train(
    items: Iterable[Item],
    responses: Iterable[Response] = (),
    *,
    recipe: str | Recipe = DEFAULT_RECIPE,
    edits: Mapping[str, Sequence[Edit]] | None = None,
    per_unit: bool = False,
    consultant: Consultant | None = None,
    progress: Progress = no_progress,
) -> Training:
    """A model and held-out predictions for each item. Responses to other items are passed over."""
    items, edits = list(items), edits or {}
    recipe = recipe_named(recipe) if isinstance(recipe, str) else recipe
    units, by_item = _units(items, per_unit), responses_by_item(items, responses)
    _require_scores(units, by_item, recipe)
    encoder, notices = encoder_for(recipe)
    trained: dict[str, TrainedItem] = {}
    groups = list(_trained_together(units, by_item))
    sizes = [sum(len(by_item[item.id]) + 1 for item in chain(*group)) for group in groups]
    for group, report in zip(groups, in_parts(progress, sizes), strict=True):
        report(0, "Reading responses")
        datasets = [
            [ShortAnswerDataset(i, by_item[i.id], edits.get(i.id, ()), recipe, encoder) for i in unit]
            for unit in group
        ]
        with one_thread():
            trained |= _JointTraining(datasets, recipe).run(encoder, consultant, report)
    progress(1, "Done")
    return Training({item.id: trained[item.id] for item in items}, notices)


class _JointTraining:
    """The training of items that share a hierarchical prior, and lend each other confidence."""

    def __init__(self, units: list[list[ShortAnswerDataset]], recipe: Recipe) -> None:
        self._units, self._recipe = units, recipe
        self._datasets = list(chain(*units))
        self._notices: dict[ShortAnswerDataset, str] = {}
        self._trials: dict[ShortAnswerDataset, tuple[Trial, tuple[HeldOut, ...]]] = {}
        self._predictors: dict[ShortAnswerDataset, tuple[Predictor, ...]] = {}

    def run(
        self, encoder: Encoder | None, consultant: Consultant | None, progress: Progress
    ) -> dict[str, TrainedItem]:
        fitting, *trying = in_parts(
            progress, [1, *[bool(consultant) / len(self._datasets)] * len(self._datasets)]
        )
        for_each_fold(self._fit, chain(*(dataset.folds for dataset in self._datasets)), fitting)
        reports = dict(zip(self._datasets, trying, strict=True))
        trained: dict[str, TrainedItem] = {}
        for unit in self._units:
            parts = {dataset.item.id: self._item_model(dataset) for dataset in unit}
            for dataset in unit:
                if consultant and (tried := run_trial(dataset, self._datasets, consultant, reports[dataset])):
                    self._trials[dataset] = tried
                    parts[dataset.item.id] = replace(parts[dataset.item.id], weighting=tried[0].weighting)
            is_whole = any(len(part.predictors) == len(self._recipe.estimators) for part in parts.values())
            name = self._recipe.name if is_whole else self._recipe.fallback or self._recipe.name
            model = Model(recipe=name, encoder=encoder.identity if encoder else None, items=parts)
            trained |= {dataset.item.id: self._trained_item(dataset, model) for dataset in unit}
        return trained

    def _fit(self, fold: int | None, progress: Progress) -> None:
        """Every step that sees scores, on the responses outside a fold. Then that fold's predictions."""
        datasets = [dataset for dataset in self._datasets if fold is None or len(dataset.human)]
        reading = in_parts(within(progress, 0, _READING_SHARE), [1] * len(datasets))
        sets = {}
        for dataset, report in zip(datasets, reading, strict=True):
            sets[dataset] = dataset.training_set(fold, report)
            report(1, "")
        units = [some for unit in self._units if (some := [sets[each] for each in unit if each in sets])]
        fitting = within(progress, _READING_SHARE, 1)
        fits = zip(*(estimator.fit(units, fitting) for estimator in self._recipe.estimators), strict=True)
        for done, (dataset, predictors) in enumerate(zip(datasets, fits, strict=True), start=1):
            if notice := sets.pop(dataset).batch.findings.notice:
                self._notices[dataset] = notice
            fitted = tuple(predictor for predictor in predictors if predictor)
            if fold is None:
                self._predictors[dataset] = fitted
            else:
                dataset.predict_fold(fold, partial(dataset.predict, fold, fitted))
            fitting(done / len(datasets), "")

    def _item_model(self, dataset: ShortAnswerDataset) -> ItemModel:
        judge, predictors = dataset.judges[None], self._predictors[dataset]
        unscored = np.flatnonzero(np.isnan(dataset.target))[:_UNSCORED_FOR_CUT_POINTS]
        if len(unscored) and len(dataset.human):
            dataset.unscored_raw = [each.raw for each in dataset.predict(None, predictors, unscored)]
        return ItemModel.trained(
            dataset,
            judge.reader.scheme,
            self._datasets,
            screen=dataset.screen,
            judge=judge.settings,
            predictors=predictors,
        )

    def _trained_item(self, dataset: ShortAnswerDataset, model: Model) -> TrainedItem:
        scheme = model.scheme(dataset.item.id)
        trial, held_out = self._trials.get(dataset) or (None, dataset.held_out(self._datasets))
        notices = [estimator.notice(len(dataset.human)) for estimator in self._recipe.estimators]
        notices.append(self._notices.get(dataset, ""))
        if not len(dataset.human):
            notices.insert(0, _no_scores_notice(scheme))
        return TrainedItem(
            model=model, scheme=scheme, held_out=held_out, notices=(*filter(None, notices),), trial=trial
        )


def _no_scores_notice(scheme: Scheme) -> str:
    if most_points(scheme.ideas, scheme.groups) > 0:
        return "No response is scored yet, so the model goes by the rubric alone."
    return "No response is scored and the rubric names no key idea, so the model's scores are guesses."


def _units(items: Sequence[Item], per_unit: bool) -> list[list[Item]]:
    """The items that each model serves."""
    if twice := [name for name, count in Counter(item.id for item in items).items() if count > 1]:
        raise InputError(f"Two items have the id '{twice[0]}'.")
    units: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in items:
        units[(item.unit, "") if per_unit and item.unit else ("", item.id)].append(item)
    return list(units.values())


def _trained_together(
    units: list[list[Item]], responses: Mapping[str, list[Response]]
) -> Iterator[list[list[Item]]]:
    group: list[list[Item]] = []
    total = 0
    for unit in units:
        size = sum(dataset_size(responses[item.id]) for item in unit)
        if group and total + size > MAX_TOGETHER:
            yield group
            group, total = [], 0
        group.append(unit)
        total += size
    if group:
        yield group


def _require_scores(units: list[list[Item]], responses: Mapping[str, list[Response]], recipe: Recipe) -> None:
    for unit in units:
        scored = sum(response.score is not None for item in unit for response in responses[item.id])
        if scored < recipe.fewest_scores:
            raise InputError(
                f"The {recipe.name} recipe needs at least {recipe.fewest_scores} scored responses, and item "
                f"'{unit[0].id}' has {scored}. Score more, or choose another recipe."
            )


def encoder_for(recipe: Recipe) -> tuple[Encoder | None, tuple[str, ...]]:
    """The recipe's encoder, or a notice of why there is none."""
    try:
        return load_encoder() if recipe.uses_encoder else None, ()
    except EncoderUnavailable as error:
        return None, (f"Trained without the encoder, so less accurate than it could be. {error}",)
