"""The judge: for each response and key idea, whether it is stated, contradicted or absent.

It climbs a ladder. `law` decides what people, the rubric's lists and values settle. For the rest, a logistic
regression weighs the patterns, the `checks`, the encoder's similarities and the inference model's reading.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from scoring.arrays import Booleans, Floats, sigmoid
from scoring.meaning.adaptation import Adaptation, Examples
from scoring.meaning.checks import Checks
from scoring.meaning.evidence import EvidenceTable
from scoring.meaning.law import Law
from scoring.meaning.similarity import compare
from scoring.meaning.table import FindingsTable
from scoring.meaning.weights import JudgeWeights, logits
from scoring.patterns.marking import ideas_needed
from scoring.patterns.reading import Reader, Readings
from scoring.patterns.scheme import Idea, Mark
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.inference import InferenceUnavailable, load_inference_model
from scoring.pretrained.vectors import Encoding

# Only a response with this much of an idea's words can have turned them around.
_CHECKED_RECALL, _CHECKED_WORDS = 0.5, 0.3
# The inference model is asked about the ideas nearest a response: so many beyond those that full marks need.
_SPARE_IDEAS = 1
_HOPELESS = -2.5  # in logits, below which it is not asked
# It reads a short response a second time where the logit is within this of zero.
_DOUBT, _SHORT_WORDS = 1.2, 12
# It takes one term for another of its kind, so a term that is not named is at best doubtful.
_UNNAMED_TERM_LOGIT = -0.4
# It also lets one clause pay for a neighbouring idea. So many logits go for each unit by which the clause is
# nearer another idea, beyond an allowance.
_RIVAL_SLOPE, _RIVAL_ALLOWANCE = 8, 0.2
_CONTRADICTION, _CONTRADICTED_RECALL = 0.9, 0.55
# The most that these faults leave. The check of causes errs often enough to leave a doubt.
_FATAL_LOGITS = {"hedge": -2.5, "word list": -1.5, "cause": -0.4, "swap": -1.5}
_DENYING = ("hedge", "swap", "cause", "opposite", "negation")
_FAULT_LOGIT = -2  # for any fault, where no regression weighs it
_MIN_LOGIT = 0.2  # by which the patterns' own verdict stands where there is no encoder

# A rubric that asks for any few of many points credits their mention, which similarity finds as well as
# entailment does. The logit is a slope times the amount by which the mean of these passes a threshold.
_LIST_NEEDS = 3
_MENTION = {"all words": 0.55, "new words": 0.28, "embedding": 0.1, "found": 0.07}
_MENTION_SLOPE, _MENTION_THRESHOLD = 18, 0.535
_MENTION_LENGTH, _MENTION_USUAL_WORDS = 0.04, 33


class JudgeSettings(Struct, frozen=True, kw_only=True):
    """All that a model stores of its judge, so that a later release's weights change no score."""

    weights: JudgeWeights
    entails: bool
    """Whether it asks the inference model."""
    rulings: dict[str, dict[str, bool]] = {}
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
        scheme = reader.scheme
        self._law = Law(question, scheme, settings.rulings)
        self._checks = Checks(question, reader)
        self._findable = np.array([not idea.criterion for idea in scheme.ideas], bool)
        self._authored = self._findable & np.array([i.source != "responses" for i in scheme.ideas], bool)
        self._misconceptions = np.array([idea.misconception for idea in scheme.ideas], bool)
        self._terms = np.array([_is_term(idea) for idea in scheme.ideas], bool)
        self._needed = ideas_needed(scheme)
        credited = (self._findable & ~self._misconceptions).sum()
        self._is_list = credited > self._needed >= _LIST_NEEDS
        self._by_mention = ~self._authored | (self._is_list & ~self._misconceptions)

    def findings(
        self,
        readings: Readings,
        encodings: Sequence[Encoding],
        typed: Sequence[str],
        *,
        void: Sequence[bool] = (),
    ) -> FindingsTable:
        """`void` marks responses that make no statement, such as a string of keywords."""
        table = FindingsTable.by_patterns(
            readings, compare(self._question, readings, self._encoder, encodings)
        )
        if not table.probabilities.size:
            return table
        decided = self._law.decide(readings, typed)
        open_ = np.tile(self._findable, (len(typed), 1))
        open_[np.flatnonzero(void)] = False
        for place in decided:
            open_[place] = False
        evidence, log_odds = self.weigh(table, encodings, open_)
        table.probabilities = table.features = _probabilities(log_odds, evidence, open_)
        if (adaptation := self.settings.adaptation) and (clauses := table.similarities.clauses):
            log_odds, table.nearest = adaptation.apply(clauses, log_odds)
            if adaptation.from_scores:
                log_odds += _FAULT_LOGIT * table.denied
            table.probabilities = _probabilities(log_odds, evidence, open_)
            table.features = table.features if adaptation.from_scores else table.probabilities
        table.settle(decided)
        return table

    def taught(self, marks: Sequence[Mark], scored: tuple[FindingsTable, Floats] | None = None) -> "Judge":
        """This judge, adapted to people's marks, and to the scores of the responses in a table if given."""
        scheme, examples = self.reader.scheme, []
        columns = {idea.id: at for at, idea in enumerate(scheme.ideas)}
        marks = [mark for mark in marks if mark.idea in columns]
        if marks and self._encoder:
            rows = {text: row for row, text in enumerate(dict.fromkeys(mark.text for mark in marks))}
            labels = np.full((len(rows), len(columns)), np.nan)
            for mark in marks:
                labels[rows[mark.text], columns[mark.idea]] = mark.expresses
            readings = self.reader.read(self.reader.corpus(rows))
            texts = [text.as_read() for text in readings.corpus.texts]
            encodings = self._encoder.encode(texts, remember=self._remember)
            table = FindingsTable.by_patterns(
                readings, compare(self._question, readings, self._encoder, encodings)
            )
            log_odds = self.weigh(table, encodings, np.tile(self._findable, (len(rows), 1)))[1]
            if clauses := table.similarities.clauses:
                examples.append(Examples(clauses, log_odds, labels, np.full(len(rows), np.nan)))
        if (
            scored
            and (clauses := scored[0].similarities.clauses)
            and (self._authored & ~self._misconceptions).any()
        ):
            unknown = np.full(scored[0].features.shape, np.nan)
            examples.append(Examples(clauses, unknown, unknown, scored[1]))
        if not examples:
            return self
        settings = replace(self.settings, adaptation=Adaptation.fit(scheme, examples))
        return Judge(self._question, self.reader, self._encoder, settings, remember=self._remember)

    def weigh(
        self, table: FindingsTable, encodings: Sequence[Encoding], wanted: Booleans
    ) -> tuple[EvidenceTable, Floats]:
        """The evidence on the wanted pairs, and the log odds that it gives. The table gets the rest."""
        weights, readings = self.settings.weights, table.readings
        evidence = EvidenceTable(self._question, readings, table.similarities)
        columns, table.nearest, table.faults = evidence.columns, evidence.nearest, evidence.faults
        is_near = readings.found.copy()
        if self._encoder:
            evidence.compare_listed_answers(self._encoder, encodings)
            is_near |= (columns["all words"] >= _CHECKED_RECALL) | (columns["new words"] >= _CHECKED_WORDS)
        evidence.check(
            self._checks, wanted & is_near & (self._authored if self.settings.entails else ~self._by_mention)
        )
        table.denied = wanted & np.any([columns[fault] > 0 for fault in _DENYING], axis=0)
        if not self._encoder:
            log_odds = logits(weights.words, columns)
            stands = readings.found & ~table.denied
            return evidence, np.where(stands, log_odds.clip(_MIN_LOGIT), log_odds.clip(None, -_MIN_LOGIT))
        log_odds = logits(weights.similarity, columns)
        if self.settings.entails and (wanted & ~self._by_mention).any():
            try:
                log_odds = self._entail(table, evidence, log_odds, wanted & ~self._by_mention)
            except InferenceUnavailable as error:
                table.notice = f"Meaning was judged without the inference model, so less surely. {error}"
        by_mention = _mention_logits(evidence) + _FAULT_LOGIT * table.denied
        return evidence, np.where(self._by_mention, by_mention, log_odds)

    def _entail(
        self, table: FindingsTable, evidence: EvidenceTable, so_far: Floats, wanted: Booleans
    ) -> Floats:
        model, weights, columns = load_inference_model(), self.settings.weights, evidence.columns
        rank = np.argsort(np.argsort(-np.where(self._misconceptions, -np.inf, so_far), kind="stable"))
        table.inferred = (
            wanted & (so_far > _HOPELESS) & ((rank < self._needed + _SPARE_IDEAS) | self._misconceptions)
        )
        denial = evidence.infer(model, self._law, table.inferred, alone=False, remember=self._remember)
        log_odds = logits(weights.entailment, columns)
        doubtful = table.inferred & (abs(log_odds) < _DOUBT) & (evidence.words <= _SHORT_WORDS)
        evidence.infer(model, self._law, doubtful, alone=True, remember=self._remember)
        table.denied |= (denial >= _CONTRADICTION) & (columns["all words"] >= _CONTRADICTED_RECALL)
        log_odds = np.where(doubtful, logits(weights.second_reading, columns), log_odds)
        log_odds -= (
            columns["own mark"] * _RIVAL_SLOPE * (columns["nearer another idea"] - _RIVAL_ALLOWANCE).clip(0)
        )
        unnamed = self._terms & (columns["new words"] == 0)
        return np.where(unnamed, np.minimum(log_odds, _UNNAMED_TERM_LOGIT), log_odds)


def _is_term(idea: Idea) -> bool:
    """Whether it is one noun phrase, such as "the cell membrane"."""
    return [vertex.tag for vertex in idea.graph.vertices] == ["noun"]


def _probabilities(log_odds: Floats, evidence: EvidenceTable, open_: Booleans) -> Floats:
    for fault, most in _FATAL_LOGITS.items():
        log_odds = np.where(evidence.columns[fault] > 0, np.minimum(log_odds, most), log_odds)
    return np.where(open_, sigmoid(log_odds), 0)


def _mention_logits(evidence: EvidenceTable) -> Floats:
    mean = np.average([evidence.columns[name] for name in _MENTION], axis=0, weights=list(_MENTION.values()))
    length = _MENTION_LENGTH * np.log((evidence.words + 1) / _MENTION_USUAL_WORDS)
    log_odds: Floats = _MENTION_SLOPE * (mean + length - _MENTION_THRESHOLD)
    return log_odds
