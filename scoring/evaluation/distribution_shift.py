"""Whether new responses are unlike those that a model learned from."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from scoring.evaluation.agreement import Floats, floats
from scoring.text.tokens import tokenize

FEWEST_TO_COMPARE = 15

# A difference is reported when it is both large (Cohen's d) and very unlikely to be chance (Welch's test).
_MIN_EFFECT_SIZE = 0.5
_MIN_Z = 3.3


class Observation(Struct, frozen=True):
    """A response, and what a model that had not learned from it said."""

    text: str
    score: float
    confidence: float
    flagged: bool


def drift_warnings(known: Sequence[Observation], new: Sequence[Observation]) -> tuple[str, ...]:
    """A sentence for each way in which the new responses differ."""
    if min(len(known), len(new)) < FEWEST_TO_COMPARE:
        return ()
    known_words, new_words = ([_words(seen.text) for seen in sample] for sample in (known, new))
    users = Counter(word for words in known_words for word in set(words))
    # A known response must not vouch for its own words.
    strange = _out_of_vocabulary(known_words, users, own=1), _out_of_vocabulary(new_words, users, own=0)
    lengths = [floats([len(words) for words in sample]) for sample in (known_words, new_words)]
    scores, confidence, flagged = (
        [floats([getattr(seen, field) for seen in sample]) for sample in (known, new)]
        for field in ("score", "confidence", "flagged")
    )

    findings = []
    if _shift(*strange) > 0:
        findings.append(_sentence("{new:.0%} of their words are new to it, against {known:.0%}", strange))
    if _shift(*map(np.log1p, lengths)):
        findings.append(_sentence("They average {new:.0f} words, against {known:.0f}", lengths))
    if _shift(*scores):
        findings.append(_sentence("Their machine scores average {new:.2f}, against {known:.2f}", scores))
    if _shift(*confidence) < 0:
        findings.append(_sentence("Its confidence averages {new:.0%}, against {known:.0%}", confidence))
    if _shift(*flagged) > 0:
        findings.append(_sentence("{new:.0%} of them are flagged, against {known:.0%}", flagged))
    return tuple(findings)


def _words(text: str) -> list[str]:
    return [token.text for token in tokenize(text) if token.kind != "stop"]


def _out_of_vocabulary(sample: list[list[str]], users: Counter[str], *, own: int) -> Floats:
    return floats([sum(users[word] <= own for word in words) / max(len(words), 1) for words in sample])


def _shift(known: Floats, new: Floats) -> int:
    """1 or -1 where the new values are clearly higher or lower, else 0."""
    difference = float(new.mean() - known.mean())
    spread = math.sqrt((known.var() + new.var()) / 2)
    error = math.sqrt(known.var() / len(known) + new.var() / len(new))
    return (
        int(np.sign(difference))
        if abs(difference) > max(_MIN_EFFECT_SIZE * spread, _MIN_Z * error, 1e-9)
        else 0
    )


def _sentence(sentence: str, values: Sequence[Floats]) -> str:
    return (
        sentence.format(known=values[0].mean(), new=values[1].mean()) + " for the responses it learned from."
    )
