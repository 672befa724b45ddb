"""An encoder whose pooled states give a fraction of the scale: storing, opening, running."""

import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np
import safetensors.torch
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedConfig

from scoring.arrays import Floats, Integers
from scoring.errors import damaged_model
from scoring.estimators.deep.estimator import BaseModel, TunedPredictor
from scoring.pretrained.encoder import encodable

ARCHITECTURES = ("bert", "distilbert", "electra", "mpnet", "roberta", "xlm-roberta")
WIDTHS = (*range(4, 48, 4), *range(48, 96, 8), *range(96, 192, 16), *range(192, 512, 64), 504)
"""What batches are padded to. PyTorch compiles and keeps a kernel for every shape, so there must be few."""
CORES = torch.get_num_threads()

_MAX_LAYERS = 48
# transformers changes settings of the whole process while it builds a model.
building = threading.Lock()


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, body: Any) -> None:
        super().__init__()
        body.pooler = None
        body.get_input_embeddings().requires_grad_(False)
        self.body = body
        self.head = nn.Linear(2 * body.config.hidden_size, 1)
        # No dropout, in training either: it is slow on a CPU, and nothing is then left to chance.
        self.eval()

    @property
    def words(self) -> nn.Parameter:
        words: nn.Parameter = self.body.get_input_embeddings().weight
        return words

    def tuned(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight is not self.words}

    def forward(self, texts: Sequence[Sequence[int]], width: int = 0) -> Tensor:
        """Several texts need the `width` to which they are padded."""
        device = self.words.device
        pieces = torch.tensor([[*text, *[0] * (width - len(text))] for text in texts], device=device)
        lengths = torch.tensor([[len(text)] for text in texts], device=device)
        present = torch.arange(pieces.shape[1], device=device) < lengths
        states = self.body(input_ids=pieces, attention_mask=present).last_hidden_state.float()
        mean = (states * present[..., None]).sum(dim=1) / lengths
        # The strongest sign of each feature anywhere: one clause may earn the point.
        most = states.masked_fill(~present[..., None], -torch.inf).max(dim=1).values
        with torch.autocast(device.type, enabled=False):
            fractions: Tensor = self.head(torch.cat([mean, most], dim=1))[:, 0]
        return fractions


def own_settings(config: Mapping[str, Any]) -> dict[str, Any]:
    """Only what shapes the architecture. Other settings of transformers can name code to fetch and run."""
    kind = config["model_type"]
    if kind not in ARCHITECTURES:
        raise ValueError(f"its architecture is {kind}, not one of {', '.join(ARCHITECTURES)}")
    own = AutoConfig.for_model(kind).to_dict().keys() - PreTrainedConfig().to_dict().keys()
    return {"model_type": kind} | {name: config[name] for name in sorted(own) if name in config}


def configured(config: Mapping[str, Any]) -> Any:
    # On a CPU, plain attention trains nearly twice as fast as the fused kind.
    made = AutoConfig.for_model(**own_settings(config), attn_implementation="eager")
    if made.num_hidden_layers > _MAX_LAYERS:
        raise ValueError(f"it has more than {_MAX_LAYERS} layers")
    return made


def tokenizer_of(base: BaseModel) -> Any:
    tokenizer = Tokenizer.from_str(base.tokenizer)
    tokenizer.no_padding()
    # RoBERTa and its kin keep two positions for themselves.
    positions = configured(base.config).max_position_embeddings - 2
    tokenizer.enable_truncation(max(width for width in WIDTHS if width <= positions))
    return tokenizer


def pieces_of(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer.encode(encodable(text)).ids)


def to_safetensors(weights: Mapping[str, Tensor]) -> Integers:
    halves = {name: weight.detach().to("cpu", torch.float16).contiguous() for name, weight in weights.items()}
    return np.frombuffer(safetensors.torch.save(halves), np.uint8)


def workers(count: int, threads_each: int) -> ThreadPoolExecutor:
    def limit() -> None:
        torch.get_num_threads()  # A thread's first use of PyTorch would otherwise undo the limit.
        torch.set_num_threads(threads_each)

    return ThreadPoolExecutor(count, initializer=limit)


def predict(predictor: TunedPredictor, texts: Sequence[str]) -> Floats:
    """The networks' mean fraction of the scale. A text runs alone on one thread, so no other affects it."""
    with building:
        tokenizer, networks = _opened(predictor)

    def fraction(text: str) -> float:
        pieces = [pieces_of(tokenizer, text)]
        with torch.inference_mode():
            return fmean(network(pieces).clip(0, 1).item() for network in networks)

    with workers(CORES, 1) as pool:
        return np.array(list(pool.map(fraction, texts)))


@lru_cache(maxsize=4)
def _opened(predictor: TunedPredictor) -> tuple[Any, list[Network]]:
    try:
        words = nn.Parameter(_from_safetensors(predictor.base.words)["words"], requires_grad=False)
        networks = [_rebuilt(predictor.base, words, _from_safetensors(each)) for each in predictor.networks]
        tokenizer = tokenizer_of(predictor.base)
        if max(tokenizer.get_vocab().values()) >= len(words):
            raise ValueError("its tokenizer has pieces that its network lacks")
        networks[0]([tokenizer.encode("").ids])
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
