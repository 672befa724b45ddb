"""The judge's third and fourth rungs: the log odds that a response states a key idea.

It is a cascade of the logistic regressions in `weights`. Each stage adds costlier evidence, for fewer
pairs of response and idea: the patterns and `checks`, the encoder's similarities, and the inference model.
"""

from collections.abc import Callable, Sequence

import numpy as np

from scoring.arrays import Booleans, Floats, sigmoid
from scoring.meaning.checks import Checks, Fault
from scoring.meaning.evidence import EvidenceTable
from scoring.meaning.mention import authored, judged_by_mention, mention_log_odds, terseness, with_entailment
from scoring.meaning.table import FindingsTable
from scoring.meaning.weights import JudgeWeights, logits
from scoring.patterns.marking import ideas_needed
from scoring.patterns.reading import Reader
from scoring.patterns.scheme import Idea
from scoring.pretrained.encoder import Encoder
from scoring.pretrained.inference import InferenceUnavailable, load_inference_model
from scoring.pretrained.vectors import Encoding

DENIAL_LOGIT = -2
"""Added for evidence of a contradiction, where no regression weighs it."""

# Only a response with this recall of an idea, by the encoder or by its words, can have turned it around.
_CHECKED_ENCODER_RECALL, _CHECKED_WORD_RECALL = 0.5, 0.3
_CONTRADICTING_FAULTS: tuple[Fault, ...] = ("hedge", "guess", "swap", "cause", "prefix")
# These contradict too, unless the inference model doubts it: then about half of such responses are right.
_REFUTABLE_FAULTS: tuple[Fault, ...] = ("opposite", "negation")
# The most that these faults leave. The check of causes errs often enough to leave a doubt.
_MAX_LOGITS: dict[Fault, float] = {
    "hedge": -2.5,
    "guess": -2.5,
    "word list": -1.5,
    "cause": -0.4,
    "swap": -1.5,
    "prefix": -1.5,
}
_PATTERN_MARGIN = 0.2  # in logits, by which the patterns' own verdict stands where there is no encoder
_RARE_MISCONCEPTION_LOGIT = -1.5  # added there for one that they do not find: the weights are for key ideas

# The inference model is asked about the ideas nearest a response: so many beyond those that full marks need.
_SPARE_IDEAS = 2
_MIN_ASKED_LOGIT = -2.5
_SURE_ENTAILMENT = 0.75  # about 95%
# It may take one term for another of its kind. So a term that is not named is at best doubtful, unless the
# model is sure and no lookalike has misled it.
_UNNAMED_TERM_LOGIT = -0.4
# In a longer response than this, whose entailment is sure, an "or" explains and is no second guess.
_MAX_GUESS_WORDS = 7
# Where several terms are asked for, it may take each for a denial of the others. So it is not asked about one
# that the patterns find, which gets these log odds.
_NAMED_TERM_LOGIT, _MAX_TERM_WORDS = 2.5, 3
# It also lets one clause pay for a neighbouring idea. So many logits go for each unit by which the clause is
# nearer another idea, beyond an allowance.
_RIVAL_SLOPE, _RIVAL_ALLOWANCE = 8, 0.2
# Its contradiction counts from this probability, in a response with this recall of the idea.
_CONTRADICTED_PROBABILITY, _CONTRADICTED_RECALL = 0.9, 0.55


