"""Latent semantic analysis: a space built from WordNet's glosses, and from a corpus that the user adds."""

import hashlib
import io
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from scoring.arrays import Floats, one_thread
from scoring.cache import built_once
from scoring.errors import InputError
from scoring.formats.documents import read_document
from scoring.formats.files import read_file
from scoring.meaning.kinship import root
from scoring.pretrained.lsa_space import LsaSpace
from scoring.pretrained.vectors import unit_rows
from scoring.text.stopwords import STOP_WORDS
from scoring.text.wordnet import glosses

VARIABLE = "RUBRICATE_CORPUS"
DIMENSIONS = 300

_FORMAT = 1
_SUFFIXES = (".txt", ".md", ".docx", ".pdf")
_PASSAGE_WORDS = 40
_OVERSAMPLES, _POWER_ITERATIONS = 10, 2
_ROUNDING = 1e-10


def load_space(corpus: str | None = None) -> LsaSpace:
    """`corpus` names a document or a folder of them. By default it is what RUBRICATE_CORPUS names, if any."""
    return _load(os.environ.get(VARIABLE, "") if corpus is None else corpus)


def build_space(documents: Iterable[str], dimensions: int = DIMENSIONS) -> LsaSpace:
    """Weigh the terms of the documents by tf-idf, and keep the matrix's leading singular vectors."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    counter = TfidfVectorizer(analyzer=_terms, min_df=2, sublinear_tf=True, dtype=np.float32)
    matrix = counter.fit_transform(documents)
    with one_thread():
        directions = unit_rows(_term_vectors(matrix, dimensions)).astype(np.float16)
    return LsaSpace(counter.get_feature_names_out(), directions, counter.idf_ - 1)


def _term_vectors(matrix: Any, dimensions: int) -> Floats:
    """The right singular vectors times their values, by randomised SVD (Halko, Martinsson and Tropp, 2011).

    It gives what scikit-learn's does, signs included, on which stored models depend. That factorises a matrix
    with a row for each document, which takes three times the time and memory.
    """
    from scipy.linalg import eigh

    shape = matrix.shape[1], dimensions + _OVERSAMPLES
    basis = np.random.RandomState(0).normal(size=shape).astype(np.float32)
    for _ in range(_POWER_ITERATIONS):
        basis = matrix.T @ (matrix @ basis)
    # Its columns are now nearly parallel, and single precision would lose what sets them apart.
    basis = basis.astype(float)
    lengths, axes = eigh(basis.T @ basis)
    spanned = lengths > _ROUNDING * lengths.max()
    basis = (basis @ (axes[:, spanned] / np.sqrt(lengths[spanned]))).astype(np.float32)
    image = matrix.T @ (matrix @ basis)
    _, mixes = eigh((image.T @ image).astype(float), (basis.T @ image).astype(float))
    leading = mixes[:, : -dimensions - 1 : -1].astype(np.float32)
    documents = matrix @ (basis @ leading)
    vectors: Floats = image @ (leading * np.sign(documents.max(axis=0) + documents.min(axis=0)))
    return vectors


@cache
def _load(corpus: str) -> LsaSpace:
    files = {path: read_file(path) for path in _corpus_files(corpus)}
    digest = hashlib.sha256(b"".join(sorted(files.values()))).hexdigest() if files else ""

    def build() -> bytes:
        defined = (" ".join([*words, gloss]) for words, gloss in glosses())
        space = build_space([*defined, *(part for file in files.items() for part in _passages(*file))])
        stored = io.BytesIO()
        np.savez(stored, terms=list(space.rows), directions=space.directions, weights=space.weights)
        return stored.getvalue()

    with np.load(built_once("paraphrase", f"lsa-{_FORMAT}-{digest[:16] or 'wordnet'}.npz", build)) as stored:
        return LsaSpace(stored["terms"].tolist(), stored["directions"], stored["weights"], digest)


def _corpus_files(corpus: str) -> list[Path]:
    path = Path(corpus).expanduser()
    if not corpus or not path.is_dir():
        return [path] if corpus else []
    files = sorted(file for file in path.rglob("[!.~]*") if file.suffix.lower() in _SUFFIXES)
    if not files:
        raise InputError(f"The corpus folder {corpus} holds no TXT, Markdown, DOCX or PDF file.")
    return files


def _passages(path: Path, data: bytes) -> Iterator[str]:
    """A document in pieces of about a gloss's length."""
    words = " ".join(line.text for line in read_document(data, path.name, book=True).lines).split()
    return (" ".join(words[at : at + _PASSAGE_WORDS]) for at in range(0, len(words), _PASSAGE_WORDS))


def _terms(document: str) -> list[str]:
    return [root(word) for word in re.findall(r"[^\W\d_]+", document.lower()) if word not in STOP_WORDS]
