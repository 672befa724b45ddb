"""The findings of many responses, as arrays of responses by ideas."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from scoring.arrays import Booleans, Floats, Integers
from scoring.meaning.checks import REASONS, FoundFault
from scoring.meaning.clauses import as_typed
from scoring.meaning.findings import Finding, IdeaVerdict, Place, Rung
from scoring.meaning.similarity import Similarities, compare
from scoring.patterns.reading import Readings
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.vectors import Encoding
from scoring.text.tokens import Span

_MATCHED, _UNMATCHED = 0.75, 0.25  # the probabilities of an idea whose pattern does and does not match


@dataclass(eq=False, kw_only=True)
class FindingsTable:
    readings: Readings
    similarities: Similarities
    probabilities: Floats
    """That the response states the idea. It does where this is above one half."""
    features: Floats
    """The probabilities without what scores taught the judge. Estimators read these, so no target leaks."""
    denied: Booleans
    """Where there is evidence of a contradiction, which counts only if the idea is not stated."""
    inferred: Booleans
    """Where the inference model was asked."""
    nearest: Integers | None = None
    """The clause that comes nearest the idea."""
    faults: dict[Place, FoundFault] = field(default_factory=dict)
    decided: dict[Place, Finding] = field(default_factory=dict)
    """The findings of the rungs that give their own words and reasons."""
    notice: str = ""
    """Which rung could not be had, and why."""

    @classmethod
    def by_patterns(cls, readings: Readings, similarities: Similarities | None = None) -> Self:
        """Whatever the patterns match is stated."""
        nothing = np.zeros_like(readings.found)
        chances = np.where(readings.found, _MATCHED, _UNMATCHED)
        return cls(
            readings=readings,
            similarities=similarities or Similarities(np.zeros((*chances.shape, 0))),
            probabilities=chances,
            features=chances.copy(),
            denied=nothing,
            inferred=nothing.copy(),
        )

    @classmethod
    def compared(
        cls, question: str, readings: Readings, encoder: Encoder | None, encodings: Sequence[Encoding]
    ) -> Self:
        """The same, with each response's similarities to the ideas. The judge starts from this."""
        return cls.by_patterns(readings, compare(question, readings, encoder, encodings))

    @property
    def stated(self) -> Booleans:
        return self.probabilities > 0.5

    @property
    def contradicted(self) -> Booleans:
        return self.denied & ~self.stated

    def settle(self, decided: dict[Place, Finding]) -> None:
        """Put these findings in place of those so far."""
        self.decided |= decided
        for place, finding in decided.items():
            self.probabilities[place] = self.features[place] = finding.probability
            self.denied[place] = finding.verdict == "contradicted"

    def of(self, row: int) -> Sequence[Finding]:
        """One response's, with the words that show them, in the order of the scheme's ideas."""
        return [self.decided.get((row, at)) or self._finding(row, at) for at in range(self.denied.shape[1])]

    def _finding(self, row: int, at: int) -> Finding:
        """From the classifier's arrays. A match or a fault takes the credit, since it has words to show."""
        idea, chance = self.readings.scheme.ideas[at], float(self.probabilities[row, at])
        verdict: IdeaVerdict = (
            "stated" if chance > 0.5 else "contradicted" if self.denied[row, at] else "absent"
        )
        matched, fault = bool(self.readings.found[row, at]), self.faults.get((row, at))
        rung: Rung = (
            "entailment" if self.inferred[row, at] else "pattern" if self.nearest is None else "similarity"
        )
        spans: tuple[Span, ...] = () if verdict == "absent" else self._clause(row, at)
        reason = ""
        if verdict == "stated" and matched:
            rung, spans = "pattern", self.readings.idea_spans(row, idea) or spans
        elif fault and (verdict == "contradicted" or (verdict == "absent" and fault.fault == "word list")):
            rung, spans, reason = "pattern", fault.spans or spans, REASONS[fault.fault]
        return Finding(
            idea=idea.id,
            verdict=verdict,
            probability=round(chance, 4),
            decided_by=rung,
            spans=spans,
            reason=reason,
        )

    def _clause(self, row: int, at: int) -> tuple[Span, ...]:
        clauses = self.similarities.clauses
        if clauses is None or self.nearest is None:
            return ()
        span = as_typed(self.readings.corpus.texts[row], clauses.spans[self.nearest[row, at]])
        return (span,) if span.end > span.start else ()
