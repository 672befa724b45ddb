"""How much of a response's wording and structure is its source's."""

from rapidfuzz.distance import LCSseq, Levenshtein

from scoring.meaning.passage import Passage
from scoring.meaning.syntax import Tree
from scoring.paraphrase.distances import labels, overlap, strut

_MIN_COPY_RATIO = 0.63
_RUN = 3
_LIFTED_RUN = 10


def copied_words(passage: Passage, other: Passage) -> list[int]:
    """The positions of the words that stand in a run of three or more which the other text has too."""
    runs = set(_runs(other))
    return sorted({at + n for at, run in enumerate(_runs(passage)) if run in runs for n in range(_RUN)})


def copy_ratio(source: Passage, response: Passage) -> float:
    """1 for a copy. Moving clauses about, changing a word here and there, or adding padding hides little."""
    if not (source.words and response.words):
        return 0.0
    in_order = LCSseq.normalized_similarity(source.roots, response.roots)
    shares = (
        len(copied_words(one, other)) / len(one.words)
        for one, other in ((source, response), (response, source))
    )
    return max(float(in_order), *shares)


def is_copy(source: Passage, response: Passage) -> bool:
    """Mostly the same, or with a long stretch lifted whole, or with not one word of its own."""
    lifted = set(_runs(source, _LIFTED_RUN)).intersection(_runs(response, _LIFTED_RUN))
    return (
        bool(lifted)
        or set(response.roots) <= set(source.roots)
        or copy_ratio(source, response) >= _MIN_COPY_RATIO
    )


def lexical_similarity(source: Passage, response: Passage) -> float:
    """The share of words in both, in any order or form. A content word counts three times."""
    one, other = ([*text.roots, *(text.roots[at] for at in text.content * 2)] for text in (source, response))
    return overlap(one, other)


def syntactic_similarity(source: Passage, response: Passage) -> float:
    """How alike the trees are, whatever the words, their number and their tense."""
    one, other = _coarse(source.tree), _coarse(response.tree)
    return 1 - (float(Levenshtein.normalized_distance(labels(one), labels(other))) + strut(one, other)) / 2


def _runs(passage: Passage, length: int = _RUN) -> list[tuple[str, ...]]:
    return [tuple(passage.roots[at : at + length]) for at in range(len(passage.roots) - length + 1)]


def _coarse(tree: Tree) -> Tree:
    return Tree(tree.label, tuple(map(_coarse, tree.children))) if tree.children else Tree(tree.label[:2])
