"""The paper's minimal edit distances and structural overlap: 0 for the same, 1 for nothing in common.

The paper gives no formulas. These come near the values of its Table 2.
"""

from collections import Counter
from collections.abc import Hashable, Sequence

from rapidfuzz.distance import Hamming, Levenshtein

from scoring.meaning.syntax import Tree

_MAX_CHILD_SHIFT = 4


def med_words(one: Sequence[str], other: Sequence[str]) -> float:
    """MED (L): the mean of the normalised word edit distance and the difference of the bags of words."""
    return (Levenshtein.normalized_distance(one, other) + 1 - overlap(one, other)) / 2


def med_syntax(one: Tree, other: Tree) -> float:
    """MED (S): the share of positions at which the trees' labels differ, in preorder."""
    return float(Hamming.normalized_distance(labels(one), labels(other), pad=True))


def strut(one: Tree, other: Tree) -> float:
    """STRUT as 1 - x, where x is the share of the two trees' nodes that intersect, from the top down."""
    shared = _intersection(one, other)
    return 1 - shared / (len(labels(one)) + len(labels(other)) - shared)


def overlap(one: Sequence[Hashable], other: Sequence[Hashable]) -> float:
    """The share of two bags that is in both (Dice's coefficient)."""
    total = len(one) + len(other)
    return 2 * (Counter(one) & Counter(other)).total() / total if total else 1.0


def labels(tree: Tree) -> list[str]:
    return [node.label for node in tree.nodes()]


def _intersection(one: Tree, other: Tree) -> int:
    """The size of the largest tree that both hold, with their children kept in order."""
    if one.label != other.label:
        return 0
    best = [0] * (len(other.children) + 1)
    for row, child in enumerate(one.children):
        above = best.copy()
        for column, rival in enumerate(other.children):
            # Only near neighbours are paired, so that the time grows in step with a passage's length.
            paired = _intersection(child, rival) if abs(row - column) <= _MAX_CHILD_SHIFT else 0
            best[column + 1] = max(best[column], above[column + 1], above[column] + paired)
    return 1 + best[-1]
