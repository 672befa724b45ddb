"""Matching parts of two long texts. The inference model was trained on sentences, and misreads a page."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from scoring.arrays import Floats, Integers
from scoring.meaning.alignment import Alignment, Content
from scoring.meaning.passage import Passage
from scoring.pretrained.vectors import unit_rows

_WHOLE_WORDS = 70


def sections(alignment: Alignment) -> list[tuple[str, str]]:
    """Pairs of texts, source first. Each sentence lies with the other text's that is most like it."""
    source, response = alignment.source.passage, alignment.response.passage
    if len(source.words) + len(response.words) <= _WHOLE_WORDS or not (source.content and response.content):
        return [(source.clean.strip(), response.clean.strip())]
    cosines = _sentence_vectors(alignment.source) @ _sentence_vectors(alignment.response).T
    rows, columns = cosines.shape
    ends = [*(rows + cosines.argmax(axis=1)), *cosines.argmax(axis=0)]
    links = coo_array((np.ones(len(ends)), (np.arange(len(ends)), ends)), shape=(len(ends), len(ends)))
    count, groups = connected_components(links, directed=False)
    return [
        (
            _text(source, np.flatnonzero(groups[:rows] == group)),
            _text(response, np.flatnonzero(groups[-columns:] == group)),
        )
        for group in range(count)
    ]


def _sentence_vectors(content: Content) -> Floats:
    sums = np.zeros((len(content.passage.sentences), content.vectors.shape[1]))
    np.add.at(sums, content.owners, content.vectors * content.weights[:, None])
    return unit_rows(sums.astype(np.float32))


def _text(passage: Passage, sentences: Integers) -> str:
    spans, chosen = passage.clean_spans, (passage.sentences[number] for number in sentences)
    return " ".join(f"{passage.clean[spans[part.start].start : spans[part[-1]].end]}." for part in chosen)
