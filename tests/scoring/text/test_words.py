from concurrent.futures import ThreadPoolExecutor

import pytest

from scoring.text import wordnet
from scoring.text.forms import forms, is_exact
from scoring.text.lexicon import lemma
from scoring.text.stems import stem
from scoring.text.tags import tag


@pytest.mark.parametrize(
    ("word", "pos", "same", "different"),
    [
        ("container", "noun", {"containers", "contain"}, {"content"}),
        ("leaves", "verb", {"leave", "left", "leaving"}, {"leaf"}),
        ("label", "verb", {"labeled", "labelled"}, set()),
        ("hop", "verb", {"hopping"}, {"hoping"}),
        ("organ", "noun", {"organs"}, {"organism", "organize"}),
        ("positive", "adjective", {"positively"}, {"position"}),
        ("diffusion", "noun", {"diffuse", "diffuses"}, set()),
        ("colour", "noun", {"color", "colors"}, set()),
        ("three", None, {"3"}, {"2", "two"}),
        ("cm", None, {"centimetres"}, {"mm"}),
        ("zorbex", None, {"zorbexes"}, set()),
        ("B", None, {"B"}, {"A"}),
    ],
)
def test_forms(word, pos, same, different):
    assert same <= forms(word, pos)
    assert different.isdisjoint(forms(word, pos))


@pytest.mark.parametrize(
    ("word", "pos", "base"),
    [
        ("results", "noun", "result"),
        ("mass", "noun", "mass"),
        ("warmer", "adjective", "warm"),
        ("ran", "verb", "run"),
    ],
)
def test_lemmas(word, pos, base):
    assert lemma(word, pos) == base


def test_numbers_units_formulas_and_labels_are_exact():
    assert all(map(is_exact, ["3.5", "two", "grams", "co2", "B"]))
    assert not is_exact("water")


def test_porter_stems_spare_formulas_and_labels():
    assert [stem(word) for word in ("droplets", "drying", "h2s", "S")] == ["droplet", "dri", "h2s", "S"]


@pytest.mark.parametrize(
    ("sentence", "tags"),
    [
        ("the paper presented important concepts", "DT NN VB JJ NN"),
        ("the fox ate the rabbit because it was slow", "DT NN VB DT NN IN PR VB JJ"),
        ("trna brings acids", "NN VB NN"),
        ("bulb B needs 2 volts", "NN NN VB CD NN"),
    ],
)
def test_tags(sentence, tags):
    assert [found[:2] for found in tag(sentence.split())] == tags.split()


def test_wordnet_gives_each_thread_its_own_words_senses():
    words = "river lantern pebble meadow anchor violin saddle harbor candle walnut".split() * 3
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda word: wordnet.senses(word, "noun")[0].words, words)
    assert all(word in names for word, names in zip(words, found, strict=True))


def test_wordnet_relations():
    assert "cold" in wordnet.antonyms("hot", "adjective")
    assert "automobile" in wordnet.synonyms("cars", "noun")
    assert wordnet.sense_share("dog", wordnet.senses("dog", "noun")[0]) > 0.8


@pytest.mark.parametrize(
    ("word", "pos", "count"),
    [
        ("'hood", "noun", 1),  # the first line of an index
        ("zyrian", "noun", 1),  # and the last
        ("dog", "noun", 7),
        ("dogs", None, 8),
        ("ice cream", None, 1),
        *((word, None, 0) for word in ("", " ", "zzzz", "ice c", "é", "\ud800", "dog\ndog")),
    ],
)
def test_a_word_is_looked_up_whole(word, pos, count):
    assert len(wordnet.senses(word, pos)) == count


def test_a_sense_is_read_with_its_pointers():
    (mars, *_), (galore, *_) = wordnet.senses("mars", "noun"), wordnet.senses("galore")
    assert (mars.written, mars.topic) == (("Mars", "Red Planet"), "noun.object")
    assert {wordnet.sense(each).words[0] for each in mars.parents} == {
        "terrestrial planet",
        "superior planet",
    }
    assert (galore.words, wordnet.sense(galore.similar[0]).words) == (("galore",), ("many",))
    assert "diffuse" in wordnet.derivations("diffusion")
    assert "sun" in wordnet.derivations("solar")