class IdeaClassifier:
    """For one item's ideas. Safe to share between threads."""

    def __init__(
        self,
        question: str,
        reader: Reader,
        encoder: Encoder | None,
        weights: JudgeWeights,
        restate: Callable[[int, str], str],
        *,
        entails: bool,
        remember: bool,
    ) -> None:
        """`restate` rewrites a premise for the idea in a column. The rest is as for `Judge`."""
        self._question, self._encoder, self._weights, self._restate = question, encoder, weights, restate
        self._entails, self._remember = entails, remember
        scheme = reader.scheme
        self._checks = Checks(question, reader)
        self._needed = ideas_needed(scheme)
        self._misconceptions = np.array([idea.misconception for idea in scheme.ideas], bool)
        terms = np.array([_is_credited_term(idea) for idea in scheme.ideas], bool)
        self._among_terms = terms & (terms.sum() > 1)
        self._authored, self._by_mention = authored(scheme), judged_by_mention(scheme)
        self._checked = self._authored if entails else ~self._by_mention

    def classify(
        self, table: FindingsTable, encodings: Sequence[Encoding], wanted: Booleans
    ) -> tuple[EvidenceTable, Floats]:
        """The evidence on the wanted pairs, and their log odds, as responses by ideas.

        It also fills in the table's `nearest`, `faults`, `denied`, `inferred` and `notice`.
        """
        found = table.readings.found
        evidence = EvidenceTable(self._question, table.readings, table.similarities, self._restate)
        columns, table.nearest, table.faults = evidence.columns, evidence.nearest, evidence.faults
        is_near = found.copy()
        if self._encoder:
            evidence.add_listed_answers(self._encoder, encodings)
            is_near |= columns["all words"] >= _CHECKED_ENCODER_RECALL
            is_near |= columns["new words"] >= _CHECKED_WORD_RECALL
        evidence.add_faults(self._checks, wanted & is_near & self._checked)
        table.denied = wanted & evidence.has_any(_CONTRADICTING_FAULTS + _REFUTABLE_FAULTS)
        if not self._encoder:
            log_odds = logits(self._weights.words, columns)
            stated, absent = log_odds.clip(_PATTERN_MARGIN), log_odds.clip(None, -_PATTERN_MARGIN)
            absent += _RARE_MISCONCEPTION_LOGIT * self._misconceptions
            return evidence, np.where(found & ~table.denied, stated, absent)
        by_mention = mention_log_odds(table.readings.scheme, evidence) + DENIAL_LOGIT * table.denied
        as_a_claim = logits(self._weights.similarity, columns)
        log_odds = np.where(self._by_mention, by_mention, as_a_claim)
        if self._entails and (written := wanted & self._authored).any():
            try:
                log_odds = self._by_entailment(table, evidence, log_odds, as_a_claim, written)
            except InferenceUnavailable as error:
                table.notice = f"Meaning was judged without the inference model, so less surely. {error}"
        return evidence, log_odds

    def _by_entailment(
        self,
        table: FindingsTable,
        evidence: EvidenceTable,
        by_similarity: Floats,
        as_a_claim: Floats,
        wanted: Booleans,
    ) -> Floats:
        model, columns = load_inference_model(self._weights.adapters), evidence.columns
        scheme = table.readings.scheme
        competing = np.where(wanted & ~self._misconceptions, by_similarity, -np.inf)
        rank = np.argsort(np.argsort(-competing, kind="stable"))
        is_candidate = (rank < self._needed + _SPARE_IDEAS) | self._misconceptions
        is_named = self._among_terms & table.readings.found & ~table.denied
        is_likely = by_similarity > _MIN_ASKED_LOGIT
        is_likely |= (terseness(scheme, evidence) > 0) & (as_a_claim > _MIN_ASKED_LOGIT)
        table.inferred = wanted & is_candidate & ~is_named & is_likely
        contradiction = evidence.add_entailment(model, table.inferred, remember=self._remember)
        is_sure = columns["entails"] >= _SURE_ENTAILMENT
        evidence.withdraw("guess", is_sure & (evidence.word_counts > _MAX_GUESS_WORDS))
        table.denied &= ~table.inferred | (contradiction > 0.5) | evidence.has_any(_CONTRADICTING_FAULTS)
        is_near = columns["all words"] >= _CONTRADICTED_RECALL
        table.denied |= is_near & (contradiction >= _CONTRADICTED_PROBABILITY)
        log_odds = logits(self._weights.entailment, columns)
        rivalry = (columns["nearer another idea"] - _RIVAL_ALLOWANCE).clip(0)
        log_odds -= np.maximum(columns["own mark"], self._by_mention) * _RIVAL_SLOPE * rivalry
        is_unnamed = columns["unnamed term"] > 0
        is_unnamed &= ~is_sure | evidence.has_lookalike(is_unnamed & is_sure)
        log_odds = np.where(is_unnamed, np.minimum(log_odds, _UNNAMED_TERM_LOGIT), log_odds)
        corrected = with_entailment(scheme, evidence, by_similarity, log_odds)
        mentions = np.where(self._authored, corrected, by_similarity)
        return np.select([is_named, self._by_mention], [_NAMED_TERM_LOGIT, mentions], log_odds)


def capped_probabilities(log_odds: Floats, evidence: EvidenceTable) -> Floats:
    """Some faults limit an idea's probability, whatever else speaks for it."""
    for fault, most in _MAX_LOGITS.items():
        log_odds = np.where(evidence.columns[fault] > 0, np.minimum(log_odds, most), log_odds)
    return sigmoid(log_odds)


def _is_credited_term(idea: Idea) -> bool:
    """Whether it only names something, as "carbon dioxide" and "shiny" do."""
    is_term = len(idea.graph.vertices) == 1 and len(idea.text.split()) <= _MAX_TERM_WORDS
    return is_term and idea.source != "responses" and not (idea.misconception or idea.criterion)
