"""An item's networks, tuned side by side. Each leaves out one fold, so no fit is spent on checking alone."""

import time
from collections.abc import Sequence
from functools import partial

import torch
from msgspec.structs import replace

from scoring.arrays import Integers
from scoring.errors import InputError
from scoring.estimators.deep import plan
from scoring.estimators.deep.base import load_base
from scoring.estimators.deep.fitting import accelerator, fit, fresh
from scoring.estimators.deep.member import Base, TunedMember
from scoring.estimators.deep.network import CORES, Network, pieces_of, to_safetensors, tokenizer_of, workers
from scoring.items import Progress
from scoring.progress import side_by_side, within
from scoring.training.pools import Pool

_ACTIVITY = "Fine-tuning the encoder"
_SHARE_THAT_SHOWS_THE_PACE = 0.04


def tune(pools: Sequence[Pool], progress: Progress) -> dict[Pool, dict[int | None, TunedMember]]:
    """For each item, a member for each fold that is held out, and under None one with all their networks."""
    progress(0, "Loading the base model")
    base, start = load_base()
    began = time.monotonic()

    def report(share: float, activity: str) -> None:
        if share >= _SHARE_THAT_SHOWS_THE_PACE:
            activity += f", {plan.about((time.monotonic() - began) / share * (1 - share))} more"
        progress(share, activity)

    sizes = [
        (len(pool.human), sum(len(each.text) for each in pool.responses[: len(pool.human)])) for pool in pools
    ]
    work = [plan.work(*size) for size in sizes]
    members: dict[Pool, dict[int | None, TunedMember]] = {}
    for at, pool in enumerate(pools):
        networks = _networks(
            base, start, pool, within(report, sum(work[:at]) / sum(work), sum(work[: at + 1]) / sum(work))
        )
        whole = TunedMember(
            base=base, networks=tuple(networks.values()), share=plan.share_for(len(pool.human))
        )
        members[pool] = {fold: replace(whole, networks=(network,)) for fold, network in networks.items()}
        members[pool][None] = whole
    plan.remember_pace((time.monotonic() - began) / sum(work))
    return members


def _networks(base: Base, start: Network, pool: Pool, progress: Progress) -> dict[int, Integers]:
    progress(0, _ACTIVITY)
    examples = {fold: _examples(base, pool, fold) for fold in plan.TUNED_FOLDS}

    def tuned(fold: int, report: Progress) -> Integers:
        texts, shares = examples[fold]
        try:
            network = fresh(start, sum(shares) / len(shares))
            for share in fit(network, texts, shares, plan.epochs_for(len(pool.human)), seed=fold):
                report(share, _ACTIVITY)
        except torch.OutOfMemoryError as error:
            advice = f"Set {plan.VARIABLE} to a smaller base model."
            raise InputError(f"The GPU has too little memory to tune {base.name}. {advice}") from error
        return to_safetensors(network.tuned())

    # With matrices this small, two cores do more with a network each than with one between them.
    at_once = 1 if accelerator() else min(CORES, len(examples))
    tasks = [partial(tuned, fold) for fold in examples]
    return dict(zip(examples, side_by_side(workers(at_once, CORES // at_once), tasks, progress), strict=True))


def _examples(base: Base, pool: Pool, fold: int) -> tuple[list[list[int]], list[float]]:
    lesson, tokenizer = pool.lesson(fold), tokenizer_of(base)
    texts = [lesson.sheet.corpus.texts[row].as_read() for row in lesson.scored]
    return [pieces_of(tokenizer, text) for text in texts], lesson.shares.tolist()
