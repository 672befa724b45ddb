"""A low-rank adapter (Hu et al. 2022) for the inference model's upper layers, tuned in PyTorch.

The network is written out here, for texts of up to 128 pieces, since transformers' own works out the
attention at 512 distances whatever the length. A test holds it to the product's.
"""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from scoring.meaning.findings import IdeaVerdict
from scoring.pretrained.deberta import BUCKETS, EPSILON, HEAD_WIDTH, HEADS, LAYERS, WIDTH
from scoring.pretrained.inference import TOKENIZER, WEIGHTS, inference_folder

_LABELS: tuple[IdeaVerdict, ...] = ("contradicted", "stated", "absent")  # as the model orders them
_QUERY, _KEY, _VALUE = (f"attention.self.{name}_proj" for name in ("query", "key", "value"))
_MIXING, _WIDENING, _NARROWING = "attention.output.dense", "intermediate.dense", "output.dense"
_FIRST_TUNED_LAYER, _RANK = 4, 8
_MAX_PIECES, _PADDED_TO = BUCKETS // 2, 8
_BATCH, _BATCHES_A_STEP = 16, 2
_BETAS, _WARM_UP = (0.9, 0.98), 0.06
_STATED_SHARE = 0.7  # of the loss. The rest is for telling all three verdicts apart.
_TINY, _MASKED = 1e-5, -1e4


class Example(NamedTuple):
    premise: str
    hypothesis: str
    verdicts: tuple[str, ...]
    """Any of which is right."""


