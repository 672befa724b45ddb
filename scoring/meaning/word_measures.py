"""The similarities that need no encoder. `similarity` says what each is."""

from collections.abc import Collection, Hashable, Sequence
from itertools import chain

import numpy as np
from msgspec.structs import replace

from scoring.arrays import Floats
from scoring.patterns.reading import Readings
from scoring.text.forms import is_exact
from scoring.text.normal import NEGATED

_PROMPT_WORD_WEIGHT = 0.2  # a word that the question supplies shows little


class WordMeasures:
    """All the ideas' wordings, as the columns of matrices whose rows are steps or phrase patterns."""

    def __init__(self, question: Readings) -> None:
        reader = question.reader
        sizes = {idea: len(wordings) for idea, wordings in reader.wordings.items()}
        self._idea_starts = np.cumsum([0, *sizes.values()])[:-1]
        wordings = list(chain(*reader.wordings.values()))
        self._steps = steps = list(dict.fromkeys(chain(*wordings)))
        self._opposites = [replace(step, negated=not step.negated) for step in steps]
        self._members = members = _membership(steps, wordings)
        self._asked = members * question.columns(steps).T
        self._exact = members * np.array([is_exact(step.head) for step in steps], bool)[:, None]
        self._negates = np.array([any(step.negated for step in wording) for wording in wordings])
        self._phrases = phrases = [pattern for pattern in reader.patterns if pattern.kind == "phrase"]
        prefixes = (f"{idea}.{at}." for idea, size in sizes.items() for at in range(size))
        owned = [{each for each in phrases if each.id.startswith(prefix)} for prefix in prefixes]
        self._phrase_members = _membership(phrases, owned)

    def of(self, readings: Readings) -> Floats:
        """Responses by ideas by `similarity.BY_WORDS`. An idea has the best of its wordings' figures.

        Each product is a count, and so is exact whatever the batch.
        """
        has, new = readings.columns(self._steps), self._members - self._asked
        most = new.sum(axis=0) + _PROMPT_WORD_WEIGHT * self._asked.sum(axis=0)
        new_words = (has @ new + _PROMPT_WORD_WEIGHT * (has @ self._asked)) / most.clip(_PROMPT_WORD_WEIGHT)
        denied = readings.columns(self._opposites) & ~has
        negates = np.array([NEGATED in text.text for text in readings.corpus.texts])
        by_wording = [
            new_words,
            _share(readings.columns(self._phrases) @ self._phrase_members, self._phrase_members, new_words),
            denied @ self._members == 0,
            negates[:, None] == self._negates,
            _share(has @ self._exact, self._exact, 1),
        ]
        best = np.maximum.reduceat(np.stack(by_wording, axis=2), self._idea_starts, axis=1)
        return np.dstack([readings.found, best])


def _membership(things: Sequence[Hashable], sets: Sequence[Collection[Hashable]]) -> Floats:
    """Things by sets: 1 where the set has the thing."""
    return np.array([[thing in each for thing in things] for each in sets], float).T


def _share(counts: Floats, members: Floats, otherwise: Floats | float) -> Floats:
    """Of each wording's members, or `otherwise` if it has none."""
    sizes = members.sum(axis=0)
    return np.where(sizes, counts / sizes.clip(1), otherwise)
