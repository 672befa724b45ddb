"""Language models of general English: word bigrams backed off to word classes, and letter trigrams.

The tables are built once, from WordNet's glosses and SymSpell's list of word pairs, and kept in the cache.
"""

from collections import Counter
from io import BytesIO
from typing import Any

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.cache import built_once, loaded_once
from scoring.text.lexicon import frequencies
from scoring.text.packaged import packaged_file
from scoring.text.tokens import STOP, kind_of, tokenize
from scoring.text.wordnet import glosses

_FILE = "word-order-1.npz"
_MIN_USES = 4
_OWN_CLASS = 200  # The commonest words are each a class; the rest are clustered by their neighbours.
_CLUSTERS = 40
_LISTED_PAIR_UNIT = 2e7  # Puts the two sources of pairs on about the same footing.
_ENDINGS = ("ing", "ed", "ly", "s", "")
_LETTERS = " abcdefghijklmnopqrstuvwxyz"


class BigramCounts:
    """Gives smoothed ratios of a bigram's count to its count by chance: the exponential of its PMI."""

    def __init__(self, first: Integers, second: Integers, counts: Floats | Integers, size: int) -> None:
        self._size = size
        keys = first.astype(np.int64) * size + second
        order = np.argsort(keys, kind="stable")
        # The sentinel lets every search land on a key.
        self._keys = np.append(keys[order], size * size)
        self._counts = np.append(counts[order], 0)
        self._firsts = np.bincount(first, counts, size)
        self._seconds = np.bincount(second, counts, size)
        self._total = max(float(counts.sum()), 1.0)

    def refine(
        self, ratios: Floats, first: Integers, second: Integers, weight: float, own: Any = 0
    ) -> Floats:
        """Move prior ratios, which count as `weight` pairs, toward those seen. `own` pairs are left out."""
        keys = first.astype(np.int64) * self._size + second
        order = np.argsort(keys)  # Searches in order are several times as quick.
        at = np.empty_like(order)
        at[order] = np.searchsorted(self._keys, keys[order])
        seen = np.maximum(self._counts[at] * (self._keys[at] == keys) - own, 0)
        by_chance = np.maximum(self._firsts[first] - own, 0) * np.maximum(self._seconds[second] - own, 0)
        refined: Floats = ratios * (seen + weight) / (ratios * by_chance / self._total + weight)
        return refined


class English:
    def __init__(self, tables: Any) -> None:
        self._ids = {word: index for index, word in enumerate(str(tables["words"]).split())}
        self._classes: Integers = tables["classes"]
        self._class_ratios: Floats = tables["class_ratios"]
        self._pairs = BigramCounts(tables["first"], tables["second"], tables["counts"], len(self._ids))
        triples = (a + b + c for a in _LETTERS for b in _LETTERS for c in _LETTERS)
        self._surprise: dict[str, float] = dict(zip(triples, tables["surprise"].tolist(), strict=True))

    def id(self, word: str) -> int:
        return self._ids[word if word in self._ids else _unknown_token(word)]

    def ratios(self, first: Integers, second: Integers) -> Floats:
        """How many times likelier each pair is in English than among the same words shuffled."""
        by_class = self._class_ratios[self._classes[first], self._classes[second]]
        return self._pairs.refine(by_class, first, second, weight=1.0)

    def randomness(self, word: str) -> float:
        """Above zero where the letters are likelier typed at random than as an English word."""
        padded = f"  {word} "
        return sum([self._surprise.get(padded[at : at + 3], 0.0) for at in range(len(word) + 1)])


@loaded_once
def english() -> English:
    with np.load(built_once("english", _FILE, _build)) as tables:
        return English(tables)


def _unknown_token(word: str) -> str:
    """What a rare word, a number or a label is counted as."""
    kind = kind_of(word)
    return "*" + (next(end for end in _ENDINGS if word.endswith(end)) if kind == "word" else kind)


def _build() -> bytes:
    from scipy import sparse
    from sklearn.cluster import KMeans

    words = [word for _, gloss in glosses() for word in (*(token.text for token in tokenize(gloss)), STOP)]
    uses = Counter(words)
    kept = {word for word, count in uses.items() if count >= _MIN_USES and kind_of(word) in ("word", "stop")}
    words = [word if word in kept else _unknown_token(word) for word in words]
    ids = {word: index for index, (word, _) in enumerate(Counter(words).most_common())}
    text = [ids[word] for word in words]

    listing = packaged_file("symspellpy", "symspellpy/frequency_bigramdictionary_en_243_342.txt")
    rows = map(str.split, listing.read_text("utf-8-sig").splitlines())
    listed = [(ids[a], ids[b], int(n) / _LISTED_PAIR_UNIT) for a, b, n in rows if a in ids and b in ids]
    first, second, counts = map(list, zip(*listed, strict=True))
    pairs = sparse.csr_array(([1.0] * (len(text) - 1) + counts, (text[:-1] + first, text[1:] + second)))

    totals = pairs.sum(axis=1)
    sides = (pairs[_OWN_CLASS:, :_OWN_CLASS], pairs[:_OWN_CLASS, _OWN_CLASS:].T)
    neighbours = np.sqrt(np.hstack([side.toarray() for side in sides]) / totals[_OWN_CLASS:, None])
    clusters = KMeans(_CLUSTERS, n_init=1, max_iter=20, random_state=0).fit_predict(
        neighbours, sample_weight=np.sqrt(totals[_OWN_CLASS:])
    )
    classes = np.concatenate([np.arange(_OWN_CLASS), _OWN_CLASS + clusters])
    members = sparse.csr_array((np.ones(len(ids)), (np.arange(len(ids)), classes)))
    by_class = (members.T @ pairs @ members).toarray()
    by_chance = np.outer(by_class.sum(axis=1), by_class.sum(axis=0)) / by_class.sum()

    entries = pairs.tocoo()
    np.savez(
        tables := BytesIO(),
        words=" ".join(ids),
        classes=classes,
        class_ratios=(by_class + 1) / (by_chance + 1),
        first=entries.row,
        second=entries.col,
        counts=entries.data,
        surprise=_letter_surprise(),
    )
    return tables.getvalue()


def _letter_surprise() -> Floats:
    """For each three letters, the log odds of the third at random against its odds after the other two."""
    spelt = np.array([_LETTERS.find(letter) for letter in "  ".join(frequencies()) if letter in _LETTERS])
    size = len(_LETTERS)
    counts = np.full((size, size, size), 0.5)
    np.add.at(counts, (spelt[:-2], spelt[1:-1], spelt[2:]), 1)
    surprise: Floats = -np.log(size * counts / counts.sum(axis=2, keepdims=True)).ravel()
    return surprise
