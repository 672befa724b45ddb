"""Training for paraphrase items: people's scores correct the assessment's quality, where there are any."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, compress

import numpy as np

from scoring.arrays import Integers, one_thread
from scoring.items import Item, Progress, Response, no_progress
from scoring.paraphrase.kernel_ridge import KernelRidge, fit_kernel_ridge
from scoring.paraphrase.model import ItemAssessor, ParaphraseModel, qualities
from scoring.paraphrase.semantic import shipped_weights
from scoring.paraphrase.tools import ParaphraseTools, best_paraphrase_tools
from scoring.patterns.edits import Edit
from scoring.patterns.suggest import suggest
from scoring.progress import in_parts, within
from scoring.training.cross_validation import Dataset, for_each_fold, responses_by_item
from scoring.training.parts import ItemPart
from scoring.training.postprocessing import RawPrediction
from scoring.training.results import TrainedItem, Training

_MEASURING_SHARE = 0.8  # of the progress


def train(
    items: Sequence[Item],
    responses: Iterable[Response] = (),
    *,
    edits: Mapping[str, Sequence[Edit]] | None = None,
    progress: Progress = no_progress,
) -> Training:
    """One model for all the items, since what makes a paraphrase good does not depend on its source."""
    by_item = responses_by_item(items, responses)
    progress(0, "Getting the language models ready, which takes a few minutes the first time")
    tools = best_paraphrase_tools()
    measuring = in_parts(within(progress, 0, _MEASURING_SHARE), [len(by_item[i.id]) + 1 for i in items])
    datasets = [
        _ParaphraseDataset(item, by_item[item.id], (edits or {}).get(item.id, ()), tools, report)
        for item, report in zip(items, measuring, strict=True)
    ]
    measured = list(chain(*(dataset.measured for dataset in datasets)))
    residuals = np.concatenate([dataset.residuals for dataset in datasets])
    folds = np.concatenate([dataset.folds for dataset in datasets])

    def fit(fold: int | None, report: Progress) -> KernelRidge | None:
        rows = folds != fold
        ridge = fit_kernel_ridge(list(compress(measured, rows)), residuals[rows]) if measured else None
        if fold is None:
            return ridge
        for dataset in datasets:
            dataset.predict_fold(fold, partial(dataset.predict, ridge))
        return None

    with one_thread():
        ridge = for_each_fold(fit, folds, within(progress, _MEASURING_SHARE, 1))[None]
    parts = {dataset.item.id: ItemPart.trained(dataset, dataset.scheme) for dataset in datasets}
    model = ParaphraseModel(
        tools=tools.identity, weights=shipped_weights(tools.level), ridge=ridge, items=parts
    )
    trained = {
        item_id: TrainedItem(model=model, scheme=part.scheme, held_out=dataset.held_out())
        for (item_id, part), dataset in zip(parts.items(), datasets, strict=True)
    }
    progress(1, "Done")
    return Training(trained, tools.notices)


class _ParaphraseDataset(Dataset):
    """Measuring learns nothing from the responses, so one measuring serves every fold."""

    def __init__(
        self,
        item: Item,
        responses: Sequence[Response],
        edits: Sequence[Edit],
        tools: ParaphraseTools,
        progress: Progress,
    ) -> None:
        super().__init__(item, responses)
        self.scheme = suggest(item, (), edits)
        self._assessor = ItemAssessor(item, self.scheme, tools, shipped_weights(tools.level))
        self.measured = self._assessor.measure(self.texts, progress)
        self.residuals = item.scale.to_fraction(self.target) - qualities(self.measured)

    def predict(self, ridge: KernelRidge | None, rows: Integers) -> list[RawPrediction]:
        readings = self._assessor.read([self.texts[row] for row in rows])
        return self._assessor.predictions(readings, [self.measured[row] for row in rows], ridge)