class Adapter:
    """For each tuned matrix, the two factors of what is added to it."""

    def __init__(self) -> None:
        generator = torch.Generator().manual_seed(0)
        names = [
            f"deberta.encoder.layer.{layer}.{name}"
            for layer in range(_FIRST_TUNED_LAYER, LAYERS)
            for name in (_QUERY, _KEY, _VALUE, _MIXING, _WIDENING, _NARROWING)
        ]
        self._up, self._down = {}, {}
        for name in (*names, "classifier"):
            rows, columns = _weights()[f"{name}.weight"].shape
            self._up[name] = torch.zeros(rows, _RANK, requires_grad=True)
            self._down[name] = (
                torch.randn(_RANK, columns, generator=generator) / columns**0.5
            ).requires_grad_()

    def fit(self, examples: Sequence[Example], epochs: int, rate: float) -> None:
        """AdamW on log loss, with linear warm-up and decay."""
        rows, draw = pieces_of([example[:2] for example in examples]), random.Random(0)
        allowed = torch.tensor([[label in each.verdicts for label in _LABELS] for each in examples])
        batches = [batch for _ in range(epochs) for batch in _batches(rows, draw)]
        steps = len(batches) // _BATCHES_A_STEP
        up, down = list(self._up.values()), list(self._down.values())
        optimiser = torch.optim.AdamW(
            [{"params": up}, {"params": down, "lr": rate / 2}], rate, _BETAS, fused=True
        )
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda at: min((at + 1) / _WARM_UP, (steps - at) / (1 - _WARM_UP)) / steps
        )
        for step in range(steps):
            for batch in batches[step * _BATCHES_A_STEP :][:_BATCHES_A_STEP]:
                _loss(self.logits([rows[at] for at in batch]), allowed[batch]).backward()
            torch.nn.utils.clip_grad_norm_(up + down, 1, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()

    def save(self, path: Path) -> None:
        factors = {"up": self._up, "down": self._down}
        save_file(
            {f"{n}.{side}": t.detach().half() for side in factors for n, t in factors[side].items()}, path
        )

    def logits(self, rows: Sequence[list[int]]) -> Tensor:
        length = _padded(max(rows, key=len))
        pieces = torch.tensor([row + [0] * (length - len(row)) for row in rows])
        mask = ((pieces == 0) * _MASKED).bfloat16()[:, None]
        words = _weights()["deberta.embeddings.word_embeddings.weight"][pieces.flatten()]
        states = _normalised(words, "deberta.embeddings.LayerNorm")
        for number in range(LAYERS):
            layer = f"deberta.encoder.layer.{number}."
            context = self._attention(states.bfloat16(), mask, layer)
            if number == LAYERS - 1:  # Only the opening piece is read.
                context, states = context[::length].contiguous(), states[::length]
            mixed = self._dense(context, layer + _MIXING)
            states = _normalised(states + mixed, f"{layer}attention.output.LayerNorm")
            wide = functional.gelu(self._dense(states.bfloat16(), layer + _WIDENING))
            states = _normalised(states + self._dense(wide, layer + _NARROWING), f"{layer}output.LayerNorm")
        return self._dense(functional.gelu(self._dense(states, "pooler.dense")), "classifier")

    def _attention(self, states: Tensor, mask: Tensor, layer: str) -> Tensor:
        def by_head(rows: Tensor, name: str) -> Tensor:
            return self._dense(rows, layer + name).view(-1, HEADS, HEAD_WIDTH).transpose(0, 1).contiguous()

        count, _, length = mask.shape
        shape, distances = (HEADS, count, length, -1), torch.arange(1 - length, length + 1)
        queries, keys, values = (by_head(states, name) for name in (_QUERY, _KEY, _VALUE))
        forward = queries @ by_head(_distances()[BUCKETS - distances], _KEY).mT
        backward = keys @ by_head(_distances()[BUCKETS + distances], _QUERY).mT
        scores = queries.view(shape) @ keys.view(shape).mT
        scores = scores + _skewed(forward.view(shape)) + _skewed(backward.view(shape)).mT
        heads = (scores * (3 * HEAD_WIDTH) ** -0.5 + mask).softmax(-1) @ values.view(shape)
        return heads.view(HEADS, -1, HEAD_WIDTH).transpose(0, 1).reshape(-1, WIDTH)

    def _dense(self, rows: Tensor, name: str) -> Tensor:
        result = functional.linear(
            rows, *(_cast(f"{name}.{part}", rows.dtype) for part in ("weight", "bias"))
        )
        if name in self._up:
            result.addmm_(rows @ self._down[name].to(rows.dtype).T, self._up[name].to(rows.dtype).T)
        return result


def pieces_of(pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
    tokenizer = Tokenizer.from_file(str(inference_folder() / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_PIECES)
    return [tokenizer.encode(*pair).ids for pair in pairs]


def _loss(logits: Tensor, allowed: Tensor) -> Tensor:
    chances, stated = logits.softmax(-1), _LABELS.index("stated")
    two_way = torch.where(allowed[:, stated], chances[:, stated], 1 - chances[:, stated])
    three_way = (chances * allowed).sum(dim=1)
    logs = _STATED_SHARE * (two_way + _TINY).log() + (1 - _STATED_SHARE) * (three_way + _TINY).log()
    return -logs.sum() / (_BATCH * _BATCHES_A_STEP)


def _batches(rows: Sequence[list[int]], draw: random.Random) -> Iterator[list[int]]:
    """Rows of like length go together, which wastes little on padding."""
    order = sorted(range(len(rows)), key=lambda at: (_padded(rows[at]), draw.random()))
    starts = range(0, len(order), _BATCH)
    return (order[start : start + _BATCH] for start in draw.sample(starts, len(starts)))


def _padded(row: list[int]) -> int:
    return -(-len(row) // _PADDED_TO) * _PADDED_TO


def _skewed(by_distance: Tensor) -> Tensor:
    """From a column for each distance to a column for each piece (Huang et al. 2019, section 3.4)."""
    length = by_distance.shape[-2]
    flat = by_distance.flatten(-2)[..., length - 1 : 2 * length * length - 1]
    return flat.unflatten(-1, (length, -1))[..., :length]


def _normalised(rows: Tensor, name: str) -> Tensor:
    return functional.layer_norm(
        rows, (WIDTH,), _weights()[f"{name}.weight"], _weights()[f"{name}.bias"], EPSILON
    )


@cache
def _weights() -> Any:
    return load_file(inference_folder() / WEIGHTS)


@cache
def _cast(name: str, kind: torch.dtype) -> Tensor:
    return _weights()[name].to(kind)


@cache
def _distances() -> Tensor:
    return _normalised(
        _weights()["deberta.encoder.rel_embeddings.weight"], "deberta.encoder.LayerNorm"
    ).bfloat16()
