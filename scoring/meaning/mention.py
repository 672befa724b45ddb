"""Whether a response mentions a key idea.

A rubric that asks for any few of many points credits their mention. Entailment alone is too strict for that,
so similarity decides, and the inference model only corrects it.
"""

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.meaning.evidence import EvidenceTable
from scoring.meaning.weights import logits
from scoring.patterns.marking import ideas_needed
from scoring.patterns.scheme import Scheme

_MIN_NEEDED = 3  # ideas for full marks, from which a rubric with more than that is such a list
# The log odds are a slope times the amount by which a weighted mean of similarities passes a threshold.
_WEIGHTS = {"all words": 0.55, "new words": 0.28, "embedding": 0.1, "found": 0.07}
_SLOPE, _THRESHOLD = 18, 0.535
# The mean gains this times the log of the response's length over a usual one.
_LENGTH_WEIGHT, _USUAL_WORDS = 0.04, 33
# The correction's weights on the evidence, in logits.
_CORRECTION = {"intercept": 0.2, "entails": 1.0, "nearer another idea": -5.0}
# Where other valid points count too, a near miss is likely to be one of them.
_OPEN_ENDED_LOGIT = 0.8


def judged_by_mention(scheme: Scheme) -> Booleans:
    """For each idea: whether no author wrote it as a claim, or it is a point of such a list."""
    credited = np.array([not idea.criterion and not idea.misconception for idea in scheme.ideas], bool)
    is_list = credited.sum() > ideas_needed(scheme) >= _MIN_NEEDED
    by_mention: Booleans = ~authored(scheme) | (is_list & credited)
    return by_mention


def authored(scheme: Scheme) -> Booleans:
    """For each idea: whether a person wrote it. Criteria and ideas mined from responses are not."""
    return np.array([not idea.criterion and idea.source != "responses" for idea in scheme.ideas], bool)


def mention_log_odds(evidence: EvidenceTable) -> Floats:
    """Responses by ideas."""
    mean = np.average([evidence.columns[name] for name in _WEIGHTS], axis=0, weights=list(_WEIGHTS.values()))
    length = _LENGTH_WEIGHT * np.log((evidence.word_counts + 1) / _USUAL_WORDS)
    log_odds: Floats = _SLOPE * (mean + length - _THRESHOLD)
    return log_odds


def entailment_correction(scheme: Scheme, evidence: EvidenceTable) -> Floats:
    """What is added to those log odds once the inference model has read the response."""
    return logits(_CORRECTION, evidence.columns) + _OPEN_ENDED_LOGIT * scheme.open_ended
