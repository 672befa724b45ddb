"""Fine-tuning one network: AdamW on squared error, with linear warm-up and decay."""

import copy
import math
from collections.abc import Iterator, Sequence

import numpy as np
import torch

from scoring.arrays import Integers
from scoring.estimators.deep.network import WIDTHS, Network

_RATE, _RATE_AT_WIDTH = 1.5e-4, 384
_HEAD_RATE = 3e-4
_BETAS = 0.9, 0.98
_WARM_UP = 0.1
_BUCKET, _BUCKETS_A_STEP = 8, 2
_PIECES_AT_ONCE = 768


def accelerator() -> torch.device | None:
    return torch.accelerator.current_accelerator(check_available=True)


def fresh(start: Network, mean: float) -> Network:
    """A copy that gives every text the mean. On a CPU it shares the word embeddings, which never change."""
    network = copy.deepcopy(start, {} if accelerator() else {id(start.words): start.words})
    torch.nn.init.zeros_(network.head.weight)
    torch.nn.init.constant_(network.head.bias, mean)
    network.to(accelerator() or "cpu")
    return network


def fit(
    network: Network, texts: Sequence[Sequence[int]], fractions: Sequence[float], epochs: int, seed: int
) -> Iterator[float]:
    """Tune the network a step at a time, yielding the share of the work done."""
    device = network.words.device
    widths = np.array(WIDTHS)[np.searchsorted(WIDTHS, [len(text) for text in texts])]
    steps = _steps(widths, epochs, np.random.default_rng(seed))
    body = [weight for weight in network.body.parameters() if weight.requires_grad]
    # Wider networks need gentler steps: about 4e-5 for one of BERT's size.
    rate = _RATE * min(1, _RATE_AT_WIDTH / network.body.config.hidden_size) ** 2
    groups = [{"params": body, "lr": rate}, {"params": list(network.head.parameters()), "lr": _HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, betas=_BETAS, fused=True)
    warm = math.ceil(_WARM_UP * len(steps))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda at: min((at + 1) / warm, (len(steps) - at) / (len(steps) - warm))
    )
    targets = torch.tensor(fractions, dtype=torch.float32, device=device)
    halved = _has_bfloat16(device)
    for done, step in enumerate(steps, start=1):
        with torch.autocast(device.type, torch.bfloat16, enabled=halved):
            for rows in step:
                errors = network([texts[row] for row in rows], widths[rows].max()) - targets[rows.tolist()]
                (errors.square().sum() / (_BUCKET * _BUCKETS_A_STEP)).backward()
        torch.nn.utils.clip_grad_norm_(body, 1, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        yield done / len(steps)


def _steps(widths: Integers, epochs: int, random: np.random.Generator) -> list[list[Integers]]:
    """For each step, its batches of rows.

    A batch holds texts of like length, which wastes little on padding. Length goes with score, so a step
    mixes batches of different lengths. Long texts go fewer at a time, which bounds the memory used.
    """
    buckets: list[Integers] = []
    for _ in range(epochs):
        order = np.lexsort((random.random(len(widths)), -widths))
        alike = np.split(order, range(_BUCKET, len(order), _BUCKET))
        buckets += [alike[at] for at in random.permutation(len(alike))]

    def batches(rows: Integers) -> list[Integers]:
        if len(rows) * widths[rows].max() <= _PIECES_AT_ONCE:
            return [rows]
        return [batch for half in np.array_split(rows, 2) for batch in batches(half)]

    return [
        [batch for rows in buckets[at : at + _BUCKETS_A_STEP] for batch in batches(rows)]
        for at in range(0, len(buckets), _BUCKETS_A_STEP)
    ]


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is far slower than full precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    abilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16"))
