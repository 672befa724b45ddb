"""The judge: for each response and key idea, whether it is stated, contradicted or absent.

It is a ladder, on which a later rung gets only what those before it leave open. `exact` decides what
people, the rubric's lists and values settle. `classifier` gives the rest a probability, which `adaptation`
corrects by what the item's own marks and scores teach.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scoring.arrays import Floats
from scoring.meaning.adaptation import Adaptation, Examples
from scoring.meaning.classifier import DENIAL_LOGIT, IdeaClassifier, capped_probabilities
from scoring.meaning.exact import ExactRungs
from scoring.meaning.mention import authored
from scoring.meaning.table import FindingsTable
from scoring.meaning.weights import JudgeWeights
from scoring.patterns.reading import Reader, Readings
from scoring.patterns.scheme import Mark
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.vectors import Encoding


class JudgeSettings(Struct, frozen=True, kw_only=True):
    """All that a model stores of its judge, so that a later release's weights change no score."""

    weights: JudgeWeights
    entails: bool
    """Whether it asks the inference model."""
    rulings: dict[str, dict[str, bool]] = {}
    """People's marks, as `rulings_of` gives them."""
    adaptation: Adaptation | None = None


class Judge:
    """For one item. A finding depends on its own response alone. Safe to share between threads."""

    def __init__(
        self,
        question: str,
        reader: Reader,
        encoder: Encoder | None,
        settings: JudgeSettings,
        *,
        remember: bool = False,
    ) -> None:
        """With `remember`, the inference model's readings go to the cache on disk."""
        self.reader, self._remember = reader, remember
        self.settings, self._question, self._encoder = settings, question, encoder
        self._exact = ExactRungs(question, reader.scheme, settings.rulings)
        self.classifier = IdeaClassifier(
            question,
            reader,
            encoder,
            settings.weights,
            self._exact.restated,
            entails=settings.entails,
            remember=remember,
        )
        # A criterion, such as "is well organised", is nothing that a response states.
        self._statable = np.array([not idea.criterion for idea in reader.scheme.ideas], bool)

    def findings(
        self,
        readings: Readings,
        encodings: Sequence[Encoding],
        typed: Sequence[str],
        *,
        void: Sequence[bool] = (),
    ) -> FindingsTable:
        """`void` marks responses that make no statement, such as a string of keywords."""
        table = FindingsTable.compared(self._question, readings, self._encoder, encodings)
        if not table.probabilities.size:
            return table
        decided = self._exact.decide(readings, typed)
        undecided = np.tile(self._statable, (len(typed), 1))
        undecided[np.flatnonzero(void)] = False
        for place in decided:
            undecided[place] = False
        evidence, log_odds = self.classifier.classify(table, encodings, undecided)
        table.probabilities = table.features = undecided * capped_probabilities(log_odds, evidence)
        if (adaptation := self.settings.adaptation) and (clauses := table.similarities.clauses):
            log_odds, table.nearest = adaptation.apply(clauses, log_odds)
            if adaptation.from_scores:
                log_odds += DENIAL_LOGIT * table.denied
            table.probabilities = undecided * capped_probabilities(log_odds, evidence)
            if not adaptation.from_scores:
                table.features = table.probabilities
        table.settle(decided)
        return table

    def adapted(self, marks: Sequence[Mark], scored: tuple[FindingsTable, Floats] | None = None) -> "Judge":
        """This judge, fitted to people's marks, and to the scores of the responses in a table if given."""
        found = self._marked_examples(marks), self._scored_examples(*scored) if scored else None
        if not (examples := [each for each in found if each]):
            return self
        settings = replace(self.settings, adaptation=Adaptation.fit(self.reader.scheme, examples))
        return Judge(self._question, self.reader, self._encoder, settings, remember=self._remember)

    def _marked_examples(self, marks: Sequence[Mark]) -> Examples | None:
        columns = {idea.id: at for at, idea in enumerate(self.reader.scheme.ideas)}
        marks = [mark for mark in marks if mark.idea in columns]
        if not marks or not self._encoder:
            return None
        rows = {text: row for row, text in enumerate(dict.fromkeys(mark.text for mark in marks))}
        labels = np.full((len(rows), len(columns)), np.nan)
        for mark in marks:
            labels[rows[mark.text], columns[mark.idea]] = mark.expresses
        readings = self.reader.read(self.reader.corpus(rows))
        texts = [text.as_read() for text in readings.corpus.texts]
        encodings = self._encoder.encode(texts, remember=self._remember)
        table = FindingsTable.compared(self._question, readings, self._encoder, encodings)
        _, log_odds = self.classifier.classify(table, encodings, np.tile(self._statable, (len(rows), 1)))
        clauses = table.similarities.clauses
        return Examples(clauses, log_odds, labels, np.full(len(rows), np.nan)) if clauses else None

    def _scored_examples(self, table: FindingsTable, scores: Floats) -> Examples | None:
        """None unless a person wrote an idea that earns points."""
        scheme, clauses = self.reader.scheme, table.similarities.clauses
        if not clauses or not authored(scheme)[[not idea.misconception for idea in scheme.ideas]].any():
            return None
        unknown = np.full(table.features.shape, np.nan)
        return Examples(clauses, log_odds=unknown, marks=unknown, scores=scores)
