"""The base models, from the hub or a folder. Only their own files are ever fetched, and none is code."""

import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, T5EncoderModel
from transformers.utils import logging

from scoring.arrays import Integers
from scoring.errors import InputError
from scoring.estimators.deep import plan
from scoring.estimators.deep.transformer import WIDTHS, building, configured, tokenizer_of, workers
from scoring.features.batches import Batch
from scoring.items import Progress, no_progress
from scoring.pretrained.encoder import EncoderIdentity, EncoderUnavailable, encodable
from scoring.pretrained.hub import fetch, file_digest
from scoring.pretrained.vectors import packed

_CONFIG, _TOKENIZER, _WEIGHTS = _FILES = ("config.json", "tokenizer.json", "model.safetensors")
_ADVICE = f"{plan.VARIABLE} must name hub models, or folders, with {_CONFIG}, {_TOKENIZER} and {_WEIGHTS}."
_CHUNK = 32
_TEXTS_THAT_SHOW_THE_PACE = 200


class Base:
    """The lower half of a pretrained transformer: of a T5, its encoder. Safe to share between threads."""

    def __init__(self, name: str, folder: Path) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        config = configured(json.loads((folder / _CONFIG).read_bytes()))
        if not (is_t5 := config.model_type == "t5"):
            config.num_hidden_layers = (config.num_hidden_layers + 1) // 2
        self._body, loaded = (T5EncoderModel if is_t5 else AutoModel).from_pretrained(
            folder,
            config=config,
            dtype=torch.bfloat16 if _has_bfloat16() else torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            local_files_only=True,
            output_loading_info=True,
        )
        if missing := sorted(key for key in loaded["missing_keys"] if not key.startswith("pooler.")):
            raise ValueError(f"it has no weights for {missing[0]}")
        self._body.requires_grad_(False)
        if getattr(config, "share_att_key", False):
            _project_distances_once(self._body.encoder)
        self._tokenizer = tokenizer_of((folder / _TOKENIZER).read_text(encoding="utf-8"), config)
        self.pieces("")
        digests = b"".join(file_digest(folder / file) for file in _FILES)
        self.identity = EncoderIdentity(name, hashlib.sha256(digests).hexdigest())

    def pieces(self, text: str) -> Integers:
        """The packed states of the text's word pieces. It runs alone, so no other text affects it."""
        encoded = self._tokenizer.encode(encodable(text))
        count = len(encoded.ids)
        width = WIDTHS[np.searchsorted(WIDTHS, count)]
        with torch.inference_mode():
            ids = torch.tensor([encoded.ids + [0] * (width - count)])
            output = self._body(input_ids=ids, attention_mask=(torch.arange(width) < count)[None].long())
        states = output.last_hidden_state[0, :count].float().numpy()
        return packed(states[np.equal(encoded.special_tokens_mask, 0)])


def load_bases() -> list[Base]:
    """Those that RUBRICATE_BASE_MODEL names, or else the default ones. Each is loaded once."""
    with building:
        return list(map(_loaded, plan.base_names()))


def matching_bases(identities: Sequence[EncoderIdentity]) -> list[Base]:
    """A stored model chooses among this machine's base models, and so can never have another fetched."""
    by_digest = {base.identity.digest: base for base in load_bases()}
    if lacking := [each for each in identities if each.digest not in by_digest]:
        raise EncoderUnavailable(
            f"The model was trained with another base model ({lacking[0].name}, {lacking[0].digest[:12]}). "
            f"Add that one to {plan.VARIABLE}, or train again."
        )
    return [by_digest[each.digest] for each in identities]


def read(
    bases: Sequence[Base], batch: Batch, rows: Iterable[int], progress: Progress = no_progress
) -> list[list[Integers]]:
    """For each base model, the packed word pieces of each of the batch's rows."""
    texts, memo = [batch.corpus.texts[row].as_read() for row in rows], batch.base_pieces
    with memo.lock, workers() as pool:  # Folds read nearly the same texts, so one waits for another's.
        new, began = [text for text in dict.fromkeys(texts) if text not in memo.pieces], time.monotonic()
        for start in range(0, len(new), _CHUNK):
            progress(start / len(new), "Reading responses with the base models")
            chunk = new[start : start + _CHUNK]
            by_base = [list(pool.map(base.pieces, chunk)) for base in bases]
            memo.pieces.update(zip(chunk, zip(*by_base, strict=True), strict=True))
        if len(new) >= _TEXTS_THAT_SHOW_THE_PACE:
            plan.remember_pace((time.monotonic() - began) / plan.work(len(new), sum(map(len, new))))
    return [[memo.pieces[text][at] for text in texts] for at in range(len(bases))]


@cache
def _loaded(name: str) -> Base:
    if (folder := Path(name).expanduser()).is_dir():
        name = folder.resolve().name
    else:
        try:
            folder = fetch(name, _FILES)
        except InputError as error:
            raise EncoderUnavailable(f"The base model {error} Check the connection. {_ADVICE}") from error
    if missing := [file for file in _FILES if not (folder / file).is_file()]:
        raise EncoderUnavailable(f"The base model {name} has no {missing[0]}. {_ADVICE}")
    try:
        return Base(name, folder)
    except Exception as error:  # tokenizers and safetensors raise plain Exception.
        cause = " ".join(str(error).split())[:200].rstrip(".")
        raise EncoderUnavailable(f"The base model {name} could not be loaded: {cause}.") from error


def _project_distances_once(encoder: Any) -> None:
    """DeBERTa projects its table of distances anew for each text, which takes longer than the text does."""
    distances = encoder.get_rel_embedding()[None]
    for attention in (layer.attention.self for layer in encoder.layer):
        keys, queries = attention.key_proj(distances), attention.query_proj(distances)
        attention.share_att_key = False
        attention.pos_key_proj = lambda _, projected=keys: projected
        attention.pos_query_proj = lambda _, projected=queries: projected


def _has_bfloat16() -> bool:
    """In hardware. Emulated, it is far slower than full precision."""
    abilities = torch.cpu.get_capabilities()
    return any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16"))
