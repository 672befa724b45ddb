"""Binary bags of terms: 1- to 3-grams of stems, skip-bigrams of content words, and character 3- to 5-grams.

A term is a 64-bit key, so a whole corpus is cut into terms by array arithmetic.
"""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

import numpy as np
from scipy import sparse

from scoring.arrays import Floats, Integers
from scoring.patterns.corpus import Corpus
from scoring.text.normal import NEGATED
from scoring.text.stems import stem
from scoring.text.stopwords import STOP_WORDS

TermKind = Literal["words", "pairs", "letters"]

_MAX_PAIR_DISTANCE = 5
_LONGEST_WORD = 40
_MIX = np.int64(0x1E3779B97F4A7C15)


def fit_terms(corpus: Corpus, kind: TermKind, fewest: int, most: int) -> tuple[Integers, sparse.csr_array]:
    """The sorted keys of the `most` commonest terms that `fewest` responses have, and their `term_matrix`."""
    rows, keys = _occurrences(corpus, kind)
    keys, columns = np.unique(keys, return_inverse=True)
    matrix = _matrix(corpus, kind, rows, columns, len(keys))
    uses = np.bincount(matrix.indices, minlength=len(keys))
    kept = np.sort(np.argsort(-uses, kind="stable")[: min(most, np.sum(uses >= fewest))])
    return keys[kept], matrix[:, kept]


def term_matrix(corpus: Corpus, kind: TermKind, known: Integers) -> sparse.csr_array:
    """For each response, a 1 for each of the known terms that it has."""
    rows, keys = _occurrences(corpus, kind)
    columns = np.searchsorted(known, keys)
    hits = np.append(known, 0)[columns] == keys
    return _matrix(corpus, kind, rows[hits], columns[hits], len(known))


def correlations(matrix: sparse.csr_array | Floats, values: Floats) -> Floats:
    """Pearson's r of each column with the values; 0 where either is constant. A sparse matrix is binary."""
    if len(values) < 2:
        return np.zeros(matrix.shape[1])
    means = matrix.sum(axis=0) / len(values)
    variances = means * (1 - means) if sparse.issparse(matrix) else matrix.var(axis=0)
    covariances = matrix.T @ (values - values.mean()).astype(matrix.dtype) / len(values)
    found: Floats = covariances / np.sqrt(np.abs(variances) * values.var() + 1e-9)
    return found


def _matrix(
    corpus: Corpus, kind: TermKind, rows: Integers, columns: Integers, width: int
) -> sparse.csr_array:
    if kind == "letters":
        # Here the rows are words, each cut up once however often it is used.
        ids = corpus.word_ids
        uses = _ones(_response_of(corpus), ids, (len(corpus), len(corpus.vocabulary)))
        matrix = uses @ _ones(rows, columns, (len(corpus.vocabulary), width))
    else:
        matrix = _ones(rows, columns, (len(corpus), width))
    matrix.data[:] = 1
    return matrix


def _ones(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sparse.csr_array:
    places = rows.astype(np.int32), columns.astype(np.int32)  # SciPy keeps the type that it is given.
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape=shape)


def _occurrences(corpus: Corpus, kind: TermKind) -> tuple[Integers, Integers]:
    """A row and a key for each use of a term."""
    if kind == "letters":
        runs = [_letter_keys(word) for word in corpus.vocabulary]
        return np.repeat(np.arange(len(runs)), [len(keys) for keys in runs]), np.concatenate(runs)
    rows, keys = zip(*(_runs(corpus) if kind == "words" else _pairs(corpus)), strict=True)
    return np.concatenate(rows), np.concatenate(keys)


def _runs(corpus: Corpus) -> Iterator[tuple[Integers, Integers]]:
    is_word = corpus.word_ids > 0
    rows, ids = _response_of(corpus)[is_word], corpus.word_ids[is_word]
    stems = np.array([_stem_key(word) for word in corpus.vocabulary])[ids]
    yield rows, stems
    keys = stems
    for length in (1, 2):
        keys = keys[:-1] * _MIX + stems[length:]
        within = rows[:-length] == rows[length:]
        yield rows[length:][within], keys[within]


def _pairs(corpus: Corpus) -> Iterator[tuple[Integers, Integers]]:
    is_content = np.array([word not in STOP_WORDS for word in corpus.vocabulary])[corpus.word_ids]
    is_content &= corpus.word_ids > 1
    rows, ids = _response_of(corpus)[is_content], corpus.word_ids[is_content]
    stems = np.array([_stem_key(word) for word in corpus.vocabulary])[ids]
    for distance in range(1, _MAX_PAIR_DISTANCE + 1):
        within = rows[:-distance] == rows[distance:]
        yield rows[distance:][within], (stems[:-distance] * _MIX + stems[distance:])[within]


def _response_of(corpus: Corpus) -> Integers:
    return np.searchsorted(corpus.end_positions, np.arange(len(corpus.word_ids)))


@lru_cache(maxsize=100_000)
def _stem_key(word: str) -> int:
    return _key(stem(word.removesuffix(NEGATED)) + NEGATED * word.endswith(NEGATED))


@lru_cache(maxsize=50_000)
def _letter_keys(word: str) -> Integers:
    padded = f" {word[:_LONGEST_WORD]} "
    runs = [padded[at : at + size] for size in (3, 4, 5) for at in range(len(padded) - size + 1)]
    return np.array([_key(run) for run in runs], np.int64)


def _key(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True) or 1
