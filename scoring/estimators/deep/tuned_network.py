"""Running the fine-tuned encoders of formats 1 and 2, whose pooled states give a fraction of the scale."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from transformers import AutoModel

from scoring.arrays import Floats, Integers
from scoring.errors import damaged_model
from scoring.estimators.deep.transformer import building, configured, tokenizer_of, workers
from scoring.estimators.deep.tuned import BaseModel, TunedPredictor
from scoring.pretrained.encoder import encodable


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, body: Any) -> None:
        super().__init__()
        body.pooler = None
        self.body = body
        self.head = nn.Linear(2 * body.config.hidden_size, 1)
        self.eval()

    @property
    def words(self) -> nn.Parameter:
        words: nn.Parameter = self.body.get_input_embeddings().weight
        return words

    def tuned(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight is not self.words}

    def forward(self, pieces: Sequence[int]) -> Tensor:
        states = self.body(input_ids=torch.tensor([pieces])).last_hidden_state[0]
        fraction: Tensor = self.head(torch.cat([states.mean(dim=0), states.max(dim=0).values]))
        return fraction


def predict(predictor: TunedPredictor, texts: Sequence[str]) -> Floats:
    """The networks' mean fraction of the scale. A text runs alone on one thread, so no other affects it."""
    with building:
        tokenizer, networks = _opened(predictor)

    def fraction(text: str) -> float:
        pieces = tokenizer.encode(encodable(text)).ids
        with torch.inference_mode():
            return fmean(network(pieces).clip(0, 1).item() for network in networks)

    with workers() as pool:
        return np.array(list(pool.map(fraction, texts)))


@lru_cache(maxsize=4)
def _opened(predictor: TunedPredictor) -> tuple[Any, list[Network]]:
    try:
        words = nn.Parameter(_from_safetensors(predictor.base.words)["words"], requires_grad=False)
        networks = [_rebuilt(predictor.base, words, _from_safetensors(each)) for each in predictor.networks]
        tokenizer = tokenizer_of(predictor.base.tokenizer, configured(predictor.base.config))
        if max(tokenizer.get_vocab().values()) >= len(words):
            raise ValueError("its tokenizer has pieces that its network lacks")
        networks[0](tokenizer.encode("").ids)
    except Exception as error:  # tokenizers and safetensors raise plain Exception.
        raise damaged_model(str(error)) from error
    return tokenizer, networks


def _rebuilt(base: BaseModel, words: nn.Parameter, tuned: dict[str, Tensor]) -> Network:
    config = configured(base.config)
    # First without memory, so that sizes in the settings can't ask for more than the file holds.
    with torch.device("meta"):
        outline = Network(AutoModel.from_config(config))
    shapes = {name: weight.shape for name, weight in outline.tuned().items()}
    if outline.words.shape != words.shape or shapes != {name: each.shape for name, each in tuned.items()}:
        raise ValueError("its weights do not fit its network")
    network = Network(AutoModel.from_config(config))
    network.load_state_dict(tuned, strict=False, assign=True)
    network.body.get_input_embeddings().weight = words
    return network


def _from_safetensors(data: Integers) -> dict[str, Tensor]:
    weights = safetensors.torch.load(data.tobytes())
    if not all(weight.isfinite().all() for weight in weights.values()):
        raise ValueError("a weight is not a number")
    return {name: weight.float() for name, weight in weights.items()}
