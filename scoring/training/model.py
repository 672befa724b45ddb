"""A trained model: immutable data that scores responses and explains its scores."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property, partial

from msgspec import Struct

from scoring.errors import InputError
from scoring.estimators.learners import Member, raw_scores
from scoring.estimators.points import PatternPoints
from scoring.features.sheets import Sheet, one_thread
from scoring.items import Item, Progress, no_progress
from scoring.patterns.corpus import Corpus
from scoring.patterns.reading import Reader
from scoring.patterns.scheme import Scheme
from scoring.pretrained.encoder import Encoder, EncoderIdentity, EncoderUnavailable, load_encoder
from scoring.screening.screen import Screen
from scoring.screening.screener import Screened, Screener
from scoring.training import stored
from scoring.training.calibration import Calibration
from scoring.training.evidence import explanation
from scoring.training.judging import find, judge
from scoring.training.results import Explanation, MachineScore

KIND = "short_answer"
_BATCH, _ENCODED_BATCH = 1_000, 100


class ItemModel(Struct, frozen=True, kw_only=True, dict=True):
    item: Item
    scheme: Scheme
    screen: Screen
    members: tuple[Member, ...]
    calibration: Calibration

    def __post_init__(self) -> None:
        if not self.members or self.calibration.scale != self.item.scale:
            raise ValueError("an item's parts do not belong together")

    def score(self, encoder: Encoder | None, texts: Sequence[str]) -> list[MachineScore]:
        sheet, screened = self.read(texts, encoder)
        return judge(find(raw_scores(self.members, sheet), sheet, texts, screened), self.calibration)

    def read(self, texts: Sequence[str], encoder: Encoder | None) -> tuple[Sheet, list[Screened]]:
        screened = self._screener.check_all(texts)
        normals = [self._reader.normaliser.normalise(seen.kept, seen.tokens) for seen in screened]
        encodings = encoder.encode([normal.as_read() for normal in normals]) if encoder else ()
        return Sheet(self.item, self._reader.read(Corpus(normals)), encoder, encodings), screened

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.scheme)

    @cached_property
    def _screener(self) -> Screener:
        return Screener(self.screen)


class Model(Struct, frozen=True, kw_only=True):
    """Safe to share between threads. Keep it loaded: loading takes far longer than scoring."""

    recipe: str
    encoder: EncoderIdentity | None
    items: dict[str, ItemModel]

    @property
    def item_ids(self) -> tuple[str, ...]:
        return tuple(self.items)

    def item(self, item_id: str) -> Item:
        return self._part(item_id).item

    def scheme(self, item_id: str) -> Scheme:
        return self._part(item_id).scheme

    def pattern_points(self, item_id: str) -> dict[str, float]:
        """By pattern id, for the `patterns` recipe. Other recipes have none."""
        members = self._part(item_id).members
        return next((member.points for member in members if isinstance(member, PatternPoints)), {})

    def score(
        self, item_id: str, texts: Sequence[str], *, progress: Progress = no_progress
    ) -> list[MachineScore]:
        """A score depends on its own text alone."""
        part, encoder = self._part(item_id), self._encoder()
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
        sheet, screened = part.read([text], self._encoder())
        with one_thread():
            findings = find(raw_scores(part.members, sheet), sheet, [text], screened)
        return explanation(
            part.members, sheet, screened[0], findings[0], judge(findings, part.calibration)[0]
        )

    def to_bytes(self) -> bytes:
        return stored.pack(KIND, self)

    def _part(self, item_id: str) -> ItemModel:
        if item_id not in self.items:
            raise InputError(f"This model was not trained for item '{item_id}'.")
        return self.items[item_id]

    def _encoder(self) -> Encoder | None:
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
        raise stored.damaged(f"{type(error).__name__} in a trial") from error
    return model
