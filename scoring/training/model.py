"""A trained model: immutable data that scores responses and explains its scores."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache, cached_property, partial
from typing import Annotated

from msgspec import Meta, field

from scoring.arrays import one_thread
from scoring.errors import damaged_model
from scoring.estimators.interface import ensemble_mean
from scoring.estimators.points import PatternPoints
from scoring.estimators.recipes import StoredPredictor
from scoring.features.batches import Batch
from scoring.items import Progress, no_progress
from scoring.meaning.judge import Judge, JudgeSettings
from scoring.patterns.reading import Reader
from scoring.pretrained.encoder import Encoder, EncoderIdentity, EncoderUnavailable, load_encoder
from scoring.screening.screen import Screen
from scoring.screening.screener import Screened, Screener
from scoring.training import stored
from scoring.training.batching import read_batch
from scoring.training.explaining import explanation
from scoring.training.parts import ByItem, ItemPart
from scoring.training.postprocessing import machine_scores, predictions
from scoring.training.results import Explanation, MachineScore, Weighting

KIND = "short_answer"
_BATCH, _ENCODED_BATCH = 1_000, 100


class ItemModel(ItemPart, frozen=True, kw_only=True, dict=True):
    screen: Screen
    judge: JudgeSettings | None = None
    weighting: Weighting | None = None
    predictors: Annotated[tuple[StoredPredictor, ...], Meta(min_length=1)] = field(name="members")

    def score(self, encoder: Encoder | None, texts: Sequence[str]) -> list[MachineScore]:
        batch, screened = self.read(texts, encoder)
        raw = ensemble_mean(self.predictors, batch)
        return machine_scores(predictions(raw, batch, texts, screened), self.calibration)

    def read(self, texts: Sequence[str], encoder: Encoder | None) -> tuple[Batch, list[Screened]]:
        return read_batch(self.item, self._screener, self._reader, encoder, self._judge(encoder), texts)

    @cached_property
    def _judge(self) -> Callable[[Encoder | None], Judge | None]:
        return cache(
            lambda encoder: Judge(self.item.prompt, self._reader, encoder, self.judge) if self.judge else None
        )

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.scheme)

    @cached_property
    def _screener(self) -> Screener:
        return Screener(self.screen)


class Model(ByItem[ItemModel], frozen=True, kw_only=True):
    """Safe to share between threads. Keep it loaded: loading takes far longer than scoring."""

    recipe: str
    encoder: EncoderIdentity | None

    def pattern_points(self, item_id: str) -> dict[str, float]:
        """By pattern id, for the `patterns` recipe. Other recipes have none."""
        predictors = self._part(item_id).predictors
        return next(
            (predictor.points for predictor in predictors if isinstance(predictor, PatternPoints)), {}
        )

    def score(
        self, item_id: str, texts: Sequence[str], *, progress: Progress = no_progress
    ) -> list[MachineScore]:
        """A score depends on its own text alone."""
        part, encoder = self._part(item_id), self.loaded_encoder()
        distinct = list(dict.fromkeys(texts))
        size = _ENCODED_BATCH if encoder else _BATCH
        batches = [distinct[start : start + size] for start in range(0, len(distinct), size)]
        scores: dict[str, MachineScore] = {}
        # While one batch waits for the encoder, another is matched and scored.
        with one_thread(), ExitStack() as stack:
            threads = ThreadPoolExecutor(2)
            stack.callback(threads.shutdown, cancel_futures=True)
            each = threads.map if encoder and len(batches) > 1 else map
            for batch, scored in zip(batches, each(partial(part.score, encoder), batches), strict=True):
                progress(len(scores) / len(distinct), "Scoring responses")
                scores.update(zip(batch, scored, strict=True))
        return [scores[text] for text in texts]

    def explain(self, item_id: str, text: str) -> Explanation:
        part = self._part(item_id)
        batch, screened = part.read([text], self.loaded_encoder())
        with one_thread():
            predicted = predictions(ensemble_mean(part.predictors, batch), batch, [text], screened)
        machine = machine_scores(predicted, part.calibration)[0]
        return explanation(part.predictors, batch, screened[0], predicted[0], machine)

    def to_bytes(self) -> bytes:
        return stored.pack(KIND, self)

    def loaded_encoder(self) -> Encoder | None:
        try:
            return load_encoder(self.encoder) if self.encoder else None
        except EncoderUnavailable as error:
            raise EncoderUnavailable(f"This model can't score without its encoder. {error}") from error


def load_model(data: bytes) -> Model:
    """For any bytes, a model or an InputError."""
    model = stored.unpack(data, KIND, Model)
    try:
        # The surest check that its parts fit together. It also readies the model for its first response,
        # and the slip of spelling readies the speller.
        for item_id, part in model.items.items():
            trial = model.explain(item_id, f"{part.item.rubric[:200]} 1 mispelled")
            if not math.isfinite(trial.machine.raw_score):
                raise ValueError("it gives no score")
    except EncoderUnavailable:
        pass  # Its scheme can still be read, and scoring will say what is missing.
    except Exception as error:
        raise damaged_model(f"{type(error).__name__} in a trial") from error
    return model
