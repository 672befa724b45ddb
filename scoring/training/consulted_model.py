"""A trained model that consults a language model where it is in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.arrays import one_thread
from scoring.estimators.interface import ensemble_mean
from scoring.items import Progress, no_progress
from scoring.meaning.language_model.queries import Consultant
from scoring.progress import in_parts, within
from scoring.training.consulting import ASK_BELOW, Doubts, consult, revised_scores
from scoring.training.explaining import explanation
from scoring.training.model import Model
from scoring.training.postprocessing import machine_scores, predictions
from scoring.training.results import Explanation, MachineScore, Scorer
from scoring.training.weighting import weight_of

_BATCH, _RANKED_TOGETHER = 100, 1_000
_READING_SHARE = 0.3  # of the progress


@dataclass(frozen=True)
class ConsultedModel:
    """Scores and explains as its scorer does. A score depends on its own text and the answers about it."""

    scorer: Scorer
    consultant: Consultant | None
    ask_below: float = ASK_BELOW

    def weight(self, item_id: str) -> float:
        """Zero for a paraphrase item, and for a model from before the judge."""
        part = self.scorer.items.get(item_id) if isinstance(self.scorer, Model) else None
        if not (self.consultant and part and part.calibration.rubric):
            return 0
        return weight_of(self.consultant.model, part.weighting, part.calibration.rubric.scored)

    def score(
        self, item_id: str, texts: Sequence[str], *, progress: Progress = no_progress
    ) -> list[MachineScore]:
        if not (self.consultant and isinstance(self.scorer, Model) and (weight := self.weight(item_id))):
            return self.scorer.score(item_id, texts, progress=progress)
        distinct, calibration = list(dict.fromkeys(texts)), self.scorer.items[item_id].calibration
        groups, scores = _pieces(distinct, _RANKED_TOGETHER), []
        for group, report in zip(groups, in_parts(progress, list(map(len, groups))), strict=True):
            doubts: list[Doubts] = []
            for batch in _pieces(group, _BATCH):
                report(_READING_SHARE * len(doubts) * _BATCH / len(group), "Scoring responses")
                doubts.append(self._doubts(self.scorer, item_id, batch))
            results = consult(self.consultant, doubts, within(report, _READING_SHARE, 1))
            for each, (_, opinions) in zip(doubts, results, strict=True):
                scores += revised_scores(each.predicted, opinions, weight, calibration)
        by_text = dict(zip(distinct, scores, strict=True))
        return [by_text[text] for text in texts]

    def explain(self, item_id: str, text: str) -> Explanation:
        if not (self.consultant and isinstance(self.scorer, Model) and (weight := self.weight(item_id))):
            return self.scorer.explain(item_id, text)
        part, doubts = self.scorer.items[item_id], self._doubts(self.scorer, item_id, [text])
        [(batch, opinions)] = consult(self.consultant, [doubts])
        [machine] = revised_scores(doubts.predicted, opinions, weight, part.calibration)
        prediction = opinions[0].prediction if opinions else None
        # The patterns' points no longer add up to a raw score that its answers have moved.
        predictors = () if prediction else part.predictors
        return explanation(predictors, batch, doubts.screened[0], prediction or doubts.predicted[0], machine)

    def _doubts(self, model: Model, item_id: str, texts: Sequence[str]) -> Doubts:
        part = model.items[item_id]
        with one_thread():
            batch, screened = part.read(texts, model.loaded_encoder())
            predicted = predictions(ensemble_mean(part.predictors, batch), batch, texts, screened)
            local = machine_scores(predicted, part.calibration)
            return Doubts(batch, texts, screened, predicted, local, self.ask_below)


def _pieces(texts: Sequence[str], size: int) -> list[Sequence[str]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]
