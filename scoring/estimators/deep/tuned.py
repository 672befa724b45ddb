"""The fine-tuned encoders that `deep` made in formats 1 and 2. They are scored with, and no longer made."""

from typing import Any

from msgspec import Struct

from scoring.arrays import Floats, Integers
from scoring.estimators.deep.estimator import require_extra
from scoring.estimators.interface import Predictor
from scoring.features.batches import Batch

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
        require_extra()
        from scoring.estimators.deep.tuned_network import predict

        return batch.scale.from_fraction(predict(self, [text.as_read() for text in batch.corpus.texts]))
