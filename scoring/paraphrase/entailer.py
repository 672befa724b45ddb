"""The Entailer (Rus and others, 2008): a text entails another as far as its graph subsumes the other's."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.meaning.alignment import ALIKE, BROADER, SAME, Alignment, Content
from scoring.meaning.conflicts import Conflict
from scoring.patterns.graphs import build_graph

_WORDS_SHARE = 0.6
_WHEN_DENIED = 0.4

_Relation = tuple[list[int], list[int]]
"""The content words, by their order among those, at the start and the end of an edge."""


def entailment(alignment: Alignment, conflicts: Sequence[Conflict]) -> tuple[float, float]:
    """Forward (the source entails the response) and reverse, each from 0 to 1."""
    source, response = alignment.source, alignment.response
    denied = any(conflict.kind in ("negation", "opposite") for conflict in conflicts)
    factor = _WHEN_DENIED if denied else 1.0

    def matches(broader: Booleans) -> Floats:
        """A word entails a broader one ("dog" and "animal"), but not the other way."""
        return np.select(
            [alignment.same, alignment.alike & ~alignment.opposite, broader], [SAME, ALIKE, BROADER]
        )

    # A word that has taken another's role matches as a word, but in no relation.
    swapped = [at for conflict in conflicts if conflict.kind == "swap" for at in conflict.source]
    in_place = ~np.isin(source.positions, swapped)[:, None]
    forward, reverse = matches(alignment.generalised), matches(alignment.specialised)
    return (
        factor * _subsumption(source, response, forward, forward * in_place),
        factor * _subsumption(response, source, reverse.T, (reverse * in_place).T),
    )


def _subsumption(text: Content, hypothesis: Content, matches: Floats, in_relation: Floats) -> float:
    """Each matrix has a row for each content word of the text, and a column for each of the hypothesis."""
    words = hypothesis.share(matches.max(axis=0, initial=0))
    wanted = _relations(hypothesis)
    if not (wanted and words):
        return words
    follows = _reach(text)
    credits = []
    for start, end in wanted:
        starts, ends = in_relation[:, start], in_relation[:, end]
        pairs = [
            (one, other) for one in np.flatnonzero(starts.any(axis=1)) for other in follows.get(int(one), ())
        ]
        # Each word at the edge's end must be reached from some word at its start.
        reached = [np.minimum(starts[one].max(), ends[other]) for one, other in pairs]
        credits.append(np.max(reached, axis=0).mean() if reached else 0.0)
    return _WORDS_SHARE * words + (1 - _WORDS_SHARE) * float(np.mean(credits))


def _reach(content: Content) -> dict[int, set[int]]:
    """The words that an edge, or two in a row, lead to from each word."""
    direct: dict[int, set[int]] = defaultdict(set)
    for start, end in _relations(content):
        for word in start:
            direct[word].update(end)
    return {word: ends.union(*(direct.get(end, ()) for end in ends)) for word, ends in direct.items()}


@lru_cache(maxsize=8)
def _relations(content: Content) -> list[_Relation]:
    """The edges of the word-order graph, those of a passive verb turned to run as the active's would."""
    passage = content.passage
    order = {at: index for index, at in enumerate(content.positions)}
    parts = {(role.word, role.verb): role.name for role in passage.roles}
    relations = []
    for sentence in passage.sentences:
        part = slice(sentence.start, sentence.stop)
        graph = build_graph(passage.normal.typed, passage.tokens[part], passage.tags[part])
        words = {v.id: [sentence[w.id] for w in v.words if sentence[w.id] in order] for v in graph.vertices}
        for edge in graph.edges:
            start, end = words[edge.source], words[edge.target]
            if start and end:
                if parts.get((start[-1], end[-1])) == "done to" or parts.get((end[0], start[-1])) == "doer":
                    start, end = end, start
                relations.append(([order[at] for at in start], [order[at] for at in end]))
    return relations
