"""Mining the patterns that separate score levels, beyond what the ideas' own patterns already do."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy import sparse

from scoring.patterns.candidates import SHAPES, Candidates, Ids, is_content
from scoring.patterns.classes import heads_in
from scoring.patterns.printing import pattern_in_words
from scoring.patterns.reading import Reader, Readings
from scoring.patterns.relatedness import COMMON_SENSES, Level, meaning, relate
from scoring.patterns.rubric_ideas import stable_id
from scoring.patterns.scheme import Chain, Pattern, Scheme, Step
from scoring.patterns.scored_corpus import ScoredCorpus
from scoring.patterns.smoothing import Floats, smooth
from scoring.text.forms import is_exact
from scoring.text.lexicon import parts_of_speech

MAX_MINED = 80
_FEWEST_SCORES = 8
_SHRINKAGE = 8.0
_RUBRIC_PRIOR_SCALE = 0.5
_PRIOR_POWER = 0.1  # how far selection favours patterns with a larger prior scale
# The least that a pattern, and another class in one of its steps, must explain, in variances of the scores.
_WORTH_A_PATTERN = 0.2
_WORTH_AN_ALTERNATIVE = 0.1
_NEAR_DUPLICATE = 0.8  # the Jaccard index of two patterns' responses
_MAX_OTHERS, _OTHERS_TRIED = 4, 12
# The correlation at which a pattern is listed under an idea: with none of its words, and with some.
_GOES_WITH_IDEA, _GOES_WITH_ITS_WORDS = 0.45, 0.15
# The cosine similarity of context vectors that two classes in a step need, by their level in WordNet.
_CLOSE_COSINE, _RELATED_COSINE, _DISTINCT_COSINE = 0.03, 0.15, 0.25


def mine(scheme: Scheme, sample: ScoredCorpus) -> Scheme:
    """The scheme with mined patterns, in the order chosen, and the word classes that they need."""
    scores = sample.scores[sample.scored]
    if len(scores) < _FEWEST_SCORES or scores.min() == scores.max():
        return scheme
    candidates = Candidates(sample.corpus, scheme.classes)
    if not len(candidates.shape):
        return scheme
    readings = Reader(scheme).read(sample.corpus)
    hits = sparse.hstack([candidates.hits, sparse.csc_array(readings.hits, dtype=np.float32)], format="csc")
    by_shape = np.array([shape.prior_scale for shape in SHAPES])[candidates.shape]
    prior_scales = np.append(by_shape, np.full(readings.hits.shape[1], _RUBRIC_PRIOR_SCALE))
    target = smooth(hits, prior_scales, candidates.hits[:, candidates.shape == 0].sum(axis=1), sample.scores)
    # Unscored responses steady the choice, but they are no further evidence.
    columns = _choose(
        hits,
        target,
        prior_scales**_PRIOR_POWER,
        candidates.heads,
        _WORTH_A_PATTERN * len(target) / len(scores),
    )
    chosen = hits[:, columns].toarray()
    weights, residual = _fit(chosen, target)
    patterns = []
    for column, rows, weight in zip(columns, chosen.T, weights.tolist(), strict=True):
        if column < len(candidates.shape):
            chain = _widen(candidates, column, rows, weight, residual, sample)
            idea = _idea(chain, rows > 0, weight < 0, readings)
            patterns.append(
                Pattern(id=_id(chain), kind="mined", chains=(chain,), lowers=weight < 0, idea=idea)
            )
    scheme = replace(scheme, patterns=(*scheme.patterns, *patterns))
    needed = dict.fromkeys(head for head, _ in heads_in(scheme) if head in candidates.classes)
    known = {word_class.head for word_class in scheme.classes}
    return replace(
        scheme, classes=(*scheme.classes, *(candidates.classes[h] for h in needed if h not in known))
    )


def _id(chain: Chain) -> str:
    """The same for the same head words, so that a deleted pattern stays deleted when its gap changes."""
    bare = tuple(Step(step.head, step.negated) for step in chain)
    return stable_id("m", pattern_in_words(Pattern(id="", kind="mined", chains=(bare,))))


def _choose(hits: sparse.csc_array, target: Floats, favour: Floats, heads: Ids, worth: float) -> list[int]:
    """Forward selection for ridge regression: each time, the column that adds most to those before it.

    No two match nearly the same responses, or have the same number in `heads`.
    """
    counts = hits.sum(axis=0)
    unexplained = counts - counts**2 / len(target)
    slopes = hits.T @ (target - target.mean())
    by_row = hits.tocsr()
    basis = np.zeros((MAX_MINED, len(counts)))
    open_ = np.ones(len(counts), bool)
    chosen: list[int] = []
    for step in range(MAX_MINED):
        gains = open_ * favour * slopes**2 / (unexplained + _SHRINKAGE)
        best = int(gains.argmax())
        if gains[best] < worth:
            break
        chosen.append(best)
        shared = by_row[hits.indices[hits.indptr[best] : hits.indptr[best + 1]]].sum(axis=0)
        open_ &= shared < _NEAR_DUPLICATE * (counts + counts[best] - shared)
        if best < len(heads):
            open_[: len(heads)] &= heads != heads[best]
        norm = np.sqrt(unexplained[best] + _SHRINKAGE)
        basis[step] = (
            shared - counts * counts[best] / len(target) - basis[:step, best] @ basis[:step]
        ) / norm
        slopes = slopes - basis[step] * slopes[best] / norm
        unexplained = np.maximum(unexplained - basis[step] ** 2, 0)
    return chosen


def _fit(chosen: Floats, target: Floats) -> tuple[Floats, Floats]:
    centred, target = chosen - chosen.mean(axis=0), target - target.mean()
    weights = np.linalg.solve(centred.T @ centred + _SHRINKAGE * np.eye(chosen.shape[1]), centred.T @ target)
    return weights, target - centred @ weights


def _widen(
    candidates: Candidates, column: int, rows: Floats, weight: float, residual: Floats, sample: ScoredCorpus
) -> Chain:
    """The candidate, with classes of like meaning allowed at one step. `rows` and `residual` follow suit."""
    chain = list(candidates.chain(column))
    options = sorted(_options(candidates, column, rows, weight, residual), reverse=True)
    widened = None
    for _, at, other in options[:_OTHERS_TRIED]:
        step, head = chain[at], candidates.chain(other)[at].head
        if (
            widened in (None, at)
            and len(step.others) < _MAX_OTHERS
            and _are_interchangeable(step.head, head, candidates, sample)
        ):
            widened, chain[at] = at, replace(step, others=(*step.others, head))
            new = candidates.hits[:, [other]].toarray().ravel() * (1 - rows)
            rows += new
            residual -= weight * new
    return tuple(chain)


def _options(
    candidates: Candidates, column: int, rows: Floats, weight: float, residual: Floats
) -> Iterator[tuple[float, int, int]]:
    """The gain, step and column of each candidate that differs at one step and deserves the same points."""
    alone = SHAPES[candidates.shape[column]].gap is None
    sides = [(candidates.first, candidates.second), (candidates.second, candidates.first)]
    for at, (varied, fixed) in enumerate(sides[: 2 - alone]):
        if not candidates.content[varied[column]]:
            continue
        same = (candidates.shape == candidates.shape[column]) & ((fixed == fixed[column]) | alone)
        others = np.flatnonzero(same & candidates.content[varied])
        added, missed = (candidates.hits[:, others].T @ np.column_stack([1 - rows, (1 - rows) * residual])).T
        gains = 2 * weight * missed - weight**2 * added
        negated = candidates.steps[varied[column]].negated
        for gain, other in zip(
            gains[gains > _WORTH_AN_ALTERNATIVE], others[gains > _WORTH_AN_ALTERNATIVE], strict=True
        ):
            if candidates.steps[varied[other]].negated == negated:
                yield gain, at, other


def _are_interchangeable(head: str, other: str, candidates: Candidates, sample: ScoredCorpus) -> bool:
    """Whether students use two words alike. The closer they are in WordNet, the less that has to show."""
    one, two = meaning(head, None, COMMON_SENSES), meaning(other, None, COMMON_SENSES)
    if is_exact(head) or is_exact(other) or two.word in one.opposites:
        return False
    level, _ = relate(one, two)
    if level == Level.DISTINCT and set(parts_of_speech(head)).isdisjoint(parts_of_speech(other)):
        return False
    first, second = (sample.context_vector(candidates.classes[each].forms) for each in (head, other))
    needed = _RELATED_COSINE if level > Level.DISTINCT else _DISTINCT_COSINE
    return bool(first @ second >= (_CLOSE_COSINE if level >= Level.BROADER_OR_NARROWER else needed))


def _idea(chain: Chain, rows: NDArray[np.bool_], lowers: bool, readings: Readings) -> str:
    """The idea that shares most of the pattern's words, or else one that is mostly found along with it.

    A pattern that lowers a score can support only a misconception.
    """
    words = {(step.head, step.negated) for step in chain if is_content(step)}
    found = readings.found
    spread = found.std(axis=0) * rows.std()
    together = (rows @ found.astype(float) / len(rows) - rows.mean() * found.mean(axis=0)) / np.maximum(
        spread, 1e-9
    )
    fits = {"": (0.0, _GOES_WITH_IDEA)}
    for idea, correlation in zip(readings.scheme.ideas, together, strict=True):
        own = {(word.head, word.negated) for word in idea.words}
        if idea.misconception == lowers:
            shared = len(words & own) / max(len(words), 1)
            fits[idea.id] = (
                shared if shared == 1 or correlation > _GOES_WITH_ITS_WORDS else 0.0,
                correlation,
            )
    return max(fits, key=fits.__getitem__)
