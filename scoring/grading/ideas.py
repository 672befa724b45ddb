"""Which key ideas each response has, as far as its words and its score show."""

import numpy as np
from msgspec.structs import replace

from scoring.arrays import Booleans, Floats
from scoring.features.batches import Batch
from scoring.features.detector import Detector
from scoring.features.measures import idea_measures
from scoring.features.prior import idea_probabilities
from scoring.patterns.deriving import token_pattern
from scoring.patterns.marking import table_scores, total_points
from scoring.training.evidence import idea_evidence
from scoring.training.results import IdeaEvidence, PatternEvidence


class IdeaReading:
    """An idea's patterns miss many good wordings of it, so the prior's probability counts too."""

    def __init__(self, batch: Batch, detector: Detector) -> None:
        self._readings = batch.readings
        self._probabilities = np.maximum(
            idea_probabilities(detector, batch.scheme, idea_measures(batch)), batch.readings.found / 2
        )
        self._says = self._probabilities >= 0.5

    def evidence(self, row: int) -> tuple[IdeaEvidence, ...]:
        ideas = zip(idea_evidence(self._readings, row), self._says[row].tolist(), strict=True)
        return tuple(replace(evidence, found=says) for evidence, says in ideas)

    def words(self, row: int) -> tuple[PatternEvidence, ...]:
        """Each word of a key idea that the response uses, whether or not it states the idea."""
        found = []
        for idea in self._readings.scheme.ideas:
            whole = token_pattern(idea.graph)
            for chain in () if idea.misconception else whole.chains:
                if self._readings.rows(chain[0])[row]:
                    spans = self._readings.spans(row, replace(whole, chains=(chain,)))
                    found.append(
                        PatternEvidence(
                            pattern=whole.id, description=idea.label, idea=idea.id, points=0, spans=spans
                        )
                    )
        return tuple(found)

    def stated(self, scores: Floats) -> Booleans:
        """Responses by ideas. A teacher's score says how many ideas are there, and the words say which."""
        scheme = self._readings.scheme
        wrong = np.array([idea.misconception for idea in scheme.ideas], bool)
        stated = self._says & wrong
        rows = np.arange(len(scores))
        for likeliest in np.argsort(-self._probabilities, axis=1, kind="stable").T:
            earned = table_scores(scheme, total_points(scheme.ideas, scheme.groups, stated))
            stated[rows, likeliest] |= (earned < scores) & ~wrong[likeliest]
        # A score can fall short for another reason than a missing idea, but then it is not the lowest.
        lowest = table_scores(scheme, np.zeros(1))
        credited: Booleans = stated | (self._says & (scores > lowest)[:, None])
        return credited
