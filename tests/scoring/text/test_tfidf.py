import numpy as np
import pytest

from scoring.text.tfidf import TfidfVectors

TEXTS = ["the ice melts", "ice melted", "the ice does not melt~", "melts ice", "salt", "", "it is"]


def test_texts_are_alike_by_their_content_words_order_and_polarity():
    same, inflected, negated, turned, other, *_ = TfidfVectors([text.split() for text in TEXTS]).cosines_to(0)
    assert same == pytest.approx(1)
    assert inflected == pytest.approx(1)
    assert inflected > turned > negated > other == 0


def test_every_text_is_like_itself():
    assert np.diag(TfidfVectors([text.split() for text in TEXTS]).cosines()) == pytest.approx(1)
