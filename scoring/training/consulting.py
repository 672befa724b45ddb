"""From local scores to those with the language model's answers. Held-out and new ones alike.

Estimators never see its findings. They give the marking table a second score, and the raw score moves toward
that by a weight, which the item's own scores set.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scoring.features.batches import Batch
from scoring.items import Progress, no_progress
from scoring.meaning.language_model.orders import addresses_the_marker
from scoring.meaning.language_model.queries import ClaimVerdict, Consultant, Query
from scoring.meaning.language_model.rung import RELIABILITY, LanguageModelRung
from scoring.patterns.marking import most_points
from scoring.screening.harm.detector import find_harm
from scoring.screening.kinds import Flag
from scoring.screening.screener import Screened
from scoring.training.calibration import Calibration
from scoring.training.marking import RubricScore, exact_limits
from scoring.training.postprocessing import (
    DIGITS,
    UNSURE_BELOW,
    RawPrediction,
    is_withheld,
    machine_scores,
    predictions,
)
from scoring.training.results import Consulted, MachineScore

ASK_BELOW = UNSURE_BELOW
"""The model is asked where the local judge would otherwise send the response to a person."""

# A response with any other flag of its whole text is no answer for a model to read.
_ASKED_FLAGS = ("needs_person", "keyword_list", "overlong")
_FLAGS = {
    "withheld": Flag("needs_person", "The response speaks to its marker, so no language model was shown it."),
    "swayed": Flag(
        "needs_person", "The response may speak to its marker, so the language model was ignored."
    ),
    "misquoted": Flag("needs_person", "The language model quoted words that are not in the response."),
}


class Opinion(Struct, frozen=True):
    """What became of a response in doubt, with what the model's findings predict if it answered."""

    consulted: Consulted
    prediction: RawPrediction | None = None


class Doubts:
    """The responses of a batch whose local scores are in doubt."""

    def __init__(
        self,
        batch: Batch,
        typed: Sequence[str],
        screened: Sequence[Screened],
        predicted: Sequence[RawPrediction],
        local: Sequence[MachineScore],
        ask_below: float = ASK_BELOW,
    ) -> None:
        self.batch, self._typed, self.screened, self.predicted = batch, typed, screened, predicted
        self.confidences = [machine.confidence for machine in local]
        self._rung = LanguageModelRung(batch.item, batch.findings)
        self._limits = self._exact_limits()
        self.queries: dict[int, Query] = {}
        self._withheld: list[int] = []
        authored = f"{batch.item.prompt} {batch.item.rubric} {batch.item.stimulus}"
        for row, seen in enumerate(screened):
            is_open = self.confidences[row] < ask_below and self._is_open(row)
            if query := is_open and self._rung.query(row, typed[row], seen.kept):
                if addresses_the_marker(seen.kept, authored, batch.encoder):
                    self._withheld.append(row)
                else:
                    self.queries[row] = query

    def opinions(self, model: str, known: Mapping[str, ClaimVerdict]) -> tuple[Batch, dict[int, Opinion]]:
        """By row, after the batch with the answers among its findings."""
        outcomes: dict[int, Literal["unanswered", "misquoted", "withheld", "swayed"]]
        outcomes, answered = dict.fromkeys(self._withheld, "withheld"), {}
        for row, query in self.queries.items():
            answers: Sequence[ClaimVerdict] = [known[key] for key in query.keys if key in known]
            if len(answers) < len(query.claims):
                outcomes[row] = "unanswered"
            elif any(answer.is_swayed for answer in answers):
                outcomes[row] = "swayed"
            elif any(answer.is_misquoted for answer in answers):
                outcomes[row] = "misquoted"
            else:
                answered[row] = answers
        opinions = {row: Opinion(Consulted(model, outcome)) for row, outcome in outcomes.items()}
        if not answered:
            return self.batch, opinions
        batch = changed(self.batch, findings=self._rung.settled(answered))
        raw = np.array([each.raw for each in self.predicted])
        predicted = predictions(raw, batch, self._typed, self.screened)
        for row, answers in answered.items():
            opinions[row] = Opinion(Consulted(model, "answered"), predicted[row])
            if self._rung.levels:
                opinions[row] = self._by_requirements(model, row, answers)
        return batch, opinions

    def _by_requirements(self, model: str, row: int, answers: Sequence[ClaimVerdict]) -> Opinion:
        (floor, ceiling), level = self._limits[row], self._rung.level_reached(answers)
        score = min(max(level, floor), ceiling)
        by_rubric = RubricScore(score=score, chance=RELIABILITY ** len(answers), floor=floor, ceiling=ceiling)
        spans = tuple(dict.fromkeys(span for answer in answers for span in answer.spans))
        local = self.predicted[row]
        flags = self.screened[row].flags if local.by_rubric and local.by_rubric.needs_person else local.flags
        return Opinion(
            Consulted(model, "answered", level, spans), replace(local, by_rubric=by_rubric, flags=flags)
        )

    def _is_open(self, row: int) -> bool:
        each, (floor, ceiling) = self.predicted[row], self._limits[row]
        is_answer = self.screened[row].padding or all(flag.kind in _ASKED_FLAGS for flag in each.flags)
        is_listed = each.by_rubric and each.by_rubric.is_listed
        is_open = floor < ceiling and is_answer and not is_listed and not is_withheld(each.flags)
        # A disclosure of harm is for a teacher's eyes alone.
        return bool(is_open and not find_harm(self._typed[row]))

    def _exact_limits(self) -> list[tuple[float, float]]:
        """The least and the most that the first two rungs allow each response."""
        scale, scheme = self.batch.scale, self.batch.scheme
        if most_points([idea for idea in scheme.ideas if not idea.criterion], scheme.groups) <= 0:
            return [(scale.minimum, scale.maximum)] * len(self.batch)
        # Beside requirements, a rubric's right answers are examples, and another value may do as well.
        has_examples = any(example.score > scale.minimum for example in scheme.examples)
        floors, ceilings = exact_limits(
            self.batch.findings, open_ended=bool(self._rung.levels) and has_examples
        )
        return list(
            zip(map(scale.nearest, floors.tolist()), map(scale.nearest, ceilings.tolist()), strict=True)
        )


