import numpy as np

from scoring import Item, Scale
from scoring.meaning.similarity import compare
from scoring.patterns.reading import Reader
from scoring.patterns.suggest import suggest
from scoring.pretrained.encoder import load_encoder

QUESTION, TEXT = "Why does a nail rust?", "The iron reacts with oxygen, and the rain keeps it wet."


def measures(rubric, encodings):
    reader = Reader(suggest(Item(id="rust", scale=Scale(0, 1), prompt=QUESTION, rubric=rubric)))
    return compare(QUESTION, reader.read(reader.corpus([TEXT])), load_encoder(), encodings).measures


def test_an_encoding_that_is_kept_is_compared_anew_with_other_ideas():
    kept = load_encoder().encode([TEXT])
    for rubric in ("Iron reacts with oxygen.", "Iron reacts with oxygen.", "Salt speeds the change."):
        assert np.array_equal(measures(rubric, kept), measures(rubric, load_encoder().encode([TEXT])))
