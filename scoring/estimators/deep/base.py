"""The base model, from the hub or a folder. Only its own files are ever fetched, and none of them is code."""

import json
from pathlib import Path

import torch
from transformers import AutoModel
from transformers.utils import logging

from scoring.errors import InputError
from scoring.estimators.deep.estimator import BaseModel
from scoring.estimators.deep.network import (
    Network,
    building,
    configured,
    own_settings,
    to_safetensors,
    tokenizer_of,
)
from scoring.estimators.deep.plan import VARIABLE, base_name
from scoring.pretrained.hub import fetch

_CONFIG, _TOKENIZER, _WEIGHTS = _FILES = ("config.json", "tokenizer.json", "model.safetensors")
_ADVICE = f"{VARIABLE} must name a hub model, or a folder, that has {_CONFIG}, {_TOKENIZER} and {_WEIGHTS}."


def load_base() -> tuple[BaseModel, Network]:
    """What every model will store of it, and the network from which tuning starts."""
    name = base_name()
    if (folder := Path(name).expanduser()).is_dir():
        name = folder.resolve().name
    else:
        try:
            folder = fetch(name, _FILES)
        except InputError as error:
            raise InputError(f"The base model {error} Check the connection. {_ADVICE}") from error
    if missing := [file for file in _FILES if not (folder / file).is_file()]:
        raise InputError(f"The base model {name} has no {missing[0]}. {_ADVICE}")
    try:
        return _read(name, folder)
    except Exception as error:  # tokenizers and safetensors raise plain Exception.
        cause = " ".join(str(error).split())[:200].rstrip(".")
        raise InputError(f"The base model {name} could not be loaded: {cause}.") from error


def _read(name: str, folder: Path) -> tuple[BaseModel, Network]:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    config = own_settings(json.loads((folder / _CONFIG).read_bytes()))
    with building:
        body, loaded = AutoModel.from_pretrained(
            folder,
            config=configured(config),
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            local_files_only=True,
            output_loading_info=True,
        )
    if missing := sorted(key for key in loaded["missing_keys"] if not key.startswith("pooler.")):
        raise ValueError(f"it has no weights for {missing[0]}")
    network = Network(body)
    base = BaseModel(
        name=name,
        config=config,
        tokenizer=(folder / _TOKENIZER).read_text(encoding="utf-8"),
        words=to_safetensors({"words": network.words}),
    )
    network([tokenizer_of(base).encode("").ids])
    return base, network
