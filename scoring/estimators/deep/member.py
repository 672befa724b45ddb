"""Fine-tuned networks as a member of a model. Storing and opening one needs no PyTorch; scoring does."""

from typing import Any

from msgspec import Struct

from scoring.arrays import Floats, Integers
from scoring.estimators.deep.plan import HOW_TO_INSTALL, has_extra
from scoring.features.sheets import Sheet
from scoring.pretrained.encoder import EncoderUnavailable


class Base(Struct, frozen=True, kw_only=True, eq=False):
    """What fine-tuning leaves as it is in the base model. A model carries it, and so never needs the hub."""

    name: str
    config: dict[str, Any]
    tokenizer: str
    """As in a tokenizer.json."""
    words: Integers
    """The bytes of a safetensors file with the word embeddings."""


class TunedMember(Struct, frozen=True, kw_only=True, eq=False, tag="tuned"):
    base: Base
    networks: tuple[Integers, ...]
    """For each network, the bytes of a safetensors file with the weights that were tuned."""
    share: float
    """Of the raw score."""

    def __post_init__(self) -> None:
        if not 1 <= len(self.networks) <= 16 or not 0 < self.share < 1:
            raise ValueError("the fine-tuned networks or their share are out of range")

    def raw(self, sheet: Sheet) -> Floats:
        if not has_extra():
            raise EncoderUnavailable(f"This model was trained with the deep recipe, which {HOW_TO_INSTALL}")
        from scoring.estimators.deep.network import predict

        return sheet.to_scale(predict(self, [text.as_read() for text in sheet.corpus.texts]))
