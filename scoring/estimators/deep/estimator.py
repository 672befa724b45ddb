"""The `deep` recipe's estimator. Storing and opening its predictor needs no PyTorch; predicting does."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from scoring.arrays import Floats
from scoring.estimators.convnet import LARGE, MAX_SCORES, ConvNetEnsemble
from scoring.estimators.deep import plan
from scoring.estimators.interface import Estimator, Predictor, Units
from scoring.features.batches import Batch, TrainingSet
from scoring.items import Progress
from scoring.pretrained.encoder import EncoderIdentity, EncoderUnavailable
from scoring.progress import in_parts, within

_READING_SHARE = 0.95


class DeepPredictor(Predictor, frozen=True, kw_only=True, tag="deep"):
    networks: tuple[tuple[EncoderIdentity, ConvNetEnsemble], ...]
    """Each with the base model whose word pieces it reads."""
    share: float
    """Their part in the raw score, beside one other predictor."""

    def __post_init__(self) -> None:
        if not self.networks or not 0 < self.share < 1:
            raise ValueError("the deep recipe's networks or their share are out of range")

    @property
    def weight(self) -> float:
        return self.share / (1 - self.share)

    def predict(self, batch: Batch) -> Floats:
        require_extra()
        from scoring.estimators.deep.base import matching_bases, read

        identities, networks = zip(*self.networks, strict=True)
        pieces = read(matching_bases(identities), batch, range(len(batch)))
        fractions = [network.predict(texts) for network, texts in zip(networks, pieces, strict=True)]
        mean: Floats = np.mean(fractions, axis=0)
        return batch.scale.from_fraction(mean)


class DeepNetworks(Estimator, frozen=True):
    """Convolutional networks on each base model's frozen word pieces (Peters, Ruder and Smith 2019)."""

    def fit(self, units: Units, progress: Progress) -> Iterator[Predictor | None]:
        training_sets = list(chain(*units))
        reports = in_parts(progress, [1] * len(training_sets))
        return map(_fitted, training_sets, reports)

    def notice(self, scored: int) -> str:
        is_enough = scored >= plan.MIN_SCORES
        return "" if is_enough else f"Trained with the full recipe: deep {plan.too_few(scored)}."


def require_extra() -> None:
    if not plan.has_extra():
        raise EncoderUnavailable(f"This model was trained with the deep recipe, which {plan.NEEDS_EXTRA}")


def _fitted(data: TrainingSet, progress: Progress) -> DeepPredictor | None:
    if (scored := len(data.scored) + data.held_out) < plan.MIN_SCORES or not len(data.scored):
        return None
    from scoring.estimators.deep.base import load_bases, read

    progress(0, "Loading the base models")
    bases, rows = load_bases(), data.scored[:MAX_SCORES].tolist()
    pieces = read(bases, data.batch, rows, within(progress, 0, _READING_SHARE))
    networks = tuple(
        (base.identity, network)
        for base, texts in zip(bases, pieces, strict=True)
        if (network := ConvNetEnsemble.fit(texts, data.ordinal_targets[:MAX_SCORES], size=LARGE))
    )
    return DeepPredictor(networks=networks, share=plan.share_for(scored)) if networks else None
