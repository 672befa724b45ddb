"""Tuning a network for each item of one fold, and timing it."""

import threading
import time
from collections.abc import Sequence
from contextlib import nullcontext

import torch

from scoring.errors import InputError
from scoring.estimators.deep import plan
from scoring.estimators.deep.base import load_base
from scoring.estimators.deep.estimator import BaseModel, TunedPredictor
from scoring.estimators.deep.fitting import accelerator, fit, fresh
from scoring.estimators.deep.network import CORES, Network, pieces_of, to_safetensors, tokenizer_of, workers
from scoring.estimators.outlines import rough_duration
from scoring.features.batches import TrainingSet
from scoring.items import Progress
from scoring.progress import in_parts

_ACTIVITY = "Fine-tuning the encoder"
_SHARE_THAT_SHOWS_THE_PACE = 0.04
_one_at_a_time = threading.Lock()


def tune(training_sets: Sequence[TrainingSet], progress: Progress) -> list[TunedPredictor]:
    progress(0, "Loading the base model")
    base, start = load_base()
    began = time.monotonic()

    def report(share: float, activity: str) -> None:
        if share >= _SHARE_THAT_SHOWS_THE_PACE:
            activity += f", {rough_duration((time.monotonic() - began) / share * (1 - share))} more"
        progress(share, activity)

    work = list(map(_work, training_sets))
    # The folds are tuned side by side: two cores do more with a network each than with one between them.
    # On an accelerator they take turns, which bounds the memory used.
    threads = CORES if accelerator() else max(CORES // len(plan.TUNED_FOLDS), 1)
    with _one_at_a_time if accelerator() else nullcontext(), workers(1, threads) as worker:
        tuned = [
            worker.submit(_tuned, base, start, data, part).result()
            for data, part in zip(training_sets, in_parts(report, work), strict=True)
        ]
    plan.remember_pace((time.monotonic() - began) / sum(work))
    return tuned


def _tuned(base: BaseModel, start: Network, data: TrainingSet, progress: Progress) -> TunedPredictor:
    progress(0, _ACTIVITY)
    tokenizer, scored = tokenizer_of(base), len(data.scored) + data.held_out
    texts, targets = [pieces_of(tokenizer, text) for text in _texts(data)], data.fractions.tolist()
    try:
        network = fresh(start, sum(targets) / len(targets))
        for share in fit(network, texts, targets, plan.epochs_for(scored), seed=data.fold or 0):
            progress(share, _ACTIVITY)
    except torch.OutOfMemoryError as error:
        advice = f"Set {plan.VARIABLE} to a smaller base model."
        raise InputError(f"The GPU has too little memory to tune {base.name}. {advice}") from error
    return TunedPredictor(
        base=base, networks=(to_safetensors(network.tuned()),), share=plan.share_for(scored)
    )


def _work(data: TrainingSet) -> int:
    """Of the whole item, by which forecasts are made."""
    scored = len(data.scored) + data.held_out
    return plan.work(scored, sum(map(len, _texts(data))) * scored // len(data.scored))


def _texts(data: TrainingSet) -> list[str]:
    return [data.batch.corpus.texts[row].as_read() for row in data.scored]