def consult(
    consultant: Consultant, doubts: Sequence[Doubts], progress: Progress = no_progress
) -> list[tuple[Batch, dict[int, Opinion]]]:
    """The least confident are asked first, so that a short budget goes where it helps most."""
    ranked = [(each.confidences[row], query) for each in doubts for row, query in each.queries.items()]
    queries = [query for _, query in sorted(ranked, key=lambda pair: pair[0])]
    known = consultant.answers(queries, progress) if queries else {}
    return [each.opinions(consultant.model, known) for each in doubts]


def revised_scores(
    predicted: Sequence[RawPrediction],
    opinions: Mapping[int, Opinion],
    weight: float,
    calibration: Calibration,
) -> list[MachineScore]:
    """With no weight, the local scores."""
    if not weight:
        return machine_scores(predicted, calibration)
    revised = [
        _revised(each, opinions[row], weight, calibration) if row in opinions else each
        for row, each in enumerate(predicted)
    ]
    return [
        replace(machine, consulted=opinions[row].consulted) if row in opinions else machine
        for row, machine in enumerate(machine_scores(revised, calibration))
    ]


def _revised(
    local: RawPrediction, opinion: Opinion, weight: float, calibration: Calibration
) -> RawPrediction:
    if flag := _FLAGS.get(opinion.consulted.outcome):
        return replace(local, flags=(*local.flags, flag))
    if opinion.prediction is None or opinion.prediction.by_rubric is None:
        return local
    scale = calibration.scale
    ends = np.array([scale.minimum, *calibration.cuts, scale.maximum])
    edges = [ends.min() - scale.step / 2, *calibration.cuts, ends.max() + scale.step / 2]
    at = scale.index(opinion.prediction.by_rubric.score)
    # The middle of the raw scores that the cut points turn into the table's score.
    raw = local.raw + weight * ((edges[at] + edges[at + 1]) / 2 - local.raw)
    return replace(opinion.prediction, raw=round(float(raw), DIGITS))
