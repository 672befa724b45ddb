"""The judge on today's scheme, with no model. It may ask the inference model, so no preview uses it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from scoring.features.batches import Batch
from scoring.items import Item
from scoring.meaning.exact import rulings_of
from scoring.meaning.judge import Judge, JudgeSettings
from scoring.meaning.weights import shipped_weights
from scoring.patterns.marking import bound, counted, total_points
from scoring.patterns.scheme import Idea
from scoring.pretrained.encoder import Encoder
from scoring.screening.screen import learn_screen
from scoring.screening.screener import Screened, Screener
from scoring.text.normal import Repair
from scoring.training.batching import read_batch
from scoring.training.explaining import explanation
from scoring.training.postprocessing import is_withheld, predictions
from scoring.training.results import Explanation, MachineScore
from scoring.workbench.version import Version


class JudgedResponse(Struct, frozen=True, kw_only=True):
    explanation: Explanation
    """Its score is the marking table's, after flags and rules."""
    points: float
    uncounted: tuple[Idea, ...]
    """Stated, but without an idea that they require."""
    normal: str
    replacements: tuple[Repair, ...]


class SchemeJudge:
    def __init__(self, item: Item, version: Version, encoder: Encoder | None) -> None:
        self._item, self._reader, self._encoder = item, version.reader, encoder
        rulings = rulings_of(version.scheme.marks)
        settings = JudgeSettings(weights=shipped_weights(), entails=True, rulings=rulings)
        self._judge = Judge(item.prompt, self._reader, encoder, settings)
        self._screener = Screener(learn_screen(item, (), self._reader.replacements))

    def read(self, texts: Sequence[str]) -> tuple[Batch, list[Screened]]:
        return read_batch(self._item, self._screener, self._reader, self._encoder, self._judge, texts)

    def explain(self, text: str) -> JudgedResponse:
        batch, screened = self.read([text])
        scheme, stated, normal = batch.scheme, batch.findings.stated, batch.corpus.texts[0]
        predicted = predictions(np.zeros(1), batch, [text], screened)[0]
        by_rubric = None if is_withheld(predicted.flags) else predicted.by_rubric
        earned = by_rubric.score if by_rubric else self._item.scale.minimum
        machine = MachineScore(
            score=bound(earned, predicted.rules),
            raw_score=earned,
            confidence=by_rubric.chance if by_rubric else 0,
            flags=predicted.flags,
            ideas=predicted.ideas,
            contradicted=predicted.contradicted,
            rules=tuple(rule.name for rule in predicted.rules),
        )
        counts = counted(scheme.ideas, stated)
        return JudgedResponse(
            explanation=explanation((), batch, screened[0], predicted, machine),
            points=float(total_points(scheme.ideas, scheme.groups, counts)[0]),
            uncounted=tuple(scheme.ideas[at] for at in np.flatnonzero(stated[0] & ~counts[0])),
            normal=normal.text,
            replacements=tuple(normal.replacements),
        )
