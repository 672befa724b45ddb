"""What running any transformer takes: its settings, its tokenizer and threads."""

import math
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, PreTrainedConfig

ARCHITECTURES = ("bert", "deberta-v2", "distilbert", "electra", "mpnet", "roberta", "t5", "xlm-roberta")
WIDTHS = (*range(4, 48, 4), *range(48, 96, 8), *range(96, 192, 16), *range(192, 512, 64), 504)
"""What texts are padded to. PyTorch compiles and keeps a kernel for every shape, so there must be few."""

_CORES = torch.get_num_threads()
_MAX_LAYERS = 48
# DeBERTa reads these settings, though its class of settings does not list them.
_UNLISTED = {"deberta-v2": {"norm_rel_ebd", "position_buckets", "share_att_key"}}
# transformers changes settings of the whole process while it builds a model.
building = threading.Lock()


def own_settings(config: Mapping[str, Any]) -> dict[str, Any]:
    """Only what shapes the architecture. Other settings of transformers can name code to fetch and run."""
    kind = config["model_type"]
    if kind not in ARCHITECTURES:
        raise ValueError(f"its architecture is {kind}, not one of {', '.join(ARCHITECTURES)}")
    own = AutoConfig.for_model(kind).to_dict().keys() - PreTrainedConfig().to_dict().keys()
    own |= _UNLISTED.get(kind, set())
    return {"model_type": kind} | {name: config[name] for name in sorted(own) if name in config}


def configured(config: Mapping[str, Any]) -> Any:
    made = AutoConfig.for_model(**own_settings(config), attn_implementation="eager")
    if made.num_hidden_layers > _MAX_LAYERS:
        raise ValueError(f"it has more than {_MAX_LAYERS} layers")
    if made.model_type == "t5":
        made.num_decoder_layers = 0
        if made.dense_act_fn == "gelu_new":
            made.dense_act_fn = "gelu_pytorch_tanh"  # The same function, in one step.
    return made


def tokenizer_of(description: str, config: Any) -> Any:
    """From the text of a tokenizer.json."""
    tokenizer = Tokenizer.from_str(description)
    tokenizer.no_padding()
    # RoBERTa and its kin keep two positions for themselves. T5 has no table of positions, and so no limit.
    positions = getattr(config, "max_position_embeddings", math.inf) - 2
    tokenizer.enable_truncation(max(width for width in WIDTHS if width <= positions))
    return tokenizer


def workers() -> ThreadPoolExecutor:
    """A thread for each core. A text runs on one alone, so its sums never vary."""

    def limit() -> None:
        torch.get_num_threads()  # A thread's first use of PyTorch would otherwise undo the limit.
        torch.set_num_threads(1)

    return ThreadPoolExecutor(_CORES, initializer=limit)
