"""Whether a response mentions a key idea.

A rubric that asks for any few of many points credits their mention. Entailment alone is too strict for that,
so similarity decides, and the inference model only corrects it. Where both the points and the response are
terse, they have too few words to share, and entailment earns a point too.
"""

from statistics import fmean

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.meaning.evidence import EvidenceTable
from scoring.meaning.weights import logits
from scoring.patterns.marking import ideas_needed
from scoring.patterns.scheme import Scheme

_MIN_NEEDED = 3  # ideas for full marks, from which a rubric with more than that is such a list
# The log odds are a slope times the amount by which a weighted mean of similarities passes a threshold.
_WEIGHTS = {"all words": 0.65, "embedding": 0.25, "found": 0.1}
_SLOPE, _THRESHOLD = 18, 0.55
# The mean gains this times the log of the response's length over that of the ideas which full marks need.
# Both are padded by some words, and beyond a ratio more words are no help.
_LENGTH_WEIGHT, _PADDING_WORDS, _MAX_LENGTH_RATIO = 0.14, 10, 2
# The correction's weights on the evidence, in logits.
_CORRECTION = {"intercept": 0.2, "entails": 1.0, "nearer another idea": -5.0}
# Where other valid points count too, a near miss is likely to be one of them.
_OPEN_ENDED_LOGIT = 0.8
# A response, and the mean point, are wholly terse up to the first number of words and not from the second.
_TERSE_RESPONSE_WORDS, _TERSE_IDEA_WORDS = (15, 25), (6, 12)
_ENTAILMENT_MARGIN = 1  # in logits, since one point of a list faintly entails its neighbours


def judged_by_mention(scheme: Scheme) -> Booleans:
    """For each idea: whether no author wrote it as a claim, or it is a point of such a list."""
    credited = np.array([not idea.criterion and not idea.misconception for idea in scheme.ideas], bool)
    is_list = credited.sum() > ideas_needed(scheme) >= _MIN_NEEDED
    by_mention: Booleans = ~authored(scheme) | (is_list & credited)
    return by_mention


def authored(scheme: Scheme) -> Booleans:
    """For each idea: whether a person wrote it. Criteria and ideas mined from responses are not."""
    return np.array([not idea.criterion and idea.source != "responses" for idea in scheme.ideas], bool)


def mention_log_odds(scheme: Scheme, evidence: EvidenceTable) -> Floats:
    """Responses by ideas."""
    mean = np.average([evidence.columns[name] for name in _WEIGHTS], axis=0, weights=list(_WEIGHTS.values()))
    asked_for = ideas_needed(scheme) * _mean_words(scheme)
    ratio = (evidence.word_counts + _PADDING_WORDS) / (asked_for + _PADDING_WORDS)
    length = _LENGTH_WEIGHT * np.log(np.minimum(ratio, _MAX_LENGTH_RATIO))
    log_odds: Floats = _SLOPE * (mean + length - _THRESHOLD)
    return log_odds


def with_entailment(scheme: Scheme, evidence: EvidenceTable, by_mention: Floats, as_claims: Floats) -> Floats:
    """Those log odds once the inference model has read the response. `as_claims` are entailment's own."""
    corrected = by_mention + logits(_CORRECTION, evidence.columns)
    gain = terseness(scheme, evidence) * (as_claims - _ENTAILMENT_MARGIN - corrected).clip(0)
    log_odds: Floats = corrected + gain + _OPEN_ENDED_LOGIT * scheme.open_ended
    return log_odds


def terseness(scheme: Scheme, evidence: EvidenceTable) -> Floats:
    """Responses by ideas, from 0 to 1."""
    of_responses = np.interp(evidence.word_counts, _TERSE_RESPONSE_WORDS, (1, 0))
    of_both: Floats = of_responses * np.interp(_mean_words(scheme), _TERSE_IDEA_WORDS, (1, 0))
    return of_both


def _mean_words(scheme: Scheme) -> float:
    return fmean(len(idea.text.split()) for idea in scheme.ideas)
