"""The inference model's tokenizer, against the library that the model was published with."""

import csv
import random
from itertools import pairwise, product
from pathlib import Path

import pytest
from tokenizers import Tokenizer

import authoring
from scoring.pretrained.inference import TOKENIZER, inference_folder
from scoring.pretrained.unigram import UnigramTokenizer

MOST = 48
ODD = [
    *("", " ", "  ", "\n", "\t", "\0", "\u200b", "▁", "é", "e\u0301", "ﬁ", "水", "😀", "𓀀", "<0x00>"),
    *("[SEP]", "[UNK]", "[MASK]", "［CLS］", "［UNK］", "the", "photosynthesis", "Evaporates."),
]


@pytest.fixture(scope="module")
def assert_same():
    path = inference_folder() / TOKENIZER
    ours, theirs = UnigramTokenizer(path), Tokenizer.from_file(str(path))
    theirs.enable_truncation(MOST)

    def check(pairs):
        for pair in pairs:
            assert ours.pair(*pair, MOST) == theirs.encode(*pair).ids, pair

    return check


def test_responses_get_the_librarys_ids(assert_same):
    with (Path(authoring.__file__).parent / "demo/responses.csv").open(encoding="utf-8") as file:
        assert_same(pairwise(" ".join(row) for row in csv.reader(file)))


def test_markers_spaces_and_unknown_characters_get_the_librarys_ids(assert_same):
    choose = random.Random(0).choices
    assert_same(("".join(choose(ODD, k=6)), "".join(choose(ODD, k=2))) for _ in range(1000))


def test_a_tie_between_two_ways_to_cut_a_word_goes_as_in_the_library(assert_same):
    assert_same((sign * times, f"so{sign * times}") for sign, times in product("!.-*0hoz", range(1, 30)))


def test_long_texts_are_cut_as_in_the_library(assert_same):
    assert_same(("ice " * one, "melts " * other) for one, other in product(range(MOST + 5), repeat=2))
