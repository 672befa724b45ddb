"""How models of formats 1 and 2, which have no judge, estimate whether a response states an idea."""

import numpy as np
from msgspec import Struct

from scoring.arrays import Floats, sigmoid
from scoring.features.constraints import idea_signs
from scoring.meaning.similarity import BY_ENCODER, BY_WORDS
from scoring.patterns.marking import ideas_needed
from scoring.patterns.scheme import Scheme

_MATCH_WEIGHT = 0.15  # of the idea's own pattern in its probability
_LEXICAL_WEIGHT = 0.3  # of the logit from words alone, where there is an encoder too
_LENIENCE, _MAX_IDEAS_NEEDED = 1.4, 4  # in logits, for each e-fold of the ideas that the top score needs


class Detector(Struct, frozen=True):
    """Two sets of logistic weights on the similarities, each with its intercept last."""

    by_words: tuple[float, ...]
    with_encoder: tuple[float, ...]
    fitted_on: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if (len(self.by_words) - 1, len(self.with_encoder) - 1) != (
            len(BY_WORDS),
            len(BY_WORDS + BY_ENCODER),
        ):
            raise ValueError("the prior has the wrong number of weights")

    def probabilities(self, scheme: Scheme, measures: Floats) -> Floats:
        """Responses by ideas."""

        def logits(weights: tuple[float, ...]) -> Floats:
            weighted: Floats = measures[:, :, : len(weights) - 1] @ np.array(weights[:-1])
            return weighted + weights[-1]

        evidence = logits(self.by_words)
        if measures.shape[2] >= len(self.by_words):
            evidence = _LEXICAL_WEIGHT * evidence + (1 - _LEXICAL_WEIGHT) * logits(self.with_encoder)
        needed = min(ideas_needed(scheme), _MAX_IDEAS_NEEDED)
        lenience = (idea_signs(scheme.ideas) > 0) * _LENIENCE * np.log(needed)
        chances: Floats = _MATCH_WEIGHT * measures[:, :, 0] + (1 - _MATCH_WEIGHT) * sigmoid(
            evidence + lenience
        )
        return chances
