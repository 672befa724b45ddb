"""The `deep` recipe's estimator. Storing and opening its predictor needs no PyTorch; predicting does."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from scoring.arrays import Floats, Integers
from scoring.estimators.deep import plan
from scoring.estimators.interface import Estimator, Predictor, Units
from scoring.features.batches import Batch
from scoring.items import Progress
from scoring.pretrained.encoder import EncoderUnavailable

_MAX_NETWORKS = 16


class BaseModel(Struct, frozen=True, kw_only=True, eq=False):
    """What fine-tuning leaves as it is in the base model. A model carries it, and so never needs the hub."""

    name: str
    config: dict[str, Any]
    tokenizer: str
    """As in a tokenizer.json."""
    words: Integers
    """The bytes of a safetensors file with the word embeddings."""


class TunedPredictor(Predictor, frozen=True, kw_only=True, eq=False, tag="tuned"):
    base: BaseModel
    networks: tuple[Integers, ...]
    """For each network, the bytes of a safetensors file with the weights that were tuned."""
    share: float
    """Its part in the raw score, beside one other predictor."""

    def __post_init__(self) -> None:
        if not 1 <= len(self.networks) <= _MAX_NETWORKS or not 0 < self.share < 1:
            raise ValueError("the fine-tuned networks or their share are out of range")

    @property
    def weight(self) -> float:
        return self.share / (1 - self.share)

    def predict(self, batch: Batch) -> Floats:
        if not plan.has_extra():
            raise EncoderUnavailable(f"This model was trained with the deep recipe, which {plan.NEEDS_EXTRA}")
        from scoring.estimators.deep.network import predict

        return batch.scale.from_fraction(predict(self, [text.as_read() for text in batch.corpus.texts]))


class FineTuning(Estimator, frozen=True):
    """A transformer encoder with a regression head, fine-tuned on the item (Devlin et al. 2019).

    One network is tuned without each of two folds, and the model averages them, so no fit is only a check.
    """

    def fit(self, units: Units, progress: Progress) -> Iterator[Predictor | None]:
        training_sets = list(chain(*units))
        tuned = {}
        if chosen := [d for d in training_sets if d.fold in self.folds(len(d.scored) + d.held_out)]:
            from scoring.estimators.deep.tuning import tune

            tuned = dict(zip(chosen, tune(chosen, progress), strict=True))
        return map(tuned.get, training_sets)

    def folds(self, scored: int) -> Sequence[int]:
        return plan.TUNED_FOLDS if scored >= plan.MIN_SCORES else ()

    def combine(self, fold_predictors: Sequence[Predictor]) -> Predictor:
        tuned = [each for each in fold_predictors if isinstance(each, TunedPredictor)]
        return replace(tuned[0], networks=tuple(network for each in tuned for network in each.networks))

    def notice(self, scored: int, held_out: int) -> str:
        if not self.folds(scored):
            return f"Trained with the full recipe: fine-tuning {plan.too_few(scored)}."
        return (
            f"Fine-tuning is slow, so these figures come from {held_out:,} of the {scored:,} scored "
            "responses, each held out from the model that scored it."
        )
